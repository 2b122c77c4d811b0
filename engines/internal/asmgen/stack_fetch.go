package main

import (
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/boardbench/boardbench/engines/internal/lanes"
)

// A fetch looks up, in each lane's own board, the surroundings of a group's next mover. It uses scalar loads,
// which beat VPGATHERDD. Its instructions are spread through the step of the following group, where they fill
// the idle scalar units, and its stores have reached the cache by the time they are read as a vector.
type fetch struct {
	group, cells Register // of the fetch that is due
	written      int      // lanes so far, while the kernel is being written
}

// newFetch starts with the last group of a list, whose fetch the round before left undone.
// Doing a fetch twice is harmless.
func newFetch(end Register) *fetch {
	// AH and BH cannot be used beside the newer registers, so this names an old one.
	f := &fetch{group: RSI, cells: GP64()}
	MOVQ(Mem{Base: end, Disp: -8}, f.group)
	LEAQ(group{base: f.group}.at(&layout.Now.Cell[0]), f.cells)
	return f
}

// atOnceIfAlone does the fetch that is due before a step, if there is no other group whose step could do it.
func (f *fetch) atOnceIfAlone(count Register) {
	CMPQ(count, Imm(1))
	JA(LabelRef("fetched"))
	f.finish()
	Label("fetched")
}

// advance writes the fetch of so many more pairs of lanes. Loads and stores bound a step, so it reads the cells
// two at a time and stores the results four at a time, the upper pair first.
func (f *fetch) advance(pairs int) {
	around := group{base: f.group}.at(&layout.Around)
	board := func(lane int, cell Register) Mem {
		offset := int(unsafe.Offsetof(layout.Boards)) + lane*len(layout.Boards[0])
		return Mem{Base: f.group, Index: cell, Scale: 1, Disp: offset}
	}
	for end := min(lanes.Width, f.written+2*pairs); f.written < end; f.written += 2 {
		lane, isUpper := f.written^2, f.written%4 == 0
		MOVWLZX(Mem{Base: f.cells, Disp: lane}, EAX)
		MOVBLZX(AH, ECX)
		MOVBLZX(AL, EAX)
		if isUpper {
			MOVBLZX(board(lane, RAX), EBX)
			MOVB(board(lane+1, RCX), BH)
			continue
		}
		SHLL(Imm(16), EBX)
		MOVB(board(lane, RAX), BL)
		MOVB(board(lane+1, RCX), BH)
		MOVL(EBX, around.Offset(lane))
	}
}

// finish writes the rest of the fetch.
func (f *fetch) finish() {
	f.advance(lanes.Width)
	f.written = 0
}

// enqueue orders a fetch for the given cells of a group.
func (f *fetch) enqueue(g group, cells Mem) {
	MOVQ(g.base, f.group)
	LEAQ(cells, f.cells)
}
