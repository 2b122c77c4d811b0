package main

import "github.com/boardbench/boardbench/engines/internal/lanes"

// step is one go in newgame2. There are no stacks, only each piece's cell and level.
// Sums of masks count pieces, negated.
func (p *position) step(mover int) {
	from, to, stays, red := p.steer(mover)
	level := p.levels[mover]
	var sharing, landedOn vector
	count := func(i int) {
		sharing = fold(add, sharing, equal(p.cells[i], from))
		landedOn = fold(add, landedOn, equal(p.cells[i], to))
	}
	carry := func(i int) (rides vector) {
		rides = and(equal(p.cells[i], from), atLeast(p.levels[i], level))
		setWhere(rides, p.cells[i], to)
		return rides
	}

	comment("The next mover comes first, so that its fetch can go on beside the rest.")
	next := (mover + 1) % lanes.Pieces
	count(next)
	nextRides := carry(next)
	fetch := startFetch(p.cells[next])
	for n := 2; n < lanes.Pieces; n++ {
		count((mover + n) % lanes.Pieces)
		fetch.advance()
	}
	riders := add(sharing, level)
	others := subtract(subtract(all(0), riders), landedOn) // in the new stack
	orInto(p.stopped, andNot(atLeast(others, load(at(&layout.Safe))), stays), p.stopped)

	comment("Red flips the bits of a level, which reverses the order; one offset then suits the whole load.")
	newLevel := subtract(subtract(all(0), landedOn), and(riders, red))
	offset := subtract(newLevel, xor(level, red))
	lift := func(i int, rides vector) { setWhere(rides, p.levels[i], add(xor(p.levels[i], red), offset)) }
	lift(next, nextRides)
	fetch.finish(p.around)
	for n := 2; n < lanes.Pieces; n++ {
		i := (mover + n) % lanes.Pieces
		lift(i, carry(i))
	}
	setUnless(stays, level, newLevel)
}

// steer turns and moves the mover as the board demands. One that stays goes from and to a cell that no piece is on.
func (p *position) steer(mover int) (from, to, stays, red vector) {
	comment("Look up what the mover does. In a stopped lane it is idle.")
	stride, back := load(at(&layout.Stride[mover])), at(&layout.Now.Back[mover])
	setWhere(overlap(stride, all(0x80)), p.around, shiftRight(p.around, 4))
	index := and(add(or(p.around, p.stopped), load(back)), all(lanes.Idle))
	lookUp := func(field func(lanes.Outcome) byte) vector {
		return shuffle(table(func(i int) byte { return field(lanes.Outcomes()[i]) }), index)
	}
	cell := p.cells[mover]
	stays = lookUp(func(o lanes.Outcome) byte { return lanes.Mask(o.Sign == 0) })
	from = or(cell, stays)
	addProduct(stride, lookUp(func(o lanes.Outcome) byte { return byte(o.Sign) }), cell)
	store(back, lookUp(func(o lanes.Outcome) byte { return o.Back }))
	return from, or(cell, stays), stays, lookUp(func(o lanes.Outcome) byte { return lanes.Mask(o.Red) })
}
