package lanes

import "github.com/boardbench/boardbench/engines/stack"

// A Group is one vector of games for AVX2 or NEON, which read the boards with scalar loads.
type Group = Games[Vector, SurveyedBoards]

const (
	// MaxSize is the largest board whose cells all have a byte for a number.
	MaxSize = 15
	// Pitch is what a step down adds to a cell.
	Pitch = MaxSize + 1
	// Groups is how many vectors of games take steps in turn, which hides the latency of each.
	Groups = 3
)

// SurveyedBoards holds, for each lane and cell, the surroundings along its row in the
// low half of a byte and along its column in the high half. Five cache lines apart,
// the boards spread over all the cache's sets.
type SurveyedBoards [Width][320]byte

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
	Cells  [Pitch*Pitch + Width]stack.Colour
}

// Edges holds, for each direction and cell of a board of one size, Blue where a
// step would leave the board.
type Edges [4][Pitch * Pitch]stack.Colour
