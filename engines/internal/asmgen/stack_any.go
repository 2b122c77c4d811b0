package main

import (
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
	size := add(depth, all(1))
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
	stopWhere(g, greater(add(deepest, all(1)), g.at(&layout.Safe)))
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
