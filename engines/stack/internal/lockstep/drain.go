package lockstep

import (
	"context"
	"math/bits"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/simd/lanes"
)

// RunBulk is Run for a caller that has another engine at hand. It takes any cases, and returns the
// indices of those that it has not finished: the ones that no lane holds, and the last few of a batch,
// which would keep a vector running almost empty. The list is valid until the next call.
func (e *engine) RunBulk(ctx context.Context, cases []stack.Case, out []stack.Result) (left []int, err error) {
	e.bulkOnly, e.left = true, e.left[:0]
	err = e.Run(ctx, cases, out)
	e.bulkOnly = false
	return e.left, err
}

// drain is called between rounds once no case is waiting. A group costs the same however few of its
// lanes are busy, so it moves the games into fewer groups, and under RunBulk leaves the last few.
func (e *engine) drain() {
	m := e.memory
	games, groups, emptiest, fewest := 0, 0, 0, lanes.Width+1
	for g, busy := range m.busy {
		count := bits.OnesCount32(busy)
		games, groups = games+count, groups+min(count, 1)
		if 0 < count && count < fewest {
			emptiest, fewest = g, count
		}
	}
	switch {
	case games == 0:
	case games <= (groups-1)*lanes.Width:
		m.vacate(emptiest)
	case e.bulkOnly && games <= lanes.Width/2:
		e.leaveIfCheaper(emptiest, games)
	}
}

// vacate moves a group's games to the free lanes of the other busy groups, which must have room.
func (m *memory) vacate(from int) {
	moving := m.busy[from]
	m.busy[from] = 0
	for to, busy := range m.busy {
		for free := ^busy; busy != 0 && free != 0 && moving != 0; free, moving = free&(free-1), moving&(moving-1) {
			lane, oldLane := bits.TrailingZeros32(free), bits.TrailingZeros32(moving)
			copyLane(&m.groups[to], lane, &m.groups[from], oldLane)
			m.games[to][lane] = m.games[from][oldLane]
			m.busy[to] |= 1 << lane
		}
	}
}

// copyLane copies a running game between two rounds.
func copyLane(to *lanes.Group, lane int, from *lanes.Group, oldLane int) {
	lane, oldLane = lane&(lanes.Width-1), oldLane&(lanes.Width-1)
	pieces := func(to, from *[lanes.Pieces]lanes.Vector) {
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
	to.Safe[lane], to.Left[lane], to.Save[lane] = from.Safe[oldLane], from.Left[oldLane], from.Save[oldLane]
	to.Stopped[lane], to.WasStopped[lane], to.Ended[lane], to.Repeated[lane] = 0, 0, 0, 0
	to.Boards[lane] = from.Boards[oldLane]
	to.Around[lane] = to.Boards[lane][to.Now.Cell[0][lane]]
}

// leaveIfCheaper stops the last group if its games would be over sooner one by one. The first stands for them all.
func (e *engine) leaveIfCheaper(g, games int) {
	m := e.memory
	lane := bits.TrailingZeros32(m.busy[g])
	first := &m.games[g][lane]
	last, turn := e.cases[first.index].Turns, first.stopsAt-int64(m.groups[g].Left[lane])
	// A game without lanes costs about this many turns of a vector. Most of a long one can be skipped,
	// but it starts again, and one that has not repeated by now is likely to be hard.
	cost := min(2+last/8, 40) + turn/4
	if (last-turn)/int64(games) <= cost {
		return
	}
	for ; m.busy[g] != 0; m.busy[g] &= m.busy[g] - 1 {
		e.left = append(e.left, m.games[g][bits.TrailingZeros32(m.busy[g])].index)
	}
}
