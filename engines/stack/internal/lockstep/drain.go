package lockstep

import (
	"context"
	"math/bits"

	"github.com/boardbench/boardbench/engines/internal/lanes"
	"github.com/boardbench/boardbench/engines/stack"
)

// RunBulk is Run for a caller that has another engine at hand. It takes any cases, and returns the
// indices of those that it has not finished: the ones that no lane holds, and the last few of a batch,
// which would keep a vector running almost empty. The list is valid until the next call.
func (e *engine[V, B]) RunBulk(ctx context.Context, cases []stack.Case, out []stack.Result) (left []int, err error) {
	e.bulkOnly, e.left = true, e.left[:0]
	err = e.Run(ctx, cases, out)
	e.bulkOnly = false
	return e.left, err
}

// drain is called between rounds once no case is waiting, with the turns played so far. A group costs the same
// however few of its lanes are busy, so it moves the games into fewer groups, and under RunBulk leaves the last few.
func (e *engine[V, B]) drain(played int64) {
	games, groups, emptiest, fewest := 0, 0, 0, width[V]()+1
	for g, busy := range e.busy {
		count := bits.OnesCount64(busy)
		games, groups = games+count, groups+min(count, 1)
		if 0 < count && count < fewest {
			emptiest, fewest = g, count
		}
	}
	switch {
	case games == 0:
	case games <= (groups-1)*width[V]():
		e.vacate(emptiest)
	case e.bulkOnly && games <= width[V]()/2:
		e.leaveIfCheaper(emptiest, games, played)
	}
}

// vacate moves a group's games to the free lanes of the other busy groups, which must have room.
func (e *engine[V, B]) vacate(from int) {
	moving := e.busy[from]
	e.busy[from] = 0
	for to, busy := range e.busy {
		for ; busy != 0 && bits.OnesCount64(e.busy[to]) < width[V]() && moving != 0; moving &= moving - 1 {
			lane, oldLane := bits.TrailingZeros64(^e.busy[to]), bits.TrailingZeros64(moving)
			copyLane(&e.groups[to], lane, &e.groups[from], oldLane)
			e.games[to][lane] = e.games[from][oldLane]
			e.games[to][lane].watched = false
			e.Boards.Put(&e.groups[to], lane, &e.cases[e.games[to][lane].index])
			e.busy[to] |= 1 << lane
		}
	}
}

// copyLane copies a running game between two rounds, all but its board.
func copyLane[V lanes.AnyVector, B any](to *lanes.Games[V, B], lane int, from *lanes.Games[V, B], oldLane int) {
	lane, oldLane = lane&(width[V]()-1), oldLane&(width[V]()-1)
	pieces := func(to, from *[lanes.Pieces]V) {
		for i := range to {
			to[i][lane] = from[i][oldLane]
		}
	}
	pieces(&to.Now.Cell, &from.Now.Cell)
	pieces(&to.Now.Back, &from.Now.Back)
	pieces(&to.Now.Level, &from.Now.Level)
	pieces(&to.Saved.Cell, &from.Saved.Cell)
	pieces(&to.Saved.Back, &from.Saved.Back)
	pieces(&to.Saved.Level, &from.Saved.Level)
	pieces(&to.Stride, &from.Stride)
	pieces(&to.OtherEnd, &from.OtherEnd)
	pieces(&to.Height, &from.Height)
	pieces(&to.Touching, &from.Touching)
	to.Safe[lane], to.Save[lane] = from.Safe[oldLane], from.Save[oldLane]
	resume(to, lane, 0, int64(from.Left[oldLane]))
}

// leaveIfCheaper stops the last group if its games would be over sooner one by one. The first stands for them all.
func (e *engine[V, B]) leaveIfCheaper(g, games int, played int64) {
	lane := bits.TrailingZeros64(e.busy[g])
	first := &e.games[g][lane]
	last, turn := e.cases[first.index].Turns, first.stopsAt-int64(e.groups[g].Left[lane])
	// A game without lanes costs about this many turns of a vector. Most of a long one can be skipped, but it starts
	// again. The longer a batch has run, the less is to gain, and the likelier that these games have nothing to skip.
	hardness := min(played, stack.JudgeTurns)
	cost := min(2+last/8, 40) + turn/4 + hardness*hardness/2000
	if (last-turn)/int64(games) <= cost {
		return
	}
	for ; e.busy[g] != 0; e.busy[g] &= e.busy[g] - 1 {
		e.left = append(e.left, e.games[g][bits.TrailingZeros64(e.busy[g])].index)
	}
}
