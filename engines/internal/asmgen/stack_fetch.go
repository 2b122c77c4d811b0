package main

import (
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/boardbench/boardbench/engines/internal/lanes"
)

// lag is how many groups take a step before a group's fetch is done, so that it
// never waits for the cells that it reads.
const lag = 2

// A fetch looks up, in each lane's own board, the surroundings of a group's next
// mover. It uses scalar loads, which beat VPGATHERDD, and its instructions are
// spread through another group's step, where they fill the idle scalar units.
type fetch struct {
	group, cells           Register // of the fetch that is due
	laterGroup, laterCells Register // of the one after it
	written                int      // lanes so far, while the kernel is being written
}

// newFetch starts with the last groups of a list. Theirs are the fetches that the
// round before left undone, and doing one twice is harmless.
func newFetch(end, count Register) *fetch {
	// AH cannot be used beside the newer registers, so this names the old ones.
	f := &fetch{group: RSI, cells: GP64(), laterGroup: GP64(), laterCells: GP64()}
	MOVQ(Mem{Base: end, Disp: -8}, f.laterGroup)
	MOVQ(f.laterGroup, f.group)
	CMPQ(count, Imm(lag))
	JBE(LabelRef("primed"))
	MOVQ(Mem{Base: end, Disp: -16}, f.group)
	Label("primed")
	LEAQ(group{base: f.group}.at(&layout.Now.Cell[0]), f.cells)
	LEAQ(group{base: f.laterGroup}.at(&layout.Now.Cell[0]), f.laterCells)
	return f
}

// atOnceIfFew fetches for a group just before its step, if there are too few
// groups for its fetch to have come round.
func (f *fetch) atOnceIfFew(count Register, g group, cells Mem) {
	CMPQ(count, Imm(lag))
	JA(LabelRef("fetched"))
	MOVQ(g.base, f.group)
	LEAQ(cells, f.cells)
	f.finish()
	Label("fetched")
}

// advance writes the fetch of so many more pairs of lanes.
func (f *fetch) advance(pairs int) {
	around := group{base: f.group}.at(&layout.Around)
	board := func(lane int, cell Register) Mem {
		offset := int(unsafe.Offsetof(layout.Boards)) + lane*len(layout.Boards[0])
		return Mem{Base: f.group, Index: cell, Scale: 1, Disp: offset}
	}
	for end := min(lanes.Width, f.written+2*pairs); f.written < end; f.written += 2 {
		lane := f.written
		MOVWLZX(Mem{Base: f.cells, Disp: lane}, EAX)
		MOVBLZX(AH, ECX)
		MOVBLZX(AL, EAX)
		MOVBLZX(board(lane, RAX), EAX)
		MOVB(board(lane+1, RCX), AH)
		MOVW(AX, around.Offset(lane))
	}
}

// finish writes the rest of the fetch.
func (f *fetch) finish() {
	f.advance(lanes.Width)
	f.written = 0
}

// enqueue orders a fetch for the given cells of a group.
func (f *fetch) enqueue(g group, cells Mem) {
	MOVQ(f.laterGroup, f.group)
	MOVQ(f.laterCells, f.cells)
	MOVQ(g.base, f.laterGroup)
	LEAQ(cells, f.laterCells)
}
