// Package lanes lays out the memory that the vector engines share with their
// assembly. The generators asmgen and neongen take their offsets from here.
package lanes

import (
	"github.com/boardbench/boardbench/engines/stack"
)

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

const (
	// ByteTurns is how many turns a byte of returns covers: it has a bit for each even one.
	ByteTurns = 16
	// WindowTurns is how many turns pass between searches for islands. A lone piece's lap is at most 28.
	WindowTurns = 3 * ByteTurns
)

// Islands is what a kernel notes of each piece, to find games that have fallen apart into groups that repeat.
//
// Pieces whose boxes overlap are in one group. If each group has at some time been back in its saved position,
// it goes round that lap for ever: until two groups first meet, each plays as it would alone, and so keeps to
// its own boxes, where no other can meet it.
type Islands[V AnyVector] struct {
	Boxes [Pieces]Box[V]
	// Returns has a bit for each even turn of the window, the latest lowest: was the piece as in Saved?
	// The search clears those on which another of its group was not.
	Returns [WindowTurns / ByteTurns][Pieces]V
	// Apart is the search's own: a mask for each pair of pieces whose boxes do not overlap.
	Apart [Pieces * (Pieces - 1) / 2]V
	_     V // so that each board starts a cache line, and one of the judge's fills three lines, not four

	NextReturns uint64 // the offset in Returns that the next round writes to
	_           [56]byte
}

// A Box bounds the numbers and the columns of the cells that a piece has landed on, and of its saved one.
type Box[V AnyVector] struct {
	LowCell, HighCell, LowColumn, HighColumn V
}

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

// A WideGroup is one vector of games for AVX-512, which reads the boards with blends.
type WideGroup = Games[WideVector, PackedBoards]

const (
	// PackedSize is the largest packed board. Each cell more would cost time at every move.
	PackedSize = stack.JudgeMaxSize
	// PackedPitch is what a step down adds to a cell: a row, and a blue cell for both its edges.
	PackedPitch = PackedSize + 1
	// PackedCells is where the cells' numbers end. Those beyond, negative ones included, are blue.
	PackedCells = (FirstCell + PackedSize*PackedPitch + 7) / 8 * 8
)

// PackedBoards holds two bits a cell, and a byte of every lane's board in each vector.
//
// The pitch is odd, so the cells before and behind a piece always differ in bit 1 of their
// numbers. That bit divides the board into halves, and a move needs one cell of each.
type PackedBoards [2][PackedCells / 8]WideVector

// PackedPlace says where in PackedBoards a cell is: in which half, vector and pair of bits.
func PackedPlace(cell int) (half, vector, pair int) {
	return cell >> 1 & 1, cell >> 3, cell>>1&2 | cell&1
}

// The bits of a packed cell. Blue has neither.
const (
	PackedOpen = 1
	PackedRed  = 2
)

// A Packing says how to pack boards of one size.
type Packing struct {
	// Sources holds, for each pair of bits and each byte of a packed board, the index of
	// the case's cell that goes there, or else Yes.
	Sources [4]WideVector
	// Present has a bit for each of the case's cells.
	Present [3]uint64
}

// NewPacking returns the packing of boards of the given size.
func NewPacking(size int) *Packing {
	p := new(Packing)
	for pair := range p.Sources {
		for i := range p.Sources[pair] {
			p.Sources[pair][i] = Yes
		}
	}
	for i := range size * size {
		half, vector, pair := PackedPlace(FirstCell + i/size*PackedPitch + i%size)
		p.Sources[pair][half*len(PackedBoards{}[0])+vector] = byte(i)
		p.Present[i/64] |= 1 << (i % 64)
	}
	return p
}
