package islands

import (
	"math/bits"

	"github.com/boardbench/boardbench/engines/stack"
)

// Laps are looked for after each window of turns, and only within it, so windows grow with the game.
// The lengths are the best of a dozen that were timed on the endless and random families. Nearby ones cost a few
// percent more, and windows that do not grow cost up to a fifth more, since they miss the long laps.
const (
	// firstWindow shows the lap of any lone piece on the judge's boards, which is at most 22 turns.
	firstWindow = 24
	// A later window has laterWindow turns, and one more for every windowGrowth turns that are over.
	laterWindow, windowGrowth = 32, 4
)

// A game is one case in play.
type game struct {
	now    uint // the time of the next go
	start  uint // the time of the first go of the current stretch
	all    set
	inPlay set

	// spots is the position in a form that does not depend on the timeline. It is brought up to date only when
	// the pieces in play change, and at the end.
	spots   [slots]spot
	islands [slots]island // by their first pieces

	timeline
}

// A spot is where a piece is.
type spot struct {
	place step   // the cell and the direction
	rank  uint32 // greater for a piece that is higher in the same stack
}

// A stretch is a part of the timeline in which the same pieces are in play. It is a table with a row for each
// turn, and a column for each of those pieces.
type stretch struct {
	pieces    set
	order     list
	count     uint
	firstTurn uint
	firstRow  uint   // the time of column 0 in firstTurn, though the stretch may begin later in that turn
	inverse   uint32 // 2³² divided by count, rounded up
}

// column returns the column of a time. It takes the remainder by two multiplications.
func (s *stretch) column(time uint) uint {
	fraction := uint32(time-s.firstRow) * s.inverse
	return uint(uint64(fraction)*uint64(s.count)>>32) % slots
}

func (s *stretch) turn(time uint) uint    { return s.firstTurn + (time-s.firstRow)/s.count }
func (s *stretch) row(turn uint) uint     { return s.firstRow + (turn-s.firstTurn)*s.count }
func (s *stretch) piece(column uint) uint { return uint(s.order>>(column%slots*4)) % slots }

// columnsBefore returns how many of the pieces move before the given one, which need not be among them.
func (s *stretch) columnsBefore(piece uint) uint {
	return uint(bits.OnesCount32(uint32(s.pieces & firstOf(piece))))
}

// play stores the result of c, or returns false if the game outlasts the timeline.
func (g *game) play(c *stack.Case, out *stack.Result) (finished bool) {
	g.load(c)
	g.layOut(1, 0)
	for turn, length := uint(1), uint(firstWindow); ; length = laterWindow + turn/windowGrowth {
		lastTurn := uint(min(int64(turn+length), c.Turns))
		start, end := g.now, g.row(lastTurn+1)
		if end > capacity-4*slots { // room for the next goes, and for the gap before a new stretch
			return false
		}
		ended := g.playWindow(end)
		turn = g.turn(g.now)
		mover := g.piece(g.column(g.now))
		switch {
		case ended:
			g.recall(g.now + 1)
			g.report(int64(turn), int64(turn), mover+1, out)
			return true
		case g.now < end:
			g.recall(g.now)
			g.putBack(g.islandOn(g.at(g.now).cell()), turn, mover)
			g.layOut(turn, mover)
		case int64(lastTurn) == c.Turns:
			g.recall(g.now)
			g.report(stack.NoStack, c.Turns, maxPieces, out)
			return true
		default:
			left := g.findIslands(start, lastTurn)
			if left == 0 {
				g.report(stack.NoStack, c.Turns, maxPieces, out)
				return true
			}
			if g.inPlay == g.pieces {
				g.meetInStacks()
				continue
			}
			g.replay(&g.stretch, left, g.now-g.count)
			g.layOut(turn, 0)
		}
	}
}

func (g *game) load(c *stack.Case) {
	g.table.load(c)
	clear(g.busyUntil[:])
	g.goal, g.pairsBefore = c.Stack, reserved
	if g.goal == 2 {
		g.pairsBefore = 0
	}
	g.all = firstOf(uint(len(c.Pieces)))
	g.inPlay, g.now = g.all, 0
	for i, p := range c.Pieces {
		g.spots[i%slots] = spot{place: step((p.Row+1)*stride+p.Col+1) | step(p.Dir)<<dirShift}
	}
}

// layOut begins a stretch with the pieces in play at their spots, just before the go of mover in the given turn.
func (g *game) layOut(turn, mover uint) {
	g.pieces, g.order = g.inPlay, g.inPlay.list()
	g.count = g.columnsBefore(maxPieces)
	g.inverse = ^uint32(0)/uint32(g.count) + 1
	// The gap lets every cell of the last stretch fall idle, and holds a row of steps that give the directions.
	g.firstTurn, g.firstRow = turn, g.now+2*slots
	now := g.firstRow + g.columnsBefore(mover)
	g.start, g.now = now, now
	g.met = [slots]set{}

	order := g.order
	for column := range g.count {
		spot, due := g.spots[order.first()], g.firstRow+column
		order = order.rest()
		if due < now {
			due += g.count
		}
		g.set(due-g.count, spot.place)
		g.set(due, g.next(spot.place))
		if bottom := &g.busyUntil[spot.place.cell()]; uint(*bottom) < now {
			*bottom = uint32(due)
		} else {
			g.insert(due, spot)
		}
	}
}

// insert links a piece into the stack that layOut has begun on its cell. That counts as a meeting.
func (g *game) insert(due uint, s spot) {
	bottom := &g.busyUntil[s.place.cell()]
	below, above := uint(0), uint(*bottom)
	g.meet(min(due, above), max(due, above))
	for above >= g.now && g.spots[g.piece(g.column(above))].rank < s.rank {
		below, above = above, g.at(above).above(above)
	}
	if above >= g.now {
		g.putOn(due, above)
	}
	if below == 0 {
		*bottom = uint32(due)
	} else {
		g.putOn(below, due)
	}
}

// playWindow plays until the given time. It stops early with g.now at a go that it has played and that has
// ended the game, or at one that it has not played, because the mover heads for a reserved cell.
func (g *game) playWindow(end uint) (ended bool) {
	now := g.playLight(g.now, end)
	for ; now < end && g.busyUntil[g.at(now).cell()] < reserved; now = g.playLight(now+1, end) {
		if g.move(now) {
			ended = true
			break
		}
	}
	g.now = now
	return ended
}

// meetInStacks forgets the meetings of the last window, but for those of pieces that still stand on each other.
// It is called between two turns.
func (g *game) meetInStacks() {
	for column := range g.count % slots {
		due := g.now + column
		g.reveal(due, g.now)
		g.met[column] = 0
		if above := g.at(due).above(due); above >= g.now {
			g.meet(min(due, above), max(due, above))
		}
	}
}

// recall sets the spots of the pieces in play to where they are just before the go at the given time.
func (g *game) recall(time uint) {
	moved := firstOf(g.count)
	if goes := time - g.start; goes < g.count { // the others are still at the spots from which they were laid out
		unwrapped := firstOf(goes) << g.column(g.start)
		moved &= unwrapped | unwrapped>>g.count
	}
	column := g.column(time)
	g.replay(&g.stretch, moved&^firstOf(column), time-column-g.count)
	g.replay(&g.stretch, moved&firstOf(column), time-column)
}

// replay moves the spots as the steps in some columns of a row did. A go sets the cell and the rank of its whole
// load, so once each piece of a group has had a go, it does not matter where their spots were before.
func (g *game) replay(s *stretch, columns set, row uint) {
	for ; columns != 0; columns &= columns - 1 {
		column := columns.first()
		time := row + column
		// Each go has a range of ranks, with the mover's in the middle.
		record, rank := g.at(time), uint32(2*time+1)*slots
		g.spots[s.piece(column)] = spot{record & placeBits, rank}
		if record < carries {
			continue
		}

		load := list(record>>linkShift) % slots
		if record&^moverBits == tall {
			load = g.loads[time%capacity]
		}
		riderRank, downward := rank+maxPieces, ^uint32(0)
		if record&redBit != 0 {
			riderRank, downward = rank-maxPieces, 1
		}
		for ; load != 0; load, riderRank = load.rest(), riderRank+downward {
			riderColumn := column + load.first()
			if riderColumn >= s.count {
				riderColumn -= s.count
			}
			rider := &g.spots[s.piece(riderColumn)]
			*rider = spot{record&cellBits | rider.place&dirBits, riderRank}
		}
	}
}

// report stores the answer and the position. The spots of the pieces in play must be up to date. Islands are
// shown as they stand in the given turn, just before the go of piece mover.
func (g *game) report(answer, turn int64, mover uint, out *stack.Result) {
	for resting := g.all &^ g.inPlay; resting != 0; {
		s := &g.islands[resting.first()]
		resting &^= s.members
		g.recallIsland(s, turn, mover)
	}

	out.Reset(answer, bits.Len32(uint32(g.all)))
	var onCell [cells]uint16
	for i := range out.Pieces {
		s := g.spots[i%slots]
		cell := s.place.cell()
		row, col, dir := uint16(cell/stride-1), uint16(cell%stride-1), stack.Direction(s.place>>dirShift)
		out.Pieces[i] = stack.Placed{Piece: stack.Piece{Row: row, Col: col, Dir: dir}}
		// Of each two pieces on a cell, the upper one goes up a level.
		for others := set(onCell[cell]); others != 0; others &= others - 1 {
			upper := others.first()
			if g.spots[upper].rank < s.rank {
				upper = uint(i)
			}
			out.Pieces[upper].Level++
		}
		onCell[cell] |= 1 << (i % slots)
	}
}
