// Package lanes lays out the memory that the vector engines share with their
// assembly. The generators asmgen and neongen take their offsets from here.
package lanes

import "github.com/boardbench/boardbench/engines/stack"

// Width and WideWidth are the numbers of games in a vector, without AVX-512 and with it.
const Width, WideWidth = 32, 64

// A Vector holds one byte of each game.
type Vector [Width]byte

// A WideVector is the same for AVX-512.
type WideVector [WideWidth]byte

// AnyVector is either.
type AnyVector interface{ Vector | WideVector }

// Yes is a true byte in a mask.
const Yes = 0xff

// Mask returns Yes or 0.
func Mask(condition bool) byte {
	if condition {
		return Yes
	}
	return 0
}

const (
	// Pieces is how many pieces a lane of a stacking game holds.
	Pieces = stack.JudgeMaxPieces
	// RoundTurns is how many turns a call of the kernel plays.
	RoundTurns = 4
)

const (
	// Nowhere is the cell of a piece that the game does not have, and in newgame of one that is not at the bottom.
	Nowhere = 0
	// FirstCell is the top left one, from which cells count row by row. A step from Nowhere does not reach it.
	FirstCell = 2
)

// A Position is all that changes from turn to turn.
type Position[V AnyVector] struct {
	Cell  [Pieces]V
	Back  [Pieces]V // 1 if the piece faces left or down
	Level [Pieces]V // newgame2 only; AVX2 and AVX-512 count it from the top
}

// Games is one vector of stacking games, with their boards kept as a B.
type Games[V AnyVector, B any] struct {
	Now, Saved Position[V]

	// Stride is what a step right or up adds to the piece's cell. A piece never
	// changes its axis, and the sign tells which that is.
	Stride [Pieces]V

	// Stacks in newgame only join, so these change only then. Pieces count from 1.
	OtherEnd [Pieces]V // of the stack that the piece is an end of
	Height   [Pieces]V // of that stack
	Touching [Pieces]V // the exclusive or of the pieces next to it

	Around V // the board's byte for the next mover's cell, in a Group
	Safe   V // the greatest height that does not end the game
	Left   V // turns until the lane stops by itself

	// Masks.
	Save       V // copy Now to Saved before the next round
	Stopped    V
	WasStopped V // when this turn began
	Ended      V // stopped because the stack formed
	Repeated   V // stopped because Now equals Saved

	StoppedBits uint64 // after a round
	_           [56]byte

	Islands Islands[V]

	Boards B
}
