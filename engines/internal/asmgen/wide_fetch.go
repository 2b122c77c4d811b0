package main

import (
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/boardbench/boardbench/engines/internal/lanes"
)

// The bits of a cell's number that name its half, and the first that name its vector, as in lanes.PackedPlace.
const halfBit, vectorBit = 1, 3

// The sides of a mover are the cells before and behind it: one in each half of the board.
type sides struct {
	cells   [2]VecVirtual
	colours [2]VecVirtual // two bits, where they lie in the packed byte
}

func (r *wideRound) readSides() (s sides) {
	Comment("Sort the mover's sides by their half. The last cell is blue, and stands for all beyond it.")
	stride := r.ofMover(&wideLayout.Stride)
	forth, back := wide(VPADDB, r.cells[0], stride), wide(VPSUBB, r.cells[0], stride)
	forthInSecond := spread(forth, r.bit[halfBit])
	VPMINUB(r.lastCell, forth, forth)
	VPMINUB(r.lastCell, back, back)
	s.cells = [2]VecVirtual{copyWide(forth), back}
	setWhere(forthInSecond, s.cells[0], back)
	setWhere(forthInSecond, s.cells[1], forth)
	for half, cell := range s.cells {
		s.colours[half] = r.readColour(wideLayout.Boards[half][:], cell)
	}
	return s
}

func (r *wideRound) readColour(half []lanes.WideVector, cell VecVirtual) VecVirtual {
	Comment("Pick each lane's byte from one half, and its cell from that.")
	var index []OpmaskVirtual
	for bit := range bits.Len(uint(len(half) - 1)) {
		index = append(index, whereOverlap(cell, r.bit[vectorBit+bit]))
	}
	packed := r.pick(half, index)
	return wide(VPANDD, wide(VPERMB, cell, r.pairs), packed)
}

// pick writes a tree of blends, which gives each lane its byte of the vector whose index has the given bits.
func (r *wideRound) pick(vectors []lanes.WideVector, index []OpmaskVirtual) Op {
	if len(vectors) == 1 {
		return r.at(&vectors[0])
	}
	top := bits.Len(uint(len(vectors)-1)) - 1
	low := r.pick(vectors[:1<<top], index)
	if address, isMemory := low.(Mem); isMemory {
		low = loadWide(address)
	}
	return blend(index[top], r.pick(vectors[1<<top:], index), low)
}
