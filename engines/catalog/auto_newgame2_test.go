package catalog

import (
	"context"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/engines/stack/queue"
)

// A tallied engine adds the cases that it plays to a tally, under its name.
type tallied struct {
	stackEngine
	name  string
	tally map[string]int
}

func (e *tallied) Run(ctx context.Context, cases []stack.Case, out []stack.Result) error {
	e.tally[e.name] += len(cases)
	return e.stackEngine.Run(ctx, cases, out)
}

// pacers returns a game whose pieces pace rows of different lengths, and so neither meet nor soon repeat.
func pacers(size, pieces int, turns int64) stack.Case {
	c := stack.Case{Size: size, Cells: make([]stack.Colour, size*size), Stack: stack.JudgeStack, Turns: turns}
	for row := range pieces {
		c.Cells[row*size+size-1-row] = stack.Blue
		c.Pieces = append(c.Pieces, stack.Piece{Row: uint16(row)})
	}
	return c
}

func TestNewGame2AutoRoutes(t *testing.T) {
	long, brief := pacers(12, 10, stack.JudgeTurns), pacers(12, 4, 10)
	wide, crowded := pacers(20, 10, stack.JudgeTurns), pacers(14, 12, stack.JudgeTurns)
	sudden := long.Clone()
	sudden.Stack, sudden.Pieces[1] = 2, stack.Piece{Col: 1}
	// One piece runs across the others' rows, and keeps disturbing them.
	restless := pacers(12, 10, stack.JudgeTurns)
	restless.Stack, restless.Pieces[0].Dir = stack.MaxStack, stack.Down
	times := func(n int, cases ...stack.Case) []stack.Case { return slices.Repeat(cases, n) }

	type tally = map[string]int
	for name, test := range map[string]struct {
		cases              []stack.Case
		withLanes, without tally // the cases that each other engine plays
	}{
		"one long":       {times(1, long), tally{"islands": 1}, tally{"islands": 1}},
		"one brief":      {times(1, brief), tally{"linked": 1}, tally{"linked": 1}},
		"brief of ten":   {times(1, pacers(12, 10, 10)), tally{"islands": 1}, tally{"islands": 1}},
		"brief and wide": {times(1, pacers(20, 10, 10)), tally{"linked": 1}, tally{"linked": 1}},
		"one wide":       {times(1, wide), tally{"cycle": 1}, tally{"cycle": 1}},
		"one of many":    {times(1, pacers(200, 150, 10)), tally{"cycle": 1}, tally{"cycle": 1}},
		"a few long":     {times(8, long), tally{"islands": 8}, tally{"islands": 8}},
		"a vector long":  {times(32, long), tally{}, tally{"islands": 32}},
		"many brief":     {times(64, brief), tally{}, tally{"linked": 64}},
		"a straggler":    {append(times(1, long), times(63, sudden)...), tally{"islands": 1}, tally{"islands": 64}},
		"a hard tail":    {times(192+8, restless), tally{}, tally{"islands": 192 + 8}},
		"mixed sizes": {
			times(32, long, wide, crowded), tally{"islands": 32, "cycle": 32}, tally{"islands": 64, "cycle": 32},
		},
	} {
		t.Run(name, func(t *testing.T) {
			want := make([]stack.Result, len(test.cases))
			require.NoError(t, queue.Spec(stack.AnyMoves).New().Run(t.Context(), test.cases, want))
			auto, played := newGame2AutoSpec().New().(*newGame2Auto), tally{}
			auto.linked = &tallied{auto.linked, "linked", played}
			auto.islands = &tallied{auto.islands, "islands", played}
			auto.cycle = &tallied{auto.cycle, "cycle", played}
			check := func(wantPlayed tally) {
				clear(played)
				got := make([]stack.Result, len(test.cases))
				require.NoError(t, auto.Run(t.Context(), test.cases, got))
				assert.Equal(t, want, got)
				assert.Equal(t, wantPlayed, played)
			}
			if auto.wideLanes != nil {
				check(test.withLanes)
			}
			auto.wideLanes = nil
			if auto.lanes != nil {
				check(test.withLanes)
			}
			auto.lanes = nil
			check(test.without)
		})
	}
}

func TestNewGame2AutoTakesWideLanesUnlessOthersHoldMore(t *testing.T) {
	auto := newGame2AutoSpec().New().(*newGame2Auto)
	if auto.wideLanes == nil {
		t.Skip("this CPU has no AVX-512")
	}
	small, middling, large := pacers(12, 10, 10), pacers(13, 10, 10), pacers(16, 10, 10)
	assert.Same(t, auto.wideLanes, auto.lanesFor([]stack.Case{small, large}))
	assert.Same(t, auto.lanes, auto.lanesFor([]stack.Case{small, middling}))
}
