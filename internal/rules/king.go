package rules

import (
	"strconv"

	"github.com/boardbench/boardbench/engines/king"
)

// A Point is a column and a row, both from 0. It may be off the board.
type Point struct{ Col, Row int }

// PointOf returns the point of a square.
func PointOf(s king.Square) Point { return Point{s.Col(), s.Row()} }

// Plus returns the point one step away.
func (p Point) Plus(step Point) Point { return Point{p.Col + step.Col, p.Row + step.Row} }

// OnBoard reports whether p is one of the 64 squares.
func (p Point) OnBoard() bool { return uint(p.Col|p.Row) < 8 }

// String returns the name of the square. Off the board it goes on counting, as in "I9".
func (p Point) String() string {
	return string(rune(min(max('A'+p.Col, '!'), '~'))) + strconv.Itoa(p.Row+1)
}

// StepOf returns what a move adds to a point.
func StepOf(m king.Move) Point {
	cols, rows := m.Step()
	return Point{cols, rows}
}

// A KingOutcome is what becomes of a command to the king.
type KingOutcome uint8

// The outcomes.
const (
	Walked       KingOutcome = iota // the king moves alone
	Pushed                          // the king and the stone both move
	KingBlocked                     // skipped: the king would leave the board
	StoneBlocked                    // skipped: the stone would leave the board
)

// A King is a position in the king game.
type King struct{ King, Stone Point }

// KingAtStart returns the position in which c begins.
func KingAtStart(c *king.Case) King { return King{PointOf(c.King), PointOf(c.Stone)} }

// Unbounded returns the position after one step of the king on a board without edges.
func (g King) Unbounded(step Point) King {
	g.King = g.King.Plus(step)
	if g.King == g.Stone {
		g.Stone = g.Stone.Plus(step)
	}
	return g
}

// Plan returns the position after one step of the king, and how it comes about.
func (g King) Plan(step Point) (King, KingOutcome) {
	next := g.Unbounded(step)
	switch {
	case !next.King.OnBoard():
		return g, KingBlocked
	case next.King != g.Stone:
		return next, Walked
	case next.Stone.OnBoard():
		return next, Pushed
	}
	return g, StoneBlocked
}
