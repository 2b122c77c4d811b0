package islands

// playUntil plays to the end of turn last and returns 0, or stops at the go that ends the game and returns its piece.
func (g *game) playUntil(last int) (ender uint) {
	for due := g.playSimpleGoes(0, last); due != 0; due = g.playSimpleGoes(due.rest(), last) {
		mover := due.first()
		owner := uint(g.cells[g.pieces[mover].next().cell()] / slots)
		if owner != 0 {
			g.resume(owner, mover)
			due = (g.inPlay >> mover << mover).list()
		}
		if g.move(mover) {
			return mover
		}
	}
	return 0
}

// playSimpleGoes plays the pieces that are due in this turn, and then the turns up to last. It stops before a go
// that needs move, and returns the pieces that are then due, or else none.
func (g *game) playSimpleGoes(due list, last int) list {
	for {
		records := &g.history[uint8(g.turn)]
		for following := g.pieces[due.first()]; due != 0; due = due.rest() {
			mover, p := due.first(), following
			following = g.pieces[due.rest().first()] // early, so that it does not wait for this go's stores
			now, next := p.now(), p.next()
			// The mover is lifted first, so that one which cannot move finds its cell free.
			top := uint(g.cells[now.cell()])
			g.cells[now.cell()] = occupant(now.beneath())
			host := uint(g.cells[next.cell()])
			if top^mover|host == 0 {
				g.cells[next.cell()], records[mover] = occupant(mover), record(p.nextTwice())
				g.pieces[mover] = g.movedAlone(p)
				continue
			}

			// Nearly all other goes take one piece or two onto at most one. They need no further branch:
			// a mover without a rider is written as its own rider first.
			rider := g.pieces[top%slots].now()
			tallLoad, tallHost := (top^mover)*(rider.beneath()^mover), g.pieces[host%slots].now().beneath()
			if tallLoad|tallHost|host/slots != 0 || now.cell() == next.cell() || g.goal <= 3 {
				g.cells[now.cell()] = occupant(top)
				return due
			}
			g.met[mover] |= 1<<(top%slots) | 1<<(host%slots)
			hasRider := ((top ^ mover) + slots - 1) / slots
			swapped := -(g.isRed(next.cell()) & hasRider) // all ones if the mover ends up on its rider
			g.cells[next.cell()] = occupant(top ^ (top^mover)&swapped)
			g.put(records, top, (rider&dirBits | next&cellBits).on(mover^(mover^host)&swapped))
			next = next.on(host ^ (host^top)&swapped)
			g.pieces[mover], records[mover] = g.pieceIn(next), recordOf(next)
			following = g.pieces[due.rest().first()] // it may be the rider
		}
		if g.turn >= last {
			return 0
		}
		g.turn, due = g.turn+1, g.order
	}
}

// put changes a piece's state, and its record of this turn with it.
func (g *game) put(records *[slots]record, id uint, s state) {
	id %= slots
	g.pieces[id], records[id] = g.pieceIn(s), records[id]>>16<<16|record(s)
}

// move plays any go that does not head for a reserved cell, and reports whether it ends the game.
func (g *game) move(mover uint) (ended bool) {
	mover %= slots
	now, next := g.pieces[mover].now(), g.pieces[mover].next()
	records := &g.history[uint8(g.turn)]
	records[mover] = recordOf(next)
	if now.cell() == next.cell() {
		g.put(records, mover, next.on(now.beneath()))
		return false
	}
	rider, beneath := uint(g.cells[now.cell()])%slots, uint(g.cells[next.cell()])%slots
	height, red := g.height(beneath)+1, g.isRed(next.cell()) != 0
	g.cells[now.cell()], g.cells[next.cell()] = occupant(now.beneath()), occupant(rider)
	if red {
		g.cells[next.cell()] = occupant(mover)
	}
	g.met[mover] |= 1 << beneath
	for ; rider != mover; height++ {
		was := g.pieces[rider].now()
		carried := was&dirBits | next&cellBits
		if red {
			carried, beneath = carried.on(beneath), rider
		} else {
			carried = carried.on(was.beneath())
		}
		g.put(records, rider, carried)
		g.met[mover] |= 1 << rider
		rider = was.beneath()
	}
	g.put(records, mover, next.on(beneath))
	return height >= g.goal
}
