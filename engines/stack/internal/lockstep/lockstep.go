// Package lockstep feeds the vector kernels of the stacking games. Between rounds
// of a few turns, a lane whose game is over takes the next case, and one that has
// repeated a position, whole or island by island, skips to the last lap. The last
// games of a batch are moved into as few vectors as hold them.
package lockstep

import (
	"context"
	"fmt"
	"math/bits"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/internal/lanes"
	"github.com/boardbench/boardbench/engines/stack"
)

// A Machine is the assembly for one game on one kind of processor, with its way of keeping boards.
type Machine[V lanes.AnyVector, B any] struct {
	Rule    stack.Rule
	MaxSize int
	// Groups is how many vectors of games it plays at once, at most lanes.Groups.
	Groups int
	// Round plays lanes.RoundTurns turns in each of count groups.
	Round func(groups **lanes.Games[V, B], count int)
	// FromTop says that it counts levels from the top of a stack.
	FromTop bool
	// Pitch is what a step down adds to a cell's number.
	Pitch  int
	Boards Boards[V, B]
	// Islands is nil unless Round notes what they need.
	Islands *IslandKernels[V, B]
	// Missing is why the assembly cannot run here, if it cannot.
	Missing error
}

// Boards is a way of keeping boards in lanes.
type Boards[V lanes.AnyVector, B any] interface {
	// Put gives a lane the board of c. The lane's pieces are in place.
	Put(group *lanes.Games[V, B], lane int, c *stack.Case)
}

// New returns an engine on the given machine.
func New[V lanes.AnyVector, B any](m Machine[V, B]) engines.Engine[stack.Case, stack.Result] {
	const tooLarge = "a lane holds a board of at most %d by %[1]d with at most %d pieces"
	return &engine[V, B]{Machine: m, errTooLarge: fmt.Errorf(tooLarge, m.MaxSize, lanes.Pieces)}
}

// checkEvery is how many rounds pass between looks at the context.
const checkEvery = 64

type engine[V lanes.AnyVector, B any] struct {
	Machine[V, B]
	errTooLarge error

	// These are made on first use, since auto may never need them.
	groups []lanes.Games[V, B]
	games  [][lanes.WideWidth]game
	places *[256]stack.Piece // the row and column of each cell

	busy   [lanes.Groups]uint64             // a bit for each lane
	active [lanes.Groups]*lanes.Games[V, B] // for the kernel; on the stack, it would escape

	windowTurn int64 // how many turns of the window have been played; all lanes share it

	cases []stack.Case
	out   []stack.Result
	next  int // the first case that no lane has taken

	bulkOnly bool  // during RunBulk
	left     []int // the cases that it has left
}

// width returns the number of lanes in a group.
func width[V lanes.AnyVector]() int {
	var v V
	return len(v)
}

func (e *engine[V, B]) Accept(c *stack.Case) error {
	if c.Size > e.MaxSize || len(c.Pieces) > lanes.Pieces {
		return e.errTooLarge
	}
	return nil
}

func (e *engine[V, B]) allocate() {
	e.groups = make([]lanes.Games[V, B], e.Groups)
	e.games = make([][lanes.WideWidth]game, e.Groups)
	e.places = newPlaces(e.Pitch)
}

func (e *engine[V, B]) Run(ctx context.Context, cases []stack.Case, out []stack.Result) error {
	if e.Missing != nil {
		return e.Missing
	}
	if e.groups == nil {
		e.allocate()
	}
	e.cases, e.out, e.next, e.windowTurn = cases, out, 0, 0
	defer func() { e.cases, e.out = nil, nil }()

	for g := range e.groups {
		for lane := range width[V]() {
			e.groups[g].Stopped[lane], e.groups[g].WasStopped[lane] = lanes.Yes, lanes.Yes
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
			e.drain(int64(round) * lanes.RoundTurns)
		}
		if !e.playRound() {
			return nil
		}
		for g := range e.groups {
			settled := e.findIslands(g)
			for due := (e.groups[g].StoppedBits | settled) & e.busy[g]; due != 0; due &= due - 1 {
				lane := bits.TrailingZeros64(due)
				e.attend(g, lane, settled>>lane&1 != 0)
			}
		}
	}
}

// playRound plays the groups that have a busy lane, and reports whether any had.
func (e *engine[V, B]) playRound() bool {
	count := 0
	for g := range e.groups {
		if e.busy[g] != 0 {
			e.watchIslands(&e.groups[g])
			e.active[count] = &e.groups[g]
			count++
		}
	}
	if count > 0 {
		e.Round(&e.active[0], count)
	}
	e.windowTurn = (e.windowTurn + lanes.RoundTurns) % lanes.WindowTurns
	return count > 0
}
