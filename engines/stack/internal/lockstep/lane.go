package lockstep

import (
	"math/bits"

	"github.com/boardbench/boardbench/engines/internal/lanes"
	"github.com/boardbench/boardbench/engines/stack"
)

// A lane counts its turns in a byte, so it plays in stretches, and is attended to
// after each. Stretches are whole rounds where they can be, so no lane waits.
const longestStretch = 255 / lanes.RoundTurns * lanes.RoundTurns

// A game is what Go knows of a lane, in turns from the start of its case.
type game struct {
	index   int
	stopsAt int64 // the end of the current stretch
	savedAt int64
	savesAt int64
	// watched says that the game was saved at the start of a window, and has played every turn since.
	watched bool

	// A game that is all islands is played on only until each piece has been where the last turn will leave it.
	// unseen has a bit for each piece that is still to get there, and seenAt says on which turn it will.
	unseen uint16
	seenAt [lanes.Pieces]int64
	final  [lanes.Pieces]place
}

// A place is a piece's part of a lanes.Position.
type place struct{ cell, back, level, _ byte }

// nextSave returns when to replace a position that was saved on the given turn.
//
// The intervals about triple. Each save is a multiple of 24 or 120 turns before the last turn, so after
// a lap of most common periods nothing is left to play.
func nextSave(turn, last int64) int64 {
	if turn == 0 {
		return 8 + (last+24-8)%24
	}
	earliest := 3*turn - 8
	if earliest >= last {
		return last
	}
	return earliest + (last-earliest)%120
}

// nextSaveForIslands is nextSave, but at the start of a window. The intervals grow by about half. On the endless
// family that leaves 2% fewer turns to play than doubling does, and slower growth leaves no fewer.
func (e *engine[V, B]) nextSaveForIslands(turn int64) int64 {
	windows := (e.windowTurn+turn+lanes.WindowTurns)/(2*lanes.WindowTurns) + 1
	return turn + windows*lanes.WindowTurns - e.windowTurn
}

// refill gives a stopped lane the next case, if there is one.
func (e *engine[V, B]) refill(g, lane int) {
	lane &= width[V]() - 1
	for e.bulkOnly && e.next < len(e.cases) && e.Accept(&e.cases[e.next]) != nil {
		e.left = append(e.left, e.next)
		e.next++
	}
	if e.next == len(e.cases) {
		e.busy[g] &^= 1 << lane
		return
	}
	e.busy[g] |= 1 << lane
	group, game, c := &e.groups[g], &e.games[g][lane], &e.cases[e.next]
	e.load(group, lane, c)
	game.index, game.unseen = e.next, 0
	e.save(group, lane, game, 0, c.Turns)
	game.stopsAt = resume(group, lane, 0, min(game.savesAt, c.Turns))
	e.next++
}

func (e *engine[V, B]) save(group *lanes.Games[V, B], lane int, game *game, turn, last int64) {
	group.Save[lane] = lanes.Yes
	game.savedAt, game.watched = turn, e.windowTurn == 0
	if e.Islands != nil {
		game.savesAt = e.nextSaveForIslands(turn)
	} else {
		game.savesAt = nextSave(turn, last)
	}
}

// attend deals with a lane that has stopped, or that the search for islands has named.
func (e *engine[V, B]) attend(g, lane int, named bool) {
	lane &= width[V]() - 1
	group, game := &e.groups[g], &e.games[g][lane]
	c := &e.cases[game.index]
	turn := game.stopsAt - int64(group.Left[lane])
	if game.unseen != 0 {
		e.collect(g, lane, turn)
		return
	}
	if group.Ended[lane] != 0 {
		e.finish(g, lane, turn)
		return
	}

	if group.Repeated[lane] != 0 {
		// Less than a lap is left after this, so the saved position cannot come again.
		turn = c.Turns - (c.Turns-turn)%(turn-game.savedAt)
		game.savesAt, game.watched = c.Turns, false
	}
	switch {
	case turn == c.Turns:
		e.finish(g, lane, stack.NoStack)
		return
	case named && game.watched:
		settle(group, lane, game, c, turn)
		e.collect(g, lane, turn)
		return
	case turn == game.savesAt:
		e.save(group, lane, game, turn, c.Turns)
	}
	game.stopsAt = resume(group, lane, turn, min(game.savesAt, c.Turns))
}

// finish stores an answer with the position that a lane is in, and refills the lane.
func (e *engine[V, B]) finish(g, lane int, answer int64) {
	game := &e.games[g][lane]
	c, out := &e.cases[game.index], &e.out[game.index]
	out.Reset(answer, len(c.Pieces))
	e.unload(&e.groups[g], lane, c, out.Pieces)
	e.refill(g, lane)
}

// settle notes when each piece of a game that is all islands will next stand as it will after the last turn.
func settle[V lanes.AnyVector, B any](group *lanes.Games[V, B], lane int, game *game, c *stack.Case, turn int64) {
	lane &= width[V]() - 1
	returns := &group.Islands.Returns
	for piece := range min(len(c.Pieces), lanes.Pieces) {
		var all uint32
		for part := range returns {
			all = all<<8 | uint32(returns[part][piece][lane])
		}
		firstReturn := turn - 2*int64(bits.Len32(all)-1)
		game.seenAt[piece] = turn + int64(uint64(c.Turns-turn)%uint64(firstReturn-game.savedAt))
	}
	game.unseen = 1<<len(c.Pieces) - 1
}

// collect notes the pieces of a settled game whose turn has come. Once it has them all it stores the result and
// refills the lane, and until then it plays on.
func (e *engine[V, B]) collect(g, lane int, turn int64) {
	lane &= width[V]() - 1
	group, game := &e.groups[g], &e.games[g][lane]
	// Every unseen piece is noted, since a branch on its turn could not be predicted. The last note is the right one.
	unseen, wait := game.unseen, uint64(stack.MaxTurns)
	for left := unseen; left != 0; left &= left - 1 {
		piece := bits.TrailingZeros16(left)
		game.final[piece] = placeOf(group, lane, piece)
		sooner := uint64(game.seenAt[piece] - turn - 1) // wraps round if the piece's turn has come
		unseen &^= uint16(sooner>>63) << piece
		wait = min(wait, sooner)
	}
	game.unseen = unseen
	if unseen != 0 {
		game.stopsAt = resume(group, lane, turn, turn+int64(wait)+1)
		return
	}
	c, out := &e.cases[game.index], &e.out[game.index]
	out.Reset(stack.NoStack, len(c.Pieces))
	e.report(&game.final, c, out.Pieces)
	e.refill(g, lane)
}

// resume starts a stretch from turn toward goal, and returns where it will stop.
func resume[V lanes.AnyVector, B any](group *lanes.Games[V, B], lane int, turn, goal int64) int64 {
	stretch := min(goal-turn, longestStretch)
	group.Left[lane] = byte(stretch)
	group.Stopped[lane], group.WasStopped[lane], group.Ended[lane], group.Repeated[lane] = 0, 0, 0, 0
	return turn + stretch
}

// newPlaces returns the row and the column of each cell.
func newPlaces(pitch int) *[256]stack.Piece {
	places := new([256]stack.Piece)
	for i := range places[lanes.FirstCell:] {
		places[lanes.FirstCell+i] = stack.Piece{Row: uint16(i / pitch), Col: uint16(i % pitch)}
	}
	return places
}

// load spreads a case over one lane of a group's vectors.
func (e *engine[V, B]) load(g *lanes.Games[V, B], lane int, c *stack.Case) {
	lane &= width[V]() - 1
	pitch := byte(e.Pitch)
	strides := [2]byte{1, -pitch}
	pieces := c.Pieces[:min(len(c.Pieces), lanes.Pieces)]
	for i, p := range pieces {
		g.Now.Cell[i][lane] = lanes.FirstCell + byte(p.Row)*pitch + byte(p.Col)
		g.Now.Back[i][lane] = byte(p.Dir) & 1
		g.Stride[i][lane] = strides[p.Dir>>1&1]
		if e.Rule == stack.BottomMoves {
			g.OtherEnd[i][lane], g.Height[i][lane], g.Touching[i][lane] = byte(i+1), 1, 0
		} else {
			g.Now.Level[i][lane] = 0
		}
	}
	for i := len(pieces); i < lanes.Pieces; i++ {
		g.Now.Cell[i][lane], g.Now.Level[i][lane], g.Stride[i][lane] = lanes.Nowhere, 0, 1
	}
	g.Safe[lane] = byte(min(c.Stack-1, lanes.Pieces))
	e.Boards.Put(g, lane, c)
}

func placeOf[V lanes.AnyVector, B any](g *lanes.Games[V, B], lane, piece int) place {
	return place{cell: g.Now.Cell[piece][lane], back: g.Now.Back[piece][lane], level: g.Now.Level[piece][lane]}
}

// unload gathers the position of one lane.
func (e *engine[V, B]) unload(g *lanes.Games[V, B], lane int, c *stack.Case, out []stack.Placed) {
	lane &= width[V]() - 1
	var places [lanes.Pieces]place
	for i := range min(len(out), lanes.Pieces) {
		if e.Rule == stack.AnyMoves {
			places[i] = placeOf(g, lane, i)
			continue
		}
		// Climb from each bottom piece. Of the two that a piece touches, one is where we came from.
		cell := g.Now.Cell[i][lane]
		var below, level byte
		for piece := byte(i + 1); piece != 0 && cell != lanes.Nowhere; level++ {
			places[piece-1] = place{cell: cell, back: g.Now.Back[piece-1][lane], level: level}
			below, piece = piece, g.Touching[piece-1][lane]^below
		}
	}
	e.report(&places, c, out)
}

// report turns the places of a case's pieces into its final position.
func (e *engine[V, B]) report(places *[lanes.Pieces]place, c *stack.Case, out []stack.Placed) {
	pieces := places[:len(out)]
	if e.FromTop {
		var heights [256]byte
		for i := range pieces {
			heights[pieces[i].cell]++
		}
		for i := range pieces {
			pieces[i].level = heights[pieces[i].cell] - 1 - pieces[i].level
		}
	}
	for i, start := range c.Pieces[:len(out)] {
		p, to := &pieces[i], &out[i]
		to.Row, to.Col = e.places[p.cell].Row, e.places[p.cell].Col
		to.Dir, to.Level = start.Dir&^1|stack.Direction(p.back), int32(p.level)
	}
}
