package islands

import (
	"encoding/binary"

	"github.com/boardbench/boardbench/engines/stack"
)

const (
	stride = 16 // from row to row
	cells  = stride * stride
)

// A state is where a piece is: its cell in the low byte, then its direction, and at the top the piece beneath it.
type state uint16

const (
	dirShift     = 8
	beneathShift = 12

	cellBits = 1<<dirShift - 1
	dirBits  = 3 << dirShift
)

func (s state) cell() uint8   { return uint8(s) }
func (s state) beneath() uint { return uint(s) >> beneathShift }

// on returns s with the given piece beneath it, where it had none.
func (s state) on(piece uint) state { return s | state(piece)<<beneathShift }

// A table says where a mover goes from each cell.
type table struct {
	size    uint
	colours [cells + 8]stack.Colour // blue outside a board of that size; the 8 let a word start on any cell
	blocked [cells + 8]uint8        // from bit 2 up, a bit for each direction in which the next cell is blue
}

// changes holds what a go adds to the upper state of a piece, for each value of table.blocked plus a direction.
var changes = func() (changes [512]piece) {
	steps := [4]int{stack.Right: 1, stack.Left: -1, stack.Up: -stride, stack.Down: stride}
	for i := range 16 * 4 {
		blocked, dir := i/4, i%4
		facing := dir ^ blocked>>dir&1
		change := (facing - dir) << dirShift
		if blocked>>facing&1 == 0 {
			change += steps[facing]
		}
		changes[i] = piece(change) << 16
	}
	return changes
}()

// pieceIn returns a piece in the given state.
func (t *table) pieceIn(s state) piece {
	alone := piece(s & (dirBits | cellBits))
	return piece(s) | alone<<16 + changes[uint(t.blocked[s.cell()])+uint(alone>>dirShift)]
}

// movedAlone is pieceIn(p.next()), in fewer instructions.
func (t *table) movedAlone(p piece) piece {
	return p>>16 | p&^0xffff + changes[uint(t.blocked[p.next().cell()])+uint(p>>(16+dirShift))]
}

// isRed returns 1 for a red cell, and otherwise 0.
func (t *table) isRed(cell uint8) uint { return uint(t.colours[cell] & stack.Red) }

func (t *table) load(c *stack.Case) {
	size := uint(c.Size) % stride
	if size != t.size {
		t.size = size
		for cell := range cells {
			t.colours[cell] = stack.Blue
		}
	}
	for row := range size {
		copyRow(t.colours[(row+1)%stride*stride+1:][:size], c.Cells[row*size:][:size])
	}
	for first := uint(stride); first < (size+1)*stride; first += 8 {
		right, left := t.blueBytes(first+1), t.blueBytes(first-1)
		up, down := t.blueBytes(first-stride), t.blueBytes(first+stride)
		binary.LittleEndian.PutUint64(t.blocked[uint8(first):], right<<1|left<<2|up<<3|down<<4)
	}
}

// copyRow is copy, without a call where two words can cover the row.
func copyRow(into, from []stack.Colour) {
	last := len(from) - len(word{})
	if last < 0 {
		copy(into, from)
		return
	}
	*(*word)(into), *(*word)(into[last:]) = word(from), word(from[last:])
}

// A word is the colours of eight cells.
type word [8]stack.Colour

// blueBytes returns a byte for each of eight cells: 2 if it is blue, and otherwise 0.
func (t *table) blueBytes(first uint) uint64 {
	w := (*word)(t.colours[uint8(first):])
	low := uint64(w[0]) | uint64(w[1])<<8 | uint64(w[2])<<16 | uint64(w[3])<<24
	return (low | uint64(w[4])<<32 | uint64(w[5])<<40 | uint64(w[6])<<48 | uint64(w[7])<<56) & 0x0202020202020202
}
