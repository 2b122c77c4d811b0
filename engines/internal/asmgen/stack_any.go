package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/boardbench/boardbench/engines/internal/lanes"
)

// anyStep is one go in newgame2. There are no stacks, only each piece's cell and
// level. Each go stores them one row lower and the mover's last, so the mover is
// always row 0, and after a turn all are back in place.
func anyStep(g group) {
	const last = lanes.Pieces - 1
	cells, levels := g.at(&layout.Now.Cell[0]), g.at(&layout.Now.Level[0])
	from := load(cells)
	h := steer(g, from)
	g.islands().land(g.mover, h.to)
	// The riders' masks need the registers.
	spilled := g.at(&layout.Spilled[0])
	store(row(spilled, 0), h.to)
	store(row(spilled, 1), h.red)

	Comment("A mover that stays goes from and to a cell that no piece is on.")
	from, to, level := or(from, h.stays), or(h.to, h.stays), load(levels)

	Comment("Move the riders. Sums of masks count them, and the pieces landed on, negated.")
	var rides [lanes.Pieces]VecVirtual
	var riders, landedOn VecVirtual
	for i := 1; i <= last; i++ {
		isBeneath := greater(level, row(levels, i)) // if it is on the same cell
		cell := load(row(cells, i))
		rides[i] = notAnd(isBeneath, equal(cell, from))
		landedOn = fold(add, landedOn, equal(cell, to))
		store(row(cells, i-1), choose(rides[i], to, cell))
		riders = fold(add, riders, rides[i])
		g.fetch.advance(1)
	}
	store(row(cells, last), load(row(spilled, 0)))
	stayingLevel := and(equal(to, all(lanes.Yes)), level)
	stopWhere(g, greater(subtract(subtract(load(all(1)), riders), landedOn), g.at(&layout.Safe)))

	Comment("Red flips the bits of a level, which reverses the order; one offset then suits the whole load.")
	red := load(row(spilled, 1))
	newLevel := subtract(subtract(stayingLevel, landedOn), and(riders, red))
	offset := subtract(newLevel, xor(level, red))
	for i := 1; i <= last; i++ {
		old := load(row(levels, i))
		store(row(levels, i-1), choose(rides[i], add(xor(old, red), offset), old))
	}
	store(row(levels, last), newLevel)
}

func anyCells(g group, _ Register) Mem { return g.at(&layout.Now.Cell[0]) }

// anyIsAsSaved also notes which pieces are.
func anyIsAsSaved(g group) (every VecVirtual) {
	now, saved, none, returns := &layout.Now, &layout.Saved, zero(), GP64()
	MOVQ(g.islands().nextReturns(), returns)
	for i := range lanes.Pieces {
		change := or(changeIn(g, &now.Cell[i], &saved.Cell[i]), changeIn(g, &now.Level[i], &saved.Level[i]))
		isBack := equal(or(change, changeIn(g, &now.Back[i], &saved.Back[i])), none)
		g.islands().noteReturn(i, returns, isBack)
		every = fold(and, every, isBack)
	}
	return every
}
