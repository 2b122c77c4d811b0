package islands

import (
	"encoding/binary"

	"github.com/boardbench/boardbench/engines/stack"
)

const (
	stride = 16 // from row to row
	cells  = stride * stride
)

// A table says what a mover does from each cell and direction of one board.
type table struct {
	size    uint
	colours [cells + stride]stack.Colour // blue outside a board of that size
	// nexts holds two bytes of a step for each direction and cell, as bytes so that load can store several at once.
	nexts [2 * 4 * cells]byte
}

// next returns the step of a piece that stands where the given step leaves its mover.
func (t *table) next(s step) step {
	at := uint(s&placeBits) * 2
	return step(t.nexts[at]) | step(t.nexts[at+1])<<8
}

func (t *table) load(c *stack.Case) {
	size := uint(c.Size) % stride
	if size != t.size {
		t.size = size
		for cell := range t.colours {
			t.colours[cell] = stack.Blue
		}
	}
	for row := range size {
		copyRow(t.colours[(row+1)%stride*stride+1:][:size], c.Cells[row*size:][:size])
	}
	for row := range size {
		around := (*[3*stride + 1]stack.Colour)(t.colours[row*stride:])
		var inRow, inColumn [stride]byte
		putSides(inRow[:], wordOf(around[stride+2:]), wordOf(around[stride:]))
		putSides(inRow[8:], wordOf(around[stride+10:]), wordOf(around[stride+8:]))
		putSides(inColumn[:], wordOf(around[1:]), wordOf(around[2*stride+1:]))
		putSides(inColumn[8:], wordOf(around[9:]), wordOf(around[2*stride+9:]))

		const eachStep = 0x0001_0001_0001_0001
		first := min(row+1, maxSize)*stride + 1
		nexts := (*[2 * (3*cells + stride)]byte)(t.nexts[2*first:])
		here := uint64(first) * eachStep
		for pair := range (size + 1) / 2 {
			col := pair % 8 * 2
			horizontal, vertical := here+pairSteps[0][inRow[col]], here+pairSteps[1][inColumn[col]]
			binary.LittleEndian.PutUint32(nexts[2*col:], uint32(horizontal))
			binary.LittleEndian.PutUint32(nexts[2*col+2*cells:], uint32(horizontal>>32))
			binary.LittleEndian.PutUint32(nexts[2*col+4*cells:], uint32(vertical))
			binary.LittleEndian.PutUint32(nexts[2*col+6*cells:], uint32(vertical>>32))
			here += 2 * eachStep
		}
	}
}

// putSides writes a byte for each of eight cells: the colours ahead of the cell and behind it, and then the same
// for the next cell. So every other byte is an index into pairSteps.
func putSides(into []byte, ahead, behind uint64) {
	sides := ahead | behind<<2
	binary.LittleEndian.PutUint64(into, sides|sides>>4)
}

// pairSteps holds the steps from two cells that are side by side, less the number of the first cell. It is
// indexed by the axis, and by the colours that putSides puts in a byte. An element has 16 bits for each cell
// in the axis's first direction, and then the same for the opposite direction.
var pairSteps = func() (steps [2][256]uint64) {
	for dir := range stack.Down + 1 {
		for sides := range 16 {
			change := uint64(stepBetween(dir, sides)) << (32 * (dir % 2))
			for other := range 16 {
				steps[dir/2][sides|other<<4] += change
				steps[dir/2][sides<<4|other] += (change + 1<<(32*(dir%2))) << 16
			}
		}
	}
	return steps
}()

// stepBetween returns the step of a mover, less the number of its cell. The low two bits of sides are the colour
// to its right or above it, and the next two the colour on the opposite side.
func stepBetween(dir stack.Direction, sides int) int {
	colour := func(d stack.Direction) stack.Colour { return stack.Colour(sides >> (d % 2 * 2) & 3) }
	if colour(dir) == stack.Blue {
		dir = dir.Reverse()
	}
	if colour(dir) == stack.Blue {
		return int(dir) << dirShift
	}
	rows, cols := dir.Step()
	return rows*stride + cols + int(dir)<<dirShift + int(colour(dir)&stack.Red)<<redShift
}

// A word is the colours of eight cells.
type word [8]stack.Colour

// copyRow is copy, without a call where two words can cover the row.
func copyRow(into, from []stack.Colour) {
	last := len(from) - len(word{})
	if last < 0 {
		copy(into, from)
		return
	}
	*(*word)(into), *(*word)(into[last:]) = word(from), word(from[last:])
}

// wordOf returns the first eight colours, a byte each. It compiles to one load.
func wordOf(colours []stack.Colour) uint64 {
	w := (*word)(colours)
	low := uint64(w[0]) | uint64(w[1])<<8 | uint64(w[2])<<16 | uint64(w[3])<<24
	return low | uint64(w[4])<<32 | uint64(w[5])<<40 | uint64(w[6])<<48 | uint64(w[7])<<56
}
