package lockstep

import (
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/simd/lanes"
)

// A lane counts its turns in a byte, so it plays in stretches, and is attended to
// after each. Stretches are whole rounds where they can be, so no lane waits.
const longestStretch = 255 / lanes.RoundTurns * lanes.RoundTurns

// nextSave returns when to replace a position that was saved on the given turn.
// The intervals about triple. Each save is a multiple of 24 or 120 turns before
// the last turn, so after a lap of most common periods nothing is left to play.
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

// A game is what Go knows of a lane, in turns from the start of its case.
type game struct {
	index   int
	stopsAt int64 // the end of the current stretch
	savedAt int64
	savesAt int64
}

// nextStretch starts a stretch on the given turn, and returns its length.
func (g *game) nextStretch(turn, last int64) byte {
	g.stopsAt = min(turn+longestStretch, g.savesAt, last)
	return byte(g.stopsAt - turn)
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
	group, c := &e.groups[g], &e.cases[e.next]
	e.load(group, lane, c)
	e.games[g][lane] = game{index: e.next, savesAt: nextSave(0, c.Turns)}
	group.Left[lane], group.Save[lane] = e.games[g][lane].nextStretch(0, c.Turns), lanes.Yes
	resume(group, lane)
	e.next++
}

// attend deals with a lane that has stopped.
func (e *engine[V, B]) attend(g, lane int) {
	lane &= width[V]() - 1
	group, game := &e.groups[g], &e.games[g][lane]
	c := &e.cases[game.index]
	turn := game.stopsAt - int64(group.Left[lane])
	answer := int64(stack.NoStack)
	switch {
	case group.Ended[lane] != 0:
		answer = turn
	case group.Repeated[lane] != 0:
		// Less than a lap is left after this, so the saved position cannot come again.
		turn = c.Turns - (c.Turns-turn)%(turn-game.savedAt)
		game.savesAt = c.Turns
	case turn == game.savesAt:
		group.Save[lane], game.savedAt, game.savesAt = lanes.Yes, turn, nextSave(turn, c.Turns)
	}
	if answer == stack.NoStack && turn < c.Turns {
		group.Left[lane] = game.nextStretch(turn, c.Turns)
		resume(group, lane)
		return
	}
	out := &e.out[game.index]
	out.Reset(answer, len(c.Pieces))
	e.unload(group, lane, c, out.Pieces)
	e.refill(g, lane)
}

func resume[V lanes.AnyVector, B any](group *lanes.Games[V, B], lane int) {
	group.Stopped[lane], group.WasStopped[lane], group.Ended[lane], group.Repeated[lane] = 0, 0, 0, 0
}
