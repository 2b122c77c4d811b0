package islands

import "math/bits"

// An island is a group of pieces that is off the board. Its lap is the last period rows of some columns of
// a stretch. No piece in play stands on a cell of the lap, and no other island uses one.
type island struct {
	stretch
	columns  set
	members  set // the pieces of those columns
	period   uint
	lastTurn uint
	end      uint // the time after the lap's last row
}

// markShift is where the first piece of an island is, in the mark that reserves its cells.
const markShift = 8

// islandOn returns the island that has reserved a cell.
func (g *game) islandOn(cell uint8) *island { return &g.islands[g.busyUntil[cell]>>markShift%slots] }

// recallIsland sets the spots of an island to where its lap has brought it in a turn after its last one,
// just before the go of piece mover.
func (g *game) recallIsland(s *island, turn int64, mover uint) {
	turnOfLap := uint(uint64(turn-int64(s.lastTurn)-1) % uint64(s.period))
	row := s.end - s.count*(s.period-turnOfLap)
	moved := firstOf(s.columnsBefore(mover))
	if s.columns&^moved != 0 {
		g.replay(&s.stretch, s.columns&^moved, row-s.count)
	}
	g.replay(&s.stretch, s.columns&moved, row)
}

// putBack brings an island into play again, at the spots that recallIsland gives.
func (g *game) putBack(s *island, turn, mover uint) {
	g.markLap(s, 0)
	g.recallIsland(s, int64(turn), mover)
	g.inPlay |= s.members
}

// findIslands takes off the board the groups that have gone round a lap in the window that began at time start,
// and has just ended with the given turn. It returns the columns that are left in play.
func (g *game) findIslands(start, turn uint) (left set) {
	// Turn the meetings into sets of columns.
	count := g.count % slots
	left = firstOf(count)
	var meeting set
	for column := range count {
		unwrapped := (g.met[column] | 1) << column
		met := (unwrapped | unwrapped>>count) & left
		g.met[column] = met
		if met&(met-1) != 0 {
			meeting |= met
		}
	}

	for untried := left; untried != 0; {
		// Groups that cross a lap without a meeting may still meet later, so they must have a lap together.
		group := untried & -untried
		for {
			if group&meeting != 0 {
				group = g.withAllMet(group)
			}
			period := g.period(group, start)
			if period == 0 {
				break
			}
			s := &g.islands[g.piece(group.first())]
			s.stretch, s.columns = g.stretch, group
			s.period, s.lastTurn, s.end = period, turn, g.now
			crossing := g.reserve(s)
			if crossing == 0 {
				left &^= group
				break
			}
			woken := g.undoReserve(s, crossing&^left, left)
			left |= woken
			group |= crossing | woken
		}
		untried &^= group
	}
	return left
}

// withAllMet adds to a set of columns all that are linked to it by meetings.
func (g *game) withAllMet(group set) set {
	for {
		before := group
		for _, met := range g.met[:g.count%slots] {
			touches := set(-int32(met&group) >> 31) // all ones or none, with no branch to mispredict
			group |= met & touches
		}
		if group == before {
			return group
		}
	}
}

// period returns how many turns ago a group last took the steps that it took in the turn that is just over,
// or 0 if it has not since time start. The steps of a turn name every load, and so fix the position after it.
//
// A piece that paces to and fro has an even period, and twice an odd period serves too, so it tries only even ones.
func (g *game) period(group set, start uint) uint {
	lastRow := g.now - g.count
	// Two columns are compared at once, since one alone often repeats by itself, which would be a mispredicted branch.
	first, last := group.first(), uint(bits.Len32(uint32(group)))-1
	firsts := g.steps[start+first : lastRow+first+1]
	lasts := g.steps[start+last:][:len(firsts)]
	latest := uint(len(firsts)) - 1
	wantFirst, wantLast, twoRows := firsts[latest], lasts[latest], 2*g.count
	for i := latest - twoRows; i < uint(len(firsts)); i -= twoRows {
		if (firsts[i]^wantFirst)|(lasts[i]^wantLast) == 0 && g.sameSteps(group, start+i, lastRow) {
			return (latest - i) / g.count
		}
	}
	return 0
}

// sameSteps reports whether some columns are the same in two rows.
func (g *game) sameSteps(columns set, row, otherRow uint) bool {
	for ; columns != 0; columns &= columns - 1 {
		a, b := (row+columns.first())%capacity, (otherRow+columns.first())%capacity
		if s := g.steps[a]; s != g.steps[b] || s&^moverBits == tall && g.loads[a] != g.loads[b] {
			return false
		}
	}
	return true
}

// reserve takes an island off the board, unless other pieces stand on its lap or have reserved a cell of it.
// It then returns a column of each such stack or island, and the caller must call undoReserve.
func (g *game) reserve(s *island) (crossing set) {
	// In its low bits the mark is the time of the island's first column, so markLap reads it as it reads a time.
	column := s.columns.first()
	mark := reserved + s.piece(column)<<markShift + (s.end+column)%64
	if crossing = g.markLap(s, uint32(mark)) &^ s.columns; crossing != 0 {
		return crossing
	}
	s.members = 0
	for columns := s.columns; columns != 0; columns &= columns - 1 {
		s.members |= 1 << s.piece(columns.first())
	}
	g.inPlay &^= s.members
	return 0
}

// undoReserve frees the lap of s, and those of the islands with the given first columns, which this search has
// made. It puts those islands and the columns that were left in play on the board again, and returns the islands'
// columns. An island of an earlier search cannot be in the way: the first step onto its cells has put it back.
func (g *game) undoReserve(s *island, firsts, left set) (woken set) {
	g.markLap(s, 0)
	for ; firsts != 0; firsts &= firsts - 1 {
		other := &g.islands[g.piece(firsts.first())]
		g.markLap(other, 0)
		g.inPlay |= other.members
		woken |= other.columns
	}

	bottoms := left | woken
	g.replay(&g.stretch, bottoms, g.now-g.count)
	for columns := bottoms; columns != 0; columns &= columns - 1 {
		due := g.now + columns.first()
		g.reveal(due, g.now)
		if above := g.at(due).above(due); above >= g.now {
			bottoms &^= 1 << (above - g.now)
		}
	}
	for ; bottoms != 0; bottoms &= bottoms - 1 {
		cell := g.spots[g.piece(bottoms.first())].place.cell()
		g.busyUntil[cell] = uint32(g.now + bottoms.first())
	}
	return woken
}

// markLap sets busyUntil for all the cells of a lap. If the lap has only just ended, it returns the columns for
// which those cells were busy. Whoever carries a piece to a cell lands there too, so the steps name all the cells.
func (g *game) markLap(s *island, until uint32) (columns set) {
	lap, count, past := g.steps[s.end-s.period*s.count:s.end], s.count, uint32(s.end-1)
	var times uint64 // a bit for each, modulo 64
	for left := s.columns; left != 0; left &= left - 1 {
		for i := left.first(); i < uint(len(lap)); i += count {
			busy := &g.busyUntil[lap[i].cell()]
			times |= 1 << (max(*busy, past) % 64)
			*busy = until
		}
	}
	return set(bits.RotateLeft64(times, -int(s.end%64)))
}

// slots is the length of an array with an element for each piece or column. An index modulo slots needs no
// bounds check.
const slots = 16

// A set has a bit for each piece, or for each column. Both count from 0.
type set uint32

// firstOf returns the set of the first count.
func firstOf(count uint) set { return 1<<(count%32) - 1 }

func (s set) first() uint { return uint(bits.TrailingZeros32(uint32(s))) % slots }

// A list holds numbers of four bits each, the first lowest.
type list uint64

func (l list) first() uint { return uint(l % slots) }
func (l list) rest() list  { return l / slots }

// list returns the members of s in order.
func (s set) list() (l list) {
	for place := list(1); s != 0; s, place = s&(s-1), place*slots {
		l |= list(s.first()) * place
	}
	return l
}
