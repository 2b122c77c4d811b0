package lanes

import "github.com/boardbench/boardbench/engines/stack"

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
