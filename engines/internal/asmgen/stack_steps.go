package main

import (
	"fmt"
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/boardbench/boardbench/engines/internal/lanes"
)

// anyStep is one go in newgame2. There are no stacks, only each piece's cell and its depth from the top of
// its stack. So the size of the load is known at once, and one pass over the other pieces moves it. Each go stores
// them one row lower and the mover last, so the mover is always row 0, and after a turn all are back in place.
func anyStep(g group) {
	const last = lanes.Pieces - 1
	cells, depths := g.at(&layout.Now.Cell[0]), g.at(&layout.Now.Level[0])
	from, depth := load(cells), load(depths)
	h := steer(g, from)
	g.islands().land(g.mover, h.to)
	one := load(all(1))
	size := add(depth, one)
	restore := notAnd(h.red, size)

	Comment("Take the load off its stack, and put it on the pieces landed on. A mover that stays does neither.")
	Comment("Whoever is left with a negative depth rides. On white a rider gets its depth back, and on red")
	Comment("flipping the bits reverses the order. For all others that gives more, so the lesser value is right.")
	var deepest VecVirtual
	for i := 1; i <= last; i++ {
		cell := load(row(cells, i))
		change := withSign(size, subtract(equal(cell, from), equal(cell, h.to)))
		changed := add(change, row(depths, i))
		store(row(cells, i-1), choose(changed, h.to, cell))
		newDepth := least(changed, add(xor(changed, h.red), restore))
		store(row(depths, i-1), newDepth)
		deepest = fold(greatest, deepest, newDepth)
		g.fetch.advance(3)
	}
	store(row(cells, last), h.to)
	store(row(depths, last), notAnd(h.red, depth))
	stopWhere(g, greater(add(deepest, one), g.at(&layout.Safe)))
}

func anyCells(g group, _ Register) Mem { return g.at(&layout.Now.Cell[0]) }

// anyIsAsSaved also notes which pieces are.
func anyIsAsSaved(g group) (every VecVirtual) {
	now, saved, returns := &layout.Now, &layout.Saved, GP64()
	same := func(now, saved *lanes.Vector) VecVirtual { return equal(load(g.at(now)), g.at(saved)) }
	MOVQ(g.islands().nextReturns(), returns)
	for i := range lanes.Pieces {
		inPlace := and(same(&now.Cell[i], &saved.Cell[i]), same(&now.Level[i], &saved.Level[i]))
		isBack := and(inPlace, same(&now.Back[i], &saved.Back[i]))
		g.islands().noteReturn(i, returns, isBack)
		every = fold(and, every, isBack)
	}
	return every
}

// pieceNumbers returns a row for each piece, filled with its number from 1.
func pieceNumbers() Mem {
	data := make([]byte, lanes.Pieces*lanes.Width)
	for i := range data {
		data[i] = byte(i/lanes.Width + 1)
	}
	return constant("pieceNumbers", data)
}

// bottomStep is one go in newgame. Only the bottom piece of a stack has a cell,
// and red hands that to the other end. A game has few joins, so they are a branch.
func bottomStep(g group) {
	cells, numbers := g.at(&layout.Now.Cell[0]), pieceNumbers()
	h := steer(g, g.ofMover(&layout.Now.Cell))
	numbersBase := GP64()
	LEAQ(numbers, numbersBase)
	mover := load(Mem{Base: numbersBase, Index: g.mover, Scale: 1})
	bottom := choose(h.red, g.ofMover(&layout.OtherEnd), mover)

	Comment("Is any mover's new cell taken?")
	probe := or(h.to, equal(h.sign, zero()))
	var taken [2]VecVirtual
	for i := range lanes.Pieces {
		taken[i%2] = fold(or, taken[i%2], equal(probe, row(cells, i)))
		g.fetch.advance(2)
	}
	joins := or(taken[0], taken[1])
	joined := newLabel("joined")
	jumpIfNone(joins, joined)
	top := xor(xor(mover, bottom), g.ofMover(&layout.OtherEnd))
	join(g, probe, joins, bottom, top)
	VPANDN(h.to, joins, h.to)
	Label(joined)

	Comment("Give the new cell to the piece that is now at the bottom.")
	store(g.ofMover(&layout.Now.Cell), zero())
	for i := range lanes.Pieces {
		store(row(cells, i), choose(equal(bottom, row(numbers, i)), h.to, load(row(cells, i))))
	}
}

func bottomCells(g group, piece Register) Mem { return g.at(&layout.Now.Cell[0]).Idx(piece, 1) }

// join puts the load, whose ends are given, on the stack at probe.
func join(g group, probe, joins, bottom, top VecVirtual) {
	cells, numbers := g.at(&layout.Now.Cell[0]), pieceNumbers()
	otherEnds, heights, touching := g.at(&layout.OtherEnd[0]), g.at(&layout.Height[0]), g.at(&layout.Touching[0])

	Comment("Find the stack beneath. Lanes with no join get the number 0, which no piece has.")
	var lowBottom, lowTop, height VecVirtual
	for i := range lanes.Pieces {
		isThere := equal(probe, row(cells, i))
		lowBottom = fold(or, lowBottom, and(isThere, row(numbers, i)))
		lowTop = fold(or, lowTop, and(isThere, row(otherEnds, i)))
		height = fold(or, height, and(isThere, row(heights, i)))
	}
	height = and(add(height, g.ofMover(&layout.Height)), joins)
	stopWhere(g, greater(height, g.at(&layout.Safe)))
	bottom, top = and(bottom, joins), and(top, joins)

	Comment("The outer ends learn of each other, and the inner ones touch.")
	outer, inner := xor(lowBottom, top), xor(lowTop, bottom)
	for i := range lanes.Pieces {
		number := load(row(numbers, i))
		isOuter := or(equal(number, lowBottom), equal(number, top))
		store(row(otherEnds, i), choose(isOuter, xor(outer, number), load(row(otherEnds, i))))
		store(row(heights, i), choose(isOuter, height, load(row(heights, i))))
		isInner := or(equal(number, lowTop), equal(number, bottom))
		store(row(touching, i), xor(and(isInner, xor(inner, number)), row(touching, i)))
	}
}

func bottomIsAsSaved(g group) VecVirtual {
	var cells, directions VecVirtual
	for i := range lanes.Pieces {
		cells = fold(or, cells, changeIn(g, &layout.Now.Cell[i], &layout.Saved.Cell[i]))
		directions = fold(or, directions, changeIn(g, &layout.Now.Back[i], &layout.Saved.Back[i]))
	}
	return equal(or(cells, directions), zero())
}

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

var labels int

// newLabel returns a label for code that is written more than once in a kernel.
func newLabel(name string) string {
	labels++
	return fmt.Sprint(name, labels)
}
