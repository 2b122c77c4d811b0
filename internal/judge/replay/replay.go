// Package replay shows a game move by move, as text or as a web page.
package replay

import (
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/judge/faults"
)

// A Game can replay cases of type C.
type Game[C any] struct {
	Faults faults.Set[C]
	start  func(c *C, mistakes []*faults.Fault) player
}

// A player plays a game and describes it in terms that suit every game.
type player interface {
	board() board
	// next makes one move, or returns false if the game is over.
	next() bool
	turn() int64
	turnIsOver() bool
	// stopped reports whether the latest move ends the game before its last turn is over.
	stopped() bool
	position() []spot
	// appendLine appends the latest move as a line of text, unless it was no move at all.
	appendLine(text []byte) []byte
	explain() explanation
	answer() string
}

// A board is what stays the same all through a game.
type board struct {
	Size    int            `json:"size"`
	Cells   []stack.Colour `json:"-"` // row by row from the top; nil for a chessboard
	Rows    []string       `json:"rows"`
	Columns []string       `json:"columns"`
	Pieces  []string       `json:"pieces"`
	Unit    string         `json:"unit"` // what a turn is called
}

// A point is a row, from the top, and a column. It may be off the board.
type point [2]int

// A spot is where a piece is.
type spot struct {
	at     point
	facing int // a stack.Direction, or faceless
	level  int
}

const faceless = -1

// An explanation is a move in words, and the cells to mark for it.
type explanation struct {
	mover      int
	what, rule string
	walls      []point // that the move ran into
}
