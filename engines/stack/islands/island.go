package islands

// An island is a group of pieces that is off the board. Its lap is in the history, and ends with turn.
// No piece in play stands on a cell of the lap, and no other island uses one.
type island struct {
	pieces set
	order  list
	turn   int
	period int
}

// likeTurn returns the place in the history of a turn that leaves the island as the given one does.
func (s *island) likeTurn(turn int64) uint8 {
	return uint8(s.turn - s.period + int((turn-int64(s.turn))%int64(s.period)))
}

// findIslands takes off the board the groups that have gone round a lap since turn start.
// played holds at least the pieces that have been in play since then, and met all their meetings.
func (g *game) findIslands(played list, met *[slots]set, start int) {
	groups := g.groups(played, met)
	for untried := g.inPlay; untried != 0; {
		untried &^= g.tryGroup(groups[untried.first()], &groups, start)
	}
	g.order = g.inPlay.list()
}

// groups returns, for each of the pieces, all that are linked to it by meetings or by standing on each other.
func (g *game) groups(pieces list, met *[slots]set) (groups [slots]set) {
	for l := pieces; l != 0; l = l.rest() {
		groups[l.first()] = 1 << l.first()
	}
	for l := pieces; l != 0; l = l.rest() {
		id := l.first()
		others := (met[id] | 1<<g.pieces[id].now().beneath()) &^ (groups[id] | nobody)
		if others == 0 {
			continue
		}
		joined := groups[id] | others
		for ; others != 0; others &= others - 1 {
			joined |= groups[others.first()]
		}
		for members := joined; members != 0; members &= members - 1 {
			groups[members.first()] = joined
		}
	}
	return groups
}

// tryGroup makes an island of a group if it has a lap. Groups that cross its lap without meeting it may still
// do so later, so they are added, and all must have a lap together. It returns the pieces that it has dealt with.
func (g *game) tryGroup(group set, groups *[slots]set, start int) set {
	for group&^g.inPlay == 0 {
		s := island{pieces: group, order: group.list(), turn: g.turn}
		s.period = g.period(s.order, start)
		if s.period == 0 {
			break
		}
		others := g.onLap(&s) &^ (group | nobody)
		if others == 0 {
			g.islands[s.order.first()], g.inPlay = s, g.inPlay&^group
			g.setLap(&s, occupant(s.order.first()*slots))
			break
		}
		for ; others != 0; others &= others - 1 {
			other := others.first()
			if g.inPlay&(1<<other) == 0 {
				group |= g.islands[other].pieces
				g.putBack(other, g.turn)
			}
			group |= groups[other] | 1<<other
		}
	}
	return group
}

// period returns how many turns ago the pieces last stood as they do now, or 0 if not since turn start.
// A piece that paces to and fro has an even period, and twice an odd one serves too, so it tries only even ones.
func (g *game) period(pieces list, start int) int {
	for l := pieces; l != 0; l = l.rest() {
		start = max(start, g.recordedFrom[l.first()])
	}
	first := pieces.first()
	now := g.pieces[first].now()
	for turn := g.turn - 2; turn >= start; turn -= 2 {
		then := &g.history[uint8(turn)]
		if then[first].state() != now {
			continue
		}
		l := pieces.rest()
		for l != 0 && then[l.first()].state() == g.pieces[l.first()].now() {
			l = l.rest()
		}
		if l == 0 {
			return g.turn - turn
		}
	}
	return 0
}

// onLap returns the top pieces on the cells of a lap, and the first pieces of the islands that have reserved any.
// Whoever carries a piece to a cell lands there too, so the landings name all the cells.
func (g *game) onLap(s *island) (found set) {
	for l := s.order; l != 0; l = l.rest() {
		for turn := s.turn - s.period + 1; turn <= s.turn; turn++ {
			o := g.cells[g.history[uint8(turn)][l.first()].landing()]
			found |= 1 << ((o | o/slots) % slots)
		}
	}
	return found
}

// setLap gives all the cells of a lap the same occupant.
func (g *game) setLap(s *island, o occupant) {
	for l := s.order; l != 0; l = l.rest() {
		for turn := s.turn - s.period + 1; turn <= s.turn; turn++ {
			g.cells[g.history[uint8(turn)][l.first()].landing()] = o
		}
	}
}

// putBack brings the island of a first piece into play again, as it stands after the given turn.
func (g *game) putBack(first uint, turn int) {
	s := &g.islands[first%slots]
	g.setLap(s, 0)
	g.inPlay |= s.pieces
	then := &g.history[s.likeTurn(int64(turn))]
	var covered set
	for l := s.order; l != 0; l = l.rest() {
		now := then[l.first()].state()
		g.pieces[l.first()] = g.pieceIn(now)
		covered |= 1 << now.beneath()
	}
	for l := s.order; l != 0; l = l.rest() {
		id, now := l.first(), g.pieces[l.first()].now()
		if covered&(1<<id) == 0 {
			g.cells[now.cell()] = occupant(id)
		}
		if turn != s.turn {
			g.recordedFrom[id], g.history[uint8(turn)][id] = turn, record(now)
		}
	}
}

// resume is putBack in the middle of a turn, just before the go of mover.
func (g *game) resume(first, mover uint) {
	g.putBack(first, g.turn-1)
	g.order = g.inPlay.list()
	for l := g.islands[first%slots].order; l != 0 && l.first() < mover; l = l.rest() {
		g.move(l.first())
	}
}
