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

// A table says where a mover goes from each cell in each direction.
type table struct {
	blue, red [stride]uint16       // for each row, a bit for each column
	moves     [2*4*cells + 8]uint8 // states, as bytes so that a word can set four
}

// after returns the cell and the direction that a piece has after its go.
func (t *table) after(s state) state {
	return state(binary.LittleEndian.Uint16(t.moves[2*uint(s&(dirBits|cellBits)):]))
}

// isRed returns 1 for a red cell, and otherwise 0.
func (t *table) isRed(cell uint8) uint { return uint(t.red[cell/stride]) >> (cell % stride) & 1 }

func (t *table) load(c *stack.Case) {
	const allBlue = 1<<stride - 1
	size := uint(c.Size) % stride
	t.blue[0], t.blue[(size+1)%stride] = allBlue, allBlue
	for row := range size {
		blue, red := colourBits(c.Cells[row*size:][:size])
		t.blue[(row+1)%stride], t.red[(row+1)%stride] = uint16(allBlue<<size|blue)<<1|1, uint16(red<<1)
	}
	for row := uint(1); row <= size; row++ {
		t.tabulate(row, size, stack.Right, 1, uint(t.blue[row%stride])>>2, uint(t.blue[row%stride]))
		t.tabulate(row, size, stack.Down, stride, uint(t.blue[(row+1)%stride])>>1, uint(t.blue[(row-1)%stride])>>1)
	}
}

// colourBits returns a bit for each blue cell of a row, and for each red one.
func colourBits(row []stack.Colour) (blue, red uint) {
	var both uint // red in the low half
	at := len(row)
	for ; at%4 != 0; at-- {
		both = both<<1 | uint(row[at-1])*(1<<15|1)&(1<<16|1)
	}
	for ; at >= 4; at -= 4 {
		four := row[at-4 : at]
		colours := uint32(four[0]) | uint32(four[1])<<8 | uint32(four[2])<<16 | uint32(four[3])<<24
		const lowest, gather = 0x01010101, 0x10204080 // the product has each byte's lowest bit at its top
		both = both<<4 | uint(colours&lowest*gather>>28) | uint(colours>>1&lowest*gather>>28)<<16
	}
	return both >> 16, both & 0xffff
}

// tabulate works out a row's moves along one axis, four cells at a time in the quarters of a word.
// Its last arguments have a bit for each cell that has blue ahead of it, and blue behind it.
func (t *table) tabulate(row, size uint, forth stack.Direction, step uint64, blueAhead, blueBehind uint) {
	const (
		each   = 0x0001_0001_0001_0001
		spread = 0x0000_2000_4000_8001 // the product has a bit of a nibble in each quarter
		turned = 1 << dirShift
	)
	first := uint(forth)<<dirShift | (row*stride + 1)
	here := uint64(first)*each + 0x0003_0002_0001_0000
	for at := first; at < first+size; at += 4 {
		ahead, behind := uint64(blueAhead%16)*spread&each, uint64(blueBehind%16)*spread&each
		free := each + ahead&behind // a piece with blue on both sides turns and stays
		binary.LittleEndian.PutUint64(t.moves[2*(at%(4*cells)):], (here+(free-2*ahead)*step)^ahead*turned)
		binary.LittleEndian.PutUint64(t.moves[2*(at%(4*cells)^turned):], (here-(free-2*behind)*step)^(behind^each)*turned)
		here, blueAhead, blueBehind = here+4*each, blueAhead/16, blueBehind/16
	}
}
