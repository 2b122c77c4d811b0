// Package stack holds the cases and results of the two stacking games: newgame
// (Baekjoon 17780) and newgame2 (Baekjoon 17837).
//
// Pieces take turns to step across a board of white, red and blue cells, and
// carry whatever stands on them, until a stack of a given height forms. The
// rules in full are in docs/games.md. Rows, columns, directions and levels
// count from 0 in Go and from 1 in text.
package stack

import (
	"fmt"
	"math"
	"slices"
	"strconv"
)

// A Rule says which pieces may move. It is all that tells the two games apart.
type Rule uint8

const (
	// BottomMoves is the rule of newgame: only the bottom piece of a stack moves.
	BottomMoves Rule = iota
	// AnyMoves is the rule of newgame2: every piece moves.
	AnyMoves
)

// A Colour says what a cell does to a load that heads for it.
type Colour uint8

// The colours, with the values that they have in text.
const (
	White Colour = iota // takes the load as it is
	Red                 // reverses the load
	Blue                // turns the mover back, as the edge does
)

// A Direction is the way that a piece faces.
type Direction uint8

// The directions. Opposite ones differ in the lowest bit alone.
const (
	Right Direction = iota
	Left
	Up // toward row 0
	Down
)

// Reverse returns the opposite direction.
func (d Direction) Reverse() Direction { return d ^ 1 }

// Step returns what one step in direction d adds to the row and the column.
func (d Direction) Step() (rows, cols int) {
	return [4]int{Up: -1, Down: 1}[d&3], [4]int{Right: 1, Left: -1}[d&3]
}

// A Piece is a cell and a direction.
type Piece struct {
	Row, Col uint16
	Dir      Direction
}

// A Case is one game to play.
type Case struct {
	Size   int      // the board is Size by Size
	Cells  []Colour // row by row
	Pieces []Piece  // in moving order, on distinct cells
	Stack  int      // the height that ends the game; JudgeStack on the judge
	Turns  int64    // the last turn that is played; JudgeTurns on the judge
}

// Clone returns a copy of c that shares no memory with it.
func (c *Case) Clone() Case {
	clone := *c
	clone.Cells, clone.Pieces = slices.Clone(c.Cells), slices.Clone(c.Pieces)
	return clone
}

// A Placed is a piece with its level in its stack; level 0 is the bottom.
type Placed struct {
	Piece
	Level int32
}

// NoStack is the answer to a game that is still going when its last turn is over.
const NoStack = -1

// A Result is the answer to a case and the position in which the game stopped.
type Result struct {
	Turn   int64    // the turn, from 1, on which the stack formed, or NoStack
	Pieces []Placed // right after the ending move, or after the last turn
}

// Reset sets the answer and makes r.Pieces the given length, reusing its
// memory. The caller must then set every element.
func (r *Result) Reset(turn int64, pieces int) {
	r.Turn, r.Pieces = turn, slices.Grow(r.Pieces[:0], pieces)[:pieces]
}

// Equal reports whether both results have the same answer and final position.
func (r *Result) Equal(other *Result) bool {
	return r.Turn == other.Turn && slices.Equal(r.Pieces, other.Pieces)
}

// What the judge allows.
const (
	JudgeMinSize   = 4
	JudgeMaxSize   = 12
	JudgeMinPieces = 4
	JudgeMaxPieces = 10
	JudgeStack     = 4
	JudgeTurns     = 1000
)

// What boardbench allows. Size, pieces and turns start at 1.
const (
	MaxSize   = 4096
	MaxPieces = 1 << 22
	MinStack  = 2
	MaxStack  = math.MaxInt32
	MaxTurns  = 1_000_000_000_000_000_000
)

// Validate returns nil if an engine may be given c, or else what is wrong with it.
func (c *Case) Validate() error {
	err := firstOutside(
		span{"the board size", int64(c.Size), 1, MaxSize},
		span{"the number of pieces", int64(len(c.Pieces)), 1, int64(min(MaxPieces, c.Size*c.Size))},
		span{"the stack height", int64(c.Stack), MinStack, MaxStack},
		span{"the number of turns", c.Turns, 1, MaxTurns},
		span{"the number of cells", int64(len(c.Cells)), int64(c.Size * c.Size), int64(c.Size * c.Size)},
	)
	if err != nil {
		return err
	}
	for i, colour := range c.Cells {
		if colour > Blue {
			return fmt.Errorf("cell %d has the unknown colour %d", i, colour)
		}
	}
	taken := make([]bool, len(c.Cells))
	for i, p := range c.Pieces {
		cell := int(p.Row)*c.Size + int(p.Col)
		switch {
		case int(p.Row) >= c.Size || int(p.Col) >= c.Size:
			return fmt.Errorf("piece %d is off the board", i+1)
		case p.Dir > Down:
			return fmt.Errorf("piece %d has the unknown direction %d", i+1, p.Dir)
		case taken[cell]:
			return fmt.Errorf("piece %d starts on the cell of an earlier piece", i+1)
		}
		taken[cell] = true
	}
	return nil
}

// WithinJudgeLimits returns nil if the judge could set the valid case c, or else
// the limit that it breaks.
func (c *Case) WithinJudgeLimits() error {
	return firstOutside(
		span{"the board size", int64(c.Size), JudgeMinSize, JudgeMaxSize},
		span{"the number of pieces", int64(len(c.Pieces)), JudgeMinPieces, JudgeMaxPieces},
		span{"the stack height", int64(c.Stack), JudgeStack, JudgeStack},
		span{"the number of turns", c.Turns, JudgeTurns, JudgeTurns},
	)
}

type span struct {
	what             string
	value, low, high int64
}

func firstOutside(spans ...span) error {
	for _, s := range spans {
		switch {
		case s.low <= s.value && s.value <= s.high:
		case s.low == s.high:
			return fmt.Errorf("expected %s to be %d, found %d", s.what, s.low, s.value)
		default:
			return fmt.Errorf("expected %s to be from %d to %d, found %d", s.what, s.low, s.high, s.value)
		}
	}
	return nil
}

// Append appends c in the judge's input format. The header names stack= and
// turns= only where they differ from the judge's.
func (c *Case) Append(text []byte) []byte {
	text = appendNumber(text, c.Size, ' ')
	text = strconv.AppendInt(text, int64(len(c.Pieces)), 10)
	if c.Stack != JudgeStack {
		text = strconv.AppendInt(append(text, " stack="...), int64(c.Stack), 10)
	}
	if c.Turns != JudgeTurns {
		text = strconv.AppendInt(append(text, " turns="...), c.Turns, 10)
	}
	text = append(text, '\n')
	for row := range c.Size {
		for _, colour := range c.Cells[row*c.Size:][:c.Size] {
			text = append(text, '0'+byte(colour), ' ')
		}
		text[len(text)-1] = '\n'
	}
	for _, p := range c.Pieces {
		text = appendPiece(text, p, '\n')
	}
	return text
}

// AppendAnswer appends the line that the judge expects.
func (r *Result) AppendAnswer(text []byte) []byte {
	return append(strconv.AppendInt(text, r.Turn, 10), '\n')
}

// AppendState appends the final position: a line "row col d level" for each piece.
func (r *Result) AppendState(text []byte) []byte {
	for _, p := range r.Pieces {
		text = appendNumber(appendPiece(text, p.Piece, ' '), int(p.Level)+1, '\n')
	}
	return text
}

func appendPiece(text []byte, p Piece, end byte) []byte {
	text = appendNumber(text, int(p.Row)+1, ' ')
	text = appendNumber(text, int(p.Col)+1, ' ')
	return append(text, '1'+byte(p.Dir), end)
}

func appendNumber(text []byte, n int, end byte) []byte {
	return append(strconv.AppendInt(text, int64(n), 10), end)
}
