// Package lockstep feeds the vector kernels of the stacking games. Between rounds
// of a few turns, a lane whose game is over takes the next case, and one that has
// repeated a position, whole or island by island, skips to the last lap. The last
// games of a batch are moved into as few vectors as hold them.
package lockstep

import (
	"context"
	"fmt"
	"math/bits"
	"unsafe"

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
	// FromTop says that the machine counts levels from the top of a stack.
	FromTop bool
	// Pitch is what a step down adds to a cell's number.
	Pitch  int
	Boards Boards[V, B]
	// Islands is nil unless Round notes what they need.
	Islands *IslandKernels[V, B]
	// Missing is why the assembly cannot run here, if it cannot.
	Missing error
}

// IslandKernels are the assembly that runs between windows. lanes.Islands has the idea.
type IslandKernels[V lanes.AnyVector, B any] struct {
	// RestartBoxes shrinks the boxes to the pieces' cells, in the lanes that are about to be saved.
	RestartBoxes func(*lanes.Games[V, B])
	// Find returns a bit for each lane in which every group of pieces has a return.
	Find func(*lanes.Games[V, B]) uint64
}

// Boards is a way of keeping boards in lanes.
type Boards[V lanes.AnyVector, B any] interface {
	// Put gives a lane the board of c. The lane's pieces are in place.
	Put(group *lanes.Games[V, B], lane int, c *stack.Case)
}

// New returns an engine on the given machine.
func New[V lanes.AnyVector, B any](m Machine[V, B]) engines.Engine[stack.Case, stack.Result] {
	return &engine[V, B]{Machine: m}
}

// A tooLargeError is the size of the largest board that a machine holds.
type tooLargeError uint8

func (size tooLargeError) Error() string {
	return fmt.Sprintf("a lane holds a board of at most %d by %[1]d with at most %d pieces", uint8(size), lanes.Pieces)
}

// checkEvery is how many rounds pass between looks at the context.
const checkEvery = 64

type engine[V lanes.AnyVector, B any] struct {
	Machine[V, B]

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
		return tooLargeError(e.MaxSize)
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
// however few of its lanes are busy, so drain moves the games into fewer groups, and under RunBulk leaves the last few.
func (e *engine[V, B]) drain(played int64) {
	games, groups, emptiest, fewest := 0, 0, 0, width[V]()+1
	for g, busy := range e.busy {
		count := bits.OnesCount64(busy)
		games, groups = games+count, groups+min(count, 1)
		if 0 < count && count < fewest {
			emptiest, fewest = g, count
		}
	}
	if games == 0 {
		return
	}
	switch {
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

// What a game costs without lanes, in turns of a vector. They are estimates, checked by timing auto against
// islands and avx2 on the published workloads. No result depends on them.
const (
	// A game costs aloneSetUp, and one more for every aloneTurnsEach turns of its limit, up to aloneUsual.
	// Most of a longer game is skipped.
	aloneSetUp, aloneTurnsEach, aloneUsual = 2, 8, 40
	// The game starts again, which costs one for every replayTurnsEach turns that its lane has played.
	replayTurnsEach = 4
	// The longer a batch has run, the likelier that its last games have nothing to skip. That adds the square of
	// the turns played, divided by hardnessScale: 500 for a batch that has run for the judge's 1,000 turns.
	hardnessScale = 2000
)

// leaveIfCheaper stops the last group if its games would be over sooner one by one. The first stands for them all.
func (e *engine[V, B]) leaveIfCheaper(g, games int, played int64) {
	lane := bits.TrailingZeros64(e.busy[g])
	first := &e.games[g][lane]
	last, turn := e.cases[first.index].Turns, first.stopsAt-int64(e.groups[g].Left[lane])
	hardness := min(played, stack.JudgeTurns)
	alone := min(aloneSetUp+last/aloneTurnsEach, aloneUsual) + turn/replayTurnsEach + hardness*hardness/hardnessScale
	if (last-turn)/int64(games) <= alone {
		return
	}
	for ; e.busy[g] != 0; e.busy[g] &= e.busy[g] - 1 {
		e.left = append(e.left, e.games[g][bits.TrailingZeros64(e.busy[g])].index)
	}
}

// SurveyKernels are the assembly of a machine whose boards are lanes.SurveyedBoards.
type SurveyKernels struct {
	Round   func(groups **lanes.Group, count int)
	FromTop bool
	Islands *IslandKernels[lanes.Vector, lanes.SurveyedBoards]
	// Survey writes the surroundings of each cell to board, in whole pairs of rows. It
	// reads a row before cells, and two rows and a vector after them.
	Survey func(board *byte, cells *stack.Colour, edges *lanes.Edges, size int)
}

// Machine returns a machine for one engine.
func (k SurveyKernels) Machine(rule stack.Rule, missing error) Machine[lanes.Vector, lanes.SurveyedBoards] {
	return Machine[lanes.Vector, lanes.SurveyedBoards]{
		Rule: rule, MaxSize: lanes.MaxSize, Pitch: lanes.Pitch, Groups: lanes.Groups, Missing: missing,
		Round: k.Round, FromTop: k.FromTop, Islands: k.Islands,
		Boards: &surveyor{SurveyKernels: k, scratch: new(lanes.Survey)},
	}
}

type surveyor struct {
	SurveyKernels
	scratch *lanes.Survey
	edges   [lanes.MaxSize + 1]*lanes.Edges // for each size, once it has come
}

func (s *surveyor) Put(g *lanes.Group, lane int, c *stack.Case) {
	if s.edges[c.Size] == nil {
		s.edges[c.Size] = newEdges(c.Size)
	}
	copy(s.scratch.Cells[:], c.Cells)
	board := &g.Boards[lane]
	board[lanes.Nowhere] = lanes.Idle<<4 | lanes.Idle
	s.Survey(&board[lanes.FirstCell], &s.scratch.Cells[0], s.edges[c.Size], c.Size)
	g.Around[lane] = board[g.Now.Cell[0][lane]]
}

func newEdges(size int) *lanes.Edges {
	edges := new(lanes.Edges)
	for cell := range size * size {
		for d := range stack.Down + 1 {
			rows, cols := d.Step()
			row, col := cell/size+rows, cell%size+cols
			if min(row, col) < 0 || max(row, col) >= size {
				edges[d][cell/size*lanes.Pitch+cell%size] = stack.Blue
			}
		}
	}
	return edges
}
