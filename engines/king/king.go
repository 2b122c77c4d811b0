// Package king holds the cases and results of the king game (Baekjoon 1063).
//
// A king follows a list of moves on a chessboard and pushes a stone when it
// steps onto it. A move that would take either off the board is skipped. The
// rules in full are in docs/games.md.
package king

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
)

// The most moves in a case: on the judge, which wants at least one, and here.
const (
	JudgeMaxMoves = 50
	MaxMoves      = 1_000_000_000
)

// A Square is 8*row + column, both from 0: A1 is 0, H1 is 7 and H8 is 63.
type Square uint8

// At returns the square in the given column and row, both from 0 to 7.
func At(col, row int) Square { return Square(row<<3 | col) }

// Col returns the column, from 0 for A.
func (s Square) Col() int { return int(s & 7) }

// Row returns the row, from 0 for the bottom one.
func (s Square) Row() int { return int(s >> 3) }

// A Move is one command to the king.
type Move uint8

// The eight moves, named as in text: right, left, bottom, top and the diagonals.
const (
	R Move = iota
	L
	B
	T
	RT
	LT
	RB
	LB
)

var steps = [8]struct{ cols, rows int8 }{
	R: {1, 0}, L: {-1, 0}, B: {0, -1}, T: {0, 1},
	RT: {1, 1}, LT: {-1, 1}, RB: {1, -1}, LB: {-1, -1},
}

// Step returns what the move adds to the column and the row.
func (m Move) Step() (cols, rows int) { return int(steps[m&7].cols), int(steps[m&7].rows) }

// A Case is one game to play.
type Case struct {
	King, Stone Square // distinct
	Moves       []Move
}

// Clone returns a copy of c that shares no memory with it.
func (c *Case) Clone() Case { return Case{King: c.King, Stone: c.Stone, Moves: slices.Clone(c.Moves)} }

// Validate returns nil if an engine may be given c, or else what is wrong with it.
func (c *Case) Validate() error {
	switch {
	case c.King > 63 || c.Stone > 63:
		return errors.New("the king or the stone is off the board")
	case c.King == c.Stone:
		return fmt.Errorf("the king and the stone both start on %s", c.King)
	case len(c.Moves) > MaxMoves:
		return fmt.Errorf("expected at most %d moves, found %d", MaxMoves, len(c.Moves))
	}
	for i, m := range c.Moves {
		if m > LB {
			return fmt.Errorf("move %d has the unknown value %d", i+1, m)
		}
	}
	return nil
}

// WithinJudgeLimits returns nil if the judge could set the valid case c, or else
// the limit that it breaks.
func (c *Case) WithinJudgeLimits() error {
	n := len(c.Moves)
	if n < 1 || n > JudgeMaxMoves {
		return fmt.Errorf("expected the number of moves to be from 1 to %d, found %d", JudgeMaxMoves, n)
	}
	return nil
}

// A Result is where the king and the stone end: the answer, and the whole state.
type Result struct {
	King, Stone Square
}

// Equal reports whether both results are the same.
func (r *Result) Equal(other *Result) bool { return *r == *other }

// String returns the square's name, such as "A1".
func (s Square) String() string { return string([]byte{s.letter(), s.digit()}) }

func (s Square) letter() byte { return 'A' + byte(s&7) }
func (s Square) digit() byte  { return '1' + byte(s>>3) }

var moveNames = [8]string{"R", "L", "B", "T", "RT", "LT", "RB", "LB"}

// String returns the move's name, such as "RT".
func (m Move) String() string { return moveNames[m&7] }

// Append appends c in the judge's input format.
func (c *Case) Append(text []byte) []byte {
	text = append(text, c.King.letter(), c.King.digit(), ' ', c.Stone.letter(), c.Stone.digit(), ' ')
	text = append(strconv.AppendInt(text, int64(len(c.Moves)), 10), '\n')
	for _, m := range c.Moves {
		text = append(append(text, m.String()...), '\n')
	}
	return text
}

// AppendAnswer appends the two lines that the judge expects.
func (r *Result) AppendAnswer(text []byte) []byte {
	return append(text, r.King.letter(), r.King.digit(), '\n', r.Stone.letter(), r.Stone.digit(), '\n')
}
