package orbit

import (
	"encoding/binary"

	"github.com/boardbench/boardbench/engines/stack"
)

// walls has a bit for each blue cell of each row, and then of each column. The
// first 32 bytes are for the first eight cells of those lines.
type walls [64]uint8

func (w *walls) find(colours *[256]stack.Colour) {
	w.findInHalf(0, (*[128]stack.Colour)(colours[:]))
	w.findInHalf(1, (*[128]stack.Colour)(colours[128:]))
}

func (w *walls) findInHalf(half uint, rows *[128]stack.Colour) {
	half &= 1
	left, right := blueColumns((*[120]stack.Colour)(rows[:])), blueColumns((*[120]stack.Colour)(rows[8:]))
	binary.LittleEndian.PutUint64(w[half*8:], transposed(left))
	binary.LittleEndian.PutUint64(w[half*8+32:], transposed(right))
	binary.LittleEndian.PutUint64(w[half*32+16:], left)
	binary.LittleEndian.PutUint64(w[half*32+24:], right)
}

// blueColumns returns, for a square of eight by eight cells, a byte for each column with a bit for each blue cell.
func blueColumns(c *[120]stack.Colour) uint64 {
	upper := blues(c[0:]) + 2*blues(c[16:]) + 4*(blues(c[32:])+2*blues(c[48:]))
	lower := blues(c[64:]) + 2*blues(c[80:]) + 4*(blues(c[96:])+2*blues(c[112:]))
	return upper>>1 + 8*lower
}

// blues returns a byte for each of eight cells: 2 if it is blue, or else 0.
func blues(c []stack.Colour) uint64 {
	word := uint64(c[0]) | uint64(c[1])<<8 | uint64(c[2])<<16 | uint64(c[3])<<24 |
		uint64(c[4])<<32 | uint64(c[5])<<40 | uint64(c[6])<<48 | uint64(c[7])<<56
	return word & (ones * uint64(stack.Blue))
}

// transposed exchanges the rows and columns of eight by eight bits.
func transposed(x uint64) uint64 {
	swap := (x ^ x>>7) & 0x00aa00aa00aa00aa
	x ^= swap ^ swap<<7
	swap = (x ^ x>>14) & 0x0000cccc0000cccc
	x ^= swap ^ swap<<14
	swap = (x ^ x>>28) & 0x00000000f0f0f0f0
	return x ^ swap ^ swap<<28
}
