package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/boardbench/boardbench/engines/internal/lanes"
)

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
	jumpIfNone(joins, "joined")
	top := xor(xor(mover, bottom), g.ofMover(&layout.OtherEnd))
	join(g, probe, joins, bottom, top)
	VPANDN(h.to, joins, h.to)
	Label("joined")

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
