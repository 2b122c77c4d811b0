// Package lockstep feeds the vector kernels of the stacking games. Between rounds
// of a few turns, a lane whose game is over takes the next case, and one that has
// repeated a position skips to the last lap. The last games of a batch are moved
// into as few vectors as hold them.
package lockstep

import (
	"context"
	"fmt"
	"math/bits"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/simd/lanes"
)

// Kernels are the assembly for one game on one kind of processor.
type Kernels struct {
	Rule stack.Rule
	// Round plays lanes.RoundTurns turns in each of count groups.
	Round func(groups **lanes.Group, count int)
	// Survey writes the surroundings of each cell to board, in whole vectors. It
	// reads a row before cells, and a row and a vector after them.
	Survey func(board *byte, cells *stack.Colour, edges *lanes.Edges, size int)
	// Missing is why the kernels cannot run here, if they cannot.
	Missing error
}

// New returns an engine on the given kernels.
func New(k Kernels) engines.Engine[stack.Case, stack.Result] { return &engine{kernels: k} }

// checkEvery is how many rounds pass between looks at the context.
const checkEvery = 64

var errTooLarge = fmt.Errorf("a lane holds a board of at most %d by %[1]d with at most %d pieces",
	lanes.MaxSize, lanes.Pieces)

type engine struct {
	kernels Kernels
	memory  *memory // made on first use, since auto may never need it

	cases []stack.Case
	out   []stack.Result
	next  int // the first case that no lane has taken

	bulkOnly bool  // during RunBulk
	left     []int // the cases that it has left
}

type memory struct {
	groups [lanes.Groups]lanes.Group
	survey lanes.Survey
	games  [lanes.Groups][lanes.Width]game
	busy   [lanes.Groups]uint32       // a bit for each lane
	active [lanes.Groups]*lanes.Group // for the kernel; on the stack, it would escape
	shapes [lanes.MaxSize + 1]shape
}

func (*engine) Accept(c *stack.Case) error {
	if c.Size > lanes.MaxSize || len(c.Pieces) > lanes.Pieces {
		return errTooLarge
	}
	return nil
}

func (e *engine) Run(ctx context.Context, cases []stack.Case, out []stack.Result) error {
	if e.kernels.Missing != nil {
		return e.kernels.Missing
	}
	if e.memory == nil {
		e.memory = newMemory()
	}
	e.cases, e.out, e.next = cases, out, 0
	defer func() { e.cases, e.out = nil, nil }()

	m := e.memory
	for g := range m.groups {
		for lane := range lanes.Width {
			m.groups[g].Stopped[lane], m.groups[g].WasStopped[lane] = lanes.Yes, lanes.Yes
			e.refill(g, lane)
		}
	}
	for round := 0; ; round++ {
		if round%checkEvery == 0 {
			if err := ctx.Err(); err != nil {
				return err
			}
		}
		if e.next == len(cases) {
			e.drain()
		}
		if !e.playRound() {
			return nil
		}
		for g := range m.groups {
			for due := m.groups[g].StoppedBits & m.busy[g]; due != 0; due &= due - 1 {
				e.attend(g, bits.TrailingZeros32(due))
			}
		}
	}
}

// playRound plays the groups that have a busy lane, and reports whether any had.
func (e *engine) playRound() bool {
	active, count := &e.memory.active, 0
	for g, busy := range e.memory.busy {
		if busy != 0 {
			active[count] = &e.memory.groups[g]
			count++
		}
	}
	if count > 0 {
		e.kernels.Round(&active[0], count)
	}
	return count > 0
}
