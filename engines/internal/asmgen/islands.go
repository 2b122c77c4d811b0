package main

import (
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/boardbench/boardbench/engines/internal/lanes"
)

// islands writes the code for lanes.Islands, in vectors of either width.
type islands[V lanes.AnyVector] struct {
	arithmetic
	layout *lanes.Islands[V] // within the layout that at takes offsets from
	at     func(*V) Mem
}

// arithmetic is what that code needs of an instruction set. Masks are vectors.
type arithmetic struct {
	load     func(Mem) VecVirtual
	store    func(Mem, Op)
	and, or  func(a, b Op) VecVirtual
	xor      func(a, b Op) VecVirtual
	add      func(a, b Op) VecVirtual
	subtract func(a, b Op) VecVirtual
	least    func(a, b Op) VecVirtual
	greatest func(a, b Op) VecVirtual
	excess   func(a, b Op) VecVirtual // of a over b, or 0
	choose   func(mask, yes, no Op) VecVirtual
	nonZero  func(VecVirtual) VecVirtual
	bits     func(mask Op) GPVirtual
	// column does not depend on the row of a cell, and grows with its column but for a wrap at the last of 15.
	// A wrap only makes a box wider than it need be.
	column func(cell VecVirtual) VecVirtual
}

// land widens the box of a piece, whose offset in the boxes is given, to hold a cell.
func (s islands[V]) land(offset Register, cell VecVirtual) {
	box, column := &s.layout.Boxes[0], s.column(cell)
	widen := func(bound *V, extreme func(a, b Op) VecVirtual, value VecVirtual) {
		const boundsInBox = 4
		address := s.at(bound).Idx(offset, boundsInBox)
		s.store(address, extreme(value, address))
	}
	widen(&box.LowCell, s.least, cell)
	widen(&box.HighCell, s.greatest, cell)
	widen(&box.LowColumn, s.least, column)
	widen(&box.HighColumn, s.greatest, column)
}

// nextReturns addresses the word that says where returns are noted.
func (s islands[V]) nextReturns() Mem {
	return s.at(&s.layout.Boxes[0].LowCell).Offset(int(unsafe.Offsetof(s.layout.NextReturns)))
}

// noteReturn shifts a mask into the returns of a piece, at an offset from nextReturns.
func (s islands[V]) noteReturn(piece int, offset Register, isBack VecVirtual) {
	address := s.at(&s.layout.Returns[0][piece]).Idx(offset, 1)
	returns := s.load(address)
	s.store(address, s.subtract(s.add(returns, returns), isBack))
}

// restart shrinks the boxes of the marked lanes to their pieces' cells.
func (s islands[V]) restart(marks *V, cells *[lanes.Pieces]V) {
	marked := s.load(s.at(marks))
	set := func(bound *V, value VecVirtual) { s.store(s.at(bound), s.choose(marked, value, s.load(s.at(bound)))) }
	for i := range lanes.Pieces {
		box, cell := &s.layout.Boxes[i], s.load(s.at(&cells[i]))
		column := s.column(cell)
		set(&box.LowCell, cell)
		set(&box.HighCell, cell)
		set(&box.LowColumn, column)
		set(&box.HighColumn, column)
	}
}

// search returns a bit for each lane in which every group has a return.
func (s islands[V]) search() GPVirtual {
	Comment("Which boxes are apart?")
	for i := range lanes.Pieces {
		for j := range i {
			a, b := &s.layout.Boxes[i], &s.layout.Boxes[j]
			gap := func(low, high *V) VecVirtual { return s.excess(s.load(s.at(low)), s.at(high)) }
			cells := s.or(gap(&a.LowCell, &b.HighCell), gap(&b.LowCell, &a.HighCell))
			columns := s.or(gap(&a.LowColumn, &b.HighColumn), gap(&b.LowColumn, &a.HighColumn))
			s.store(s.apart(i, j), s.nonZero(s.or(cells, columns)))
		}
	}

	Comment("Each piece keeps the returns that its neighbours share, until no lane that has any left changes.")
	Label("share")
	var changes, fewest VecVirtual
	for i := range lanes.Pieces {
		var kept VecVirtual
		for plane, returns := range s.sharedReturns(i) {
			address := s.at(&s.layout.Returns[plane][i])
			changes = fold(s.or, changes, s.xor(returns, address))
			kept = fold(s.or, kept, returns)
			s.store(address, returns)
		}
		fewest = fold(s.least, fewest, kept)
	}
	settled := s.bits(s.nonZero(fewest))
	TESTQ(settled, s.bits(s.nonZero(changes)))
	JNZ(LabelRef("share"))
	return settled
}

func (s islands[V]) apart(i, j int) Mem {
	high, low := max(i, j), min(i, j)
	return s.at(&s.layout.Apart[high*(high-1)/2+low])
}

func (s islands[V]) sharedReturns(piece int) (shared []VecVirtual) {
	for plane := range s.layout.Returns {
		shared = append(shared, s.load(s.at(&s.layout.Returns[plane][piece])))
	}
	for other := range lanes.Pieces {
		if other == piece {
			continue
		}
		apart := s.load(s.apart(piece, other))
		for plane := range shared {
			shared[plane] = s.and(shared[plane], s.or(apart, s.at(&s.layout.Returns[plane][other])))
		}
	}
	return shared
}

// islandKernels writes the two that run between windows. of returns the writer for a group's address.
func islandKernels[V lanes.AnyVector, B any](layout *lanes.Games[V, B], of func(group Register) islands[V]) {
	TEXT("restartBoxes", NOSPLIT, "func(group *byte)")
	of(parameter("group")).restart(&layout.Save, &layout.Now.Cell)
	VZEROUPPER()
	RET()

	TEXT("findIslands", NOSPLIT, "func(group *byte) uint64")
	Store(of(parameter("group")).search(), ReturnIndex(0))
	VZEROUPPER()
	RET()
}
