package lockstep

import (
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
	// watched says that it was saved at the start of a window, and has played every turn since.
	watched bool

	// Once it is all islands, it is played on only until each piece has been where the last turn will leave it.
	unseen pieceSet
	seenAt [lanes.Pieces]int64
}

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
	c, out := &e.cases[game.index], &e.out[game.index]
	turn := game.stopsAt - int64(group.Left[lane])
	answer := int64(stack.NoStack)
	switch {
	case game.unseen != 0:
	case group.Ended[lane] != 0:
		answer = turn
	case group.Repeated[lane] != 0:
		// Less than a lap is left after this, so the saved position cannot come again.
		turn = c.Turns - (c.Turns-turn)%(turn-game.savedAt)
		game.savesAt, game.watched = c.Turns, false
	case turn == c.Turns:
	case named && game.watched:
		e.settle(group, lane, game, turn)
	case turn == game.savesAt:
		e.save(group, lane, game, turn, c.Turns)
	}

	switch {
	case game.unseen != 0:
		if e.collect(group, lane, game, turn) {
			e.refill(g, lane)
		}
	case answer == stack.NoStack && turn < c.Turns:
		game.stopsAt = resume(group, lane, turn, min(game.savesAt, c.Turns))
	default:
		out.Reset(answer, len(c.Pieces))
		e.unload(group, lane, c, piecesOf(c), out.Pieces)
		e.refill(g, lane)
	}
}

// resume starts a stretch from turn toward goal, and returns where it will stop.
func resume[V lanes.AnyVector, B any](group *lanes.Games[V, B], lane int, turn, goal int64) int64 {
	stretch := min(goal-turn, longestStretch)
	group.Left[lane] = byte(stretch)
	group.Stopped[lane], group.WasStopped[lane], group.Ended[lane], group.Repeated[lane] = 0, 0, 0, 0
	return turn + stretch
}
