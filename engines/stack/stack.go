// Package stack holds the cases and results of the two stacking games: newgame
// (Baekjoon 17780) and newgame2 (Baekjoon 17837).
//
// Pieces take turns to step across a board of white, red and blue cells, and
// carry whatever stands on them, until a stack of a given height forms. The
// rules in full are in docs/games.md. Rows, columns, directions and levels
// count from 0 in Go and from 1 in text.
package stack

import "slices"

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
