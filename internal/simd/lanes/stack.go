// Package lanes lays out the memory that the vector engines share with their
// assembly. The generators asmgen and neongen take their offsets from here.
package lanes

import "github.com/boardbench/boardbench/engines/stack"

// Width is the number of games in a vector.
const Width = 32

// A Vector holds one byte of each game.
type Vector [Width]byte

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
	// MaxSize is the largest board whose cells all have a byte for a number.
	MaxSize = 15
	// Groups is how many vectors of games take steps in turn, which hides the latency of each.
	Groups = 4
	// RoundTurns is how many turns a call of the kernel plays.
	RoundTurns = 4
)

// Nowhere is the cell of a piece that the game does not have, and in newgame of
// one that is not at the bottom. Real cells count from 1, row by row.
const Nowhere = 0

// A Position is all that changes from turn to turn.
type Position struct {
	Cell  [Pieces]Vector
	Back  [Pieces]Vector // 1 if the piece faces left or down
	Level [Pieces]Vector // newgame2 only
}

// A Group is one vector of stacking games.
type Group struct {
	Now, Saved Position

	// Stride is what a step right or up adds to the piece's cell. A piece never
	// changes its axis, and the sign tells which that is.
	Stride [Pieces]Vector

	// Stacks in newgame only join, so these change only then. Pieces count from 1.
	OtherEnd [Pieces]Vector // of the stack that the piece is an end of
	Height   [Pieces]Vector // of that stack
	Touching [Pieces]Vector // the exclusive or of the pieces next to it

	Around Vector // the board's byte for the next mover's cell
	Safe   Vector // the greatest height that does not end the game
	Left   Vector // turns until the lane stops by itself

	Spilled [2]Vector // for the kernel, which runs out of registers

	// Masks.
	Save       Vector // copy Now to Saved before the next round
	Stopped    Vector
	WasStopped Vector // when this turn began
	Ended      Vector // stopped because the stack formed
	Repeated   Vector // stopped because Now equals Saved

	StoppedBits uint32 // after a round
	_           [60]byte

	// Boards holds, for each cell, the surroundings along its row in the low half
	// of a byte and along its column in the high half. Five cache lines apart, the
	// boards spread over all the cache's sets.
	Boards [Width][320]byte
}

// An Outcome is what a piece does at its go.
type Outcome struct {
	Sign int8 // of its step, in strides
	Back byte // as Position.Back, afterwards
	Red  bool // it lands on red
}

var (
	forthWhite, forthRed = Outcome{1, 0, false}, Outcome{1, 0, true}
	backWhite, backRed   = Outcome{-1, 1, false}, Outcome{-1, 1, true}
	stayForth, stayBack  = Outcome{0, 0, false}, Outcome{0, 1, false}
)

// Idle is the surroundings in which a piece neither moves nor turns.
const Idle = 15

// Outcomes is indexed by surroundings plus Back, modulo 16. Ten kinds of
// surroundings in two directions fit one shuffle because their pairs overlap.
func Outcomes() [16]Outcome {
	return [16]Outcome{
		stayBack, stayForth,
		forthWhite, forthWhite, backWhite, backWhite,
		forthRed, forthRed, backRed, backRed,
		forthWhite, backRed,
		forthRed, backWhite,
		Idle: stayForth,
	}
}

// SurroundingsAt returns the code for a cell. The index is the colour before it, plus 4 times the one behind.
func SurroundingsAt(index int) byte {
	return [3][3]byte{
		stack.White: {stack.White: 3, stack.Red: 10, stack.Blue: 2},
		stack.Red:   {stack.White: 12, stack.Red: 7, stack.Blue: 6},
		stack.Blue:  {stack.White: 4, stack.Red: 8, stack.Blue: 0},
	}[min(index%4, 2)][min(index/4, 2)]
}

// A Survey is the scratch memory for turning colours into surroundings.
type Survey struct {
	Before [Width]stack.Colour // only so that reading a row above the board is safe
	Cells  [8*Width + Width]stack.Colour
}

// Edges holds, for each direction and cell of a board of one size, Blue where a
// step would leave the board.
type Edges [4][8 * Width]stack.Colour
