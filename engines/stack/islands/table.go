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
	colours [cells]stack.Colour // blue outside a board of that size
	blocked [cells]uint8        // from bit 2 up, a bit for each direction in which the next cell is blue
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
	return (piece(s) | alone<<16) + changes[uint(t.blocked[s.cell()])+uint(alone>>dirShift)]
}

// movedAlone is pieceIn(p.next()), in fewer instructions.
func (t *table) movedAlone(p piece) piece {
	return p.nextTwice() + changes[uint(t.blocked[p.next().cell()])+uint(p>>(16+dirShift))]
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
	for row := range size {
		// The row above, this one and the one below, whose halves are a word each.
		rows := (*[3 * stride]stack.Colour)(t.colours[row*stride:])
		left := blueBytes(rows[17:])<<1 | blueBytes(rows[15:])<<2 | blueBytes(rows[0:])<<3 | blueBytes(rows[32:])<<4
		right := blueBytes(rows[25:])<<1 | blueBytes(rows[23:])<<2 | blueBytes(rows[8:])<<3 | blueBytes(rows[40:])<<4
		blocked := (*[stride]uint8)(t.blocked[(row+1)%stride*stride:])
		binary.LittleEndian.PutUint64(blocked[:], left)
		binary.LittleEndian.PutUint64(blocked[8:], right)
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

// blueBytes returns a byte for each of the first eight cells: 2 if it is blue, and otherwise 0.
func blueBytes(colours []stack.Colour) uint64 {
	w := (*word)(colours)
	low := uint64(w[0]) | uint64(w[1])<<8 | uint64(w[2])<<16 | uint64(w[3])<<24
	return (low | uint64(w[4])<<32 | uint64(w[5])<<40 | uint64(w[6])<<48 | uint64(w[7])<<56) & 0x0202020202020202
}
