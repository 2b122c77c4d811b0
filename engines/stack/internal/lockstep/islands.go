package lockstep

import (
	"math/bits"
	"unsafe"

	"github.com/boardbench/boardbench/engines/internal/lanes"
	"github.com/boardbench/boardbench/engines/stack"
)

// IslandKernels are the assembly that runs between windows. lanes.Islands has the idea.
type IslandKernels[V lanes.AnyVector, B any] struct {
	// RestartBoxes does so in the lanes that are about to be saved.
	RestartBoxes func(*lanes.Games[V, B])
	// Find returns a bit for each lane in which every group of pieces has a return.
	Find func(*lanes.Games[V, B]) uint64
}

// A pieceSet has a bit for each piece.
type pieceSet uint16

func piecesOf(c *stack.Case) pieceSet { return 1<<len(c.Pieces) - 1 }

func (s pieceSet) all(yield func(int) bool) {
	for s != 0 && yield(bits.TrailingZeros16(uint16(s))) {
		s &= s - 1
	}
}

// nextSaveForIslands is nextSave, but at the start of a window. The intervals about double.
func (e *engine[V, B]) nextSaveForIslands(turn int64) int64 {
	windows := (e.windowTurn+turn)/lanes.WindowTurns + 1
	return turn + windows*lanes.WindowTurns - e.windowTurn
}

// watchIslands prepares a group for a round.
func (e *engine[V, B]) watchIslands(group *lanes.Games[V, B]) {
	group.Islands.NextReturns = uint64(e.windowTurn/lanes.ByteTurns) * uint64(unsafe.Sizeof(group.Islands.Returns[0]))
	if e.Islands != nil && e.windowTurn == 0 {
		e.Islands.RestartBoxes(group)
	}
}

// findIslands names, after the last round of a window, the lanes that are all islands if they have been watched.
func (e *engine[V, B]) findIslands(g int) uint64 {
	if e.Islands == nil || e.windowTurn != 0 || e.busy[g] == 0 {
		return 0
	}
	return e.Islands.Find(&e.groups[g])
}

// settle notes when each piece of a game that is all islands will next stand as it will after the last turn.
func (e *engine[V, B]) settle(group *lanes.Games[V, B], lane int, game *game, turn int64) {
	c := &e.cases[game.index]
	for piece := range c.Pieces {
		var returns uint32
		for plane := range group.Islands.Returns {
			returns = returns<<8 | uint32(group.Islands.Returns[plane][piece][lane])
		}
		firstReturn := turn - 2*int64(bits.Len32(returns)-1)
		game.seenAt[piece] = turn + (c.Turns-turn)%(firstReturn-game.savedAt)
	}
	game.unseen = piecesOf(c)
	e.out[game.index].Reset(stack.NoStack, len(c.Pieces))
}

// collect takes the pieces of a settled game whose turn has come. It reports whether it
// has them all, and otherwise plays on.
func (e *engine[V, B]) collect(group *lanes.Games[V, B], lane int, game *game, turn int64) (done bool) {
	c := &e.cases[game.index]
	due, next := pieceSet(0), c.Turns
	for piece := range game.unseen.all {
		if game.seenAt[piece] == turn {
			due |= 1 << piece
		} else {
			next = min(next, game.seenAt[piece])
		}
	}
	if due != 0 {
		e.unload(group, lane, c, due, e.out[game.index].Pieces)
	}
	game.unseen &^= due
	if game.unseen != 0 {
		game.stopsAt = resume(group, lane, turn, next)
	}
	return game.unseen == 0
}
