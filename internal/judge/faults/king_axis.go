package faults

import (
	"strings"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/internal/rules"
)

// beyond returns the test of whether a point is on a board that has so many more lines on the sides.
func (s sides) beyond(lines int) func(rules.Point) bool {
	return func(p rules.Point) bool {
		return -s.left*lines <= p.Col && p.Col < 8+s.right*lines && -s.bottom*lines <= p.Row && p.Row < 8+s.top*lines
	}
}

// An axis is the rows or the columns.
type axis struct {
	name string
	only func(rules.Point) rules.Point // keeps that coordinate
}

var axes = []axis{
	{"row", func(p rules.Point) rules.Point { return rules.Point{Row: p.Row} }},
	{"column", func(p rules.Point) rules.Point { return rules.Point{Col: p.Col} }},
}

// kingSideFaults test the edge wrongly on one axis or in one direction only.
func kingSideFaults() (list []*Fault) {
	board := rules.Point.OnBoard
	for _, s := range append([]sides{
		{name: "top-right", words: "the top and right edges", top: 1, right: 1},
		{name: "bottom-left", words: "the bottom and left edges", bottom: 1, left: 1},
	}, someSides...) {
		endless := s.beyond(king.JudgeMaxMoves + 1)
		list = append(list,
			bounds(s.name+"-untested", "never tests "+s.words, endless, endless),
			bounds("king-"+s.name+"-untested", "tests "+s.words+" for the stone, but not for the king", endless, board))
		if s.top+s.bottom+s.left+s.right == 1 { // kingEdgeFaults has these for two edges
			list = append(list,
				bounds("stone-"+s.name+"-untested", "tests "+s.words+" for the king, but not for the stone",
					board, endless),
				bounds(s.name+"-one-past", "lets pieces go one square past "+s.words, s.beyond(1), s.beyond(1)),
				bounds(s.name+"-one-short", "treats the squares along "+s.words+" as off the board",
					s.beyond(-1), s.beyond(-1)))
		}
	}
	for _, a := range axes {
		list = append(list, testsOneAxis("diagonal", "a diagonal move", a, king.RT, king.LB))
		for m := king.RT; m <= king.LB; m++ {
			list = append(list, testsOneAxis(strings.ToLower(m.String()), "the move "+m.String(), a, m, m))
		}
	}
	return list
}

// testsOneAxis is the fault of a solution with a branch for each move, which tests only
// the edges that the move heads for. For the moves from first to last, it forgets one of the two.
func testsOneAxis(name, words string, a axis, first, last king.Move) *Fault {
	does := "tests only the " + a.name + " against the edge in " + words
	return onMove(name+"-tests-"+a.name+"-only", does, func(p *KingPlay) {
		tested := p.Step()
		if first <= p.Move && p.Move <= last {
			tested = a.only(tested)
		}
		leaves := func(at rules.Point) bool {
			edge := Clamp(at)
			return (at.Col-edge.Col)*tested.Col > 0 || (at.Row-edge.Row)*tested.Row > 0
		}
		p.Now = p.Unbounded()
		if leaves(p.Now.King) || p.Now.Stone != p.Before.Stone && leaves(p.Now.Stone) {
			p.Now = p.Before
		}
	})
}

// sidewaysPushFaults move the stone along one coordinate only. The test of the edge
// is either right, or made on the square that the stone really gets.
func sidewaysPushFaults() (list []*Fault) {
	for _, a := range axes {
		for _, kind := range []struct {
			name, words string
			first       king.Move
		}{{"push", "a push", king.R}, {"diagonal-push", "a diagonal push", king.RT}} {
			push := func(p *KingPlay) {
				to := p.Before.Stone.Plus(a.only(p.Step()))
				if p.Move >= kind.first && to.OnBoard() {
					p.Now = rules.King{King: p.Before.Stone, Stone: to}
				}
			}
			name, does := kind.name+"-"+a.name+"-only", "changes only the stone's "+a.name+" in "+kind.words
			list = append(list, onMove(name, does, push, rules.Pushed),
				onMove(name+"-at-edge", does+", and tests only that against the edge",
					push, rules.Pushed, rules.StoneBlocked))
		}
	}
	return list
}
