package enginetest

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/king/grid"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/engines/stack/linked"
)

// A wrapped engine is a sound one with a fault laid over its Run or its Accept.
type wrapped[C, R any] struct {
	engines.Engine[C, R]
	run    func(e *wrapped[C, R], ctx context.Context, cases []C, out []R) error
	accept func(*C) error
	spoilt bool
}

func (e *wrapped[C, R]) Accept(c *C) error {
	if e.accept == nil {
		return nil
	}
	return e.accept(c)
}

func (e *wrapped[C, R]) Run(ctx context.Context, cases []C, out []R) error {
	if e.run == nil {
		return e.Engine.Run(ctx, cases, out)
	}
	return e.run(e, ctx, cases, out)
}

func (e wrapped[C, R]) over(sound engines.Spec[C, R]) engines.Spec[C, R] {
	return engines.Spec[C, R]{Name: "broken", New: func() engines.Engine[C, R] {
		instance := e
		instance.Engine = sound.New()
		return &instance
	}}
}

type (
	stacker = wrapped[stack.Case, stack.Result]
	walker  = wrapped[king.Case, king.Result]

	boards    = []stack.Case
	positions = []stack.Result
)

// misreading plays a changed copy of each case.
func misreading[C, R any](change func(*C)) wrapped[C, R] {
	return wrapped[C, R]{run: func(e *wrapped[C, R], ctx context.Context, cases []C, out []R) error {
		cases = slices.Clone(cases)
		for i := range cases {
			change(&cases[i])
		}
		return e.Engine.Run(ctx, cases, out)
	}}
}

func misreadingStacks(change func(*stack.Case)) stacker {
	return misreading[stack.Case, stack.Result](change)
}

// afterwards tampers with each case or result of a finished run.
func afterwards(tamper func(index int, c *stack.Case, r *stack.Result)) stacker {
	return stacker{run: func(e *stacker, ctx context.Context, cases boards, out positions) error {
		err := e.Engine.Run(ctx, cases, out)
		for i := 0; err == nil && i < len(cases); i++ {
			tamper(i, &cases[i], &out[i])
		}
		return err
	}}
}

func when(condition bool, do func()) {
	if condition {
		do()
	}
}

func TestWrongResultsAreCaught(t *testing.T) {
	for name, engine := range map[string]stacker{
		"misses turn 1000": afterwards(func(_ int, _ *stack.Case, r *stack.Result) {
			when(r.Turn == 1000, func() { r.Turn = stack.NoStack })
		}),
		"plays turn 1001":  misreadingStacks(func(c *stack.Case) { when(c.Turns == 1000, func() { c.Turns++ }) }),
		"height in a byte": misreadingStacks(func(c *stack.Case) { c.Stack = max(2, c.Stack&0xff) }),
		"turns in 32 bits": misreadingStacks(func(c *stack.Case) { c.Turns = int64(uint32(c.Turns)) }),
		"levels in a byte": afterwards(func(_ int, _ *stack.Case, r *stack.Result) { r.Pieces[0].Level &= 0x7f }),
		"the 33rd lane": afterwards(func(i int, _ *stack.Case, r *stack.Result) {
			when(i == 32, func() { r.Turn++ })
		}),
		"batches above 256": afterwards(func(i int, _ *stack.Case, r *stack.Result) {
			when(i > 256, func() { r.Turn++ })
		}),
		"one limit a batch": {run: func(e *stacker, ctx context.Context, cases boards, out positions) error {
			cases = slices.Clone(cases)
			for i := range cases {
				cases[i].Turns = min(cases[0].Turns, cases[i].Turns)
			}
			return e.Engine.Run(ctx, cases, out)
		}},
		"trusts out to be zero": {run: func(e *stacker, ctx context.Context, cases boards, out positions) error {
			before := slices.Clone(out)
			err := e.Engine.Run(ctx, cases, out)
			for i := range out {
				out[i].Turn += before[i].Turn
			}
			return err
		}},
	} {
		t.Run(name, func(t *testing.T) {
			err := NewGame(engine.over(linked.Spec(stack.BottomMoves)))
			require.ErrorContains(t, err, "batches: wrong result")
			assert.Regexp(t, `\ncase:\n\d+ \d+.*\n[012]`, err.Error())
		})
	}
}

func TestBrokenContractsAreCaught(t *testing.T) {
	var garbage atomic.Pointer[int64]
	for want, engine := range map[string]stacker{
		"declined a case that the judge could set: too large\ncase:\n12 ": {accept: func(c *stack.Case) (err error) {
			when(c.Size == 12, func() { err = errors.New("too large") })
			return err
		}},
		"changed by Accept": {accept: func(c *stack.Case) error { c.Turns--; return nil }},
		"changed by Run":    afterwards(func(_ int, c *stack.Case, _ *stack.Result) { c.Pieces[0].Dir ^= 1 }),
		"panic: in Accept":  {accept: func(*stack.Case) error { panic("in Accept") }},
		"\ncase:\n5 ": afterwards(func(_ int, c *stack.Case, _ *stack.Result) {
			when(c.Size == 5, func() { panic("five") })
		}),
		"allocations": afterwards(func(int, *stack.Case, *stack.Result) { garbage.Store(new(int64)) }),
		"0 cases failed: panic": {run: func(e *stacker, ctx context.Context, cases boards, out positions) error {
			_ = cases[0]
			return e.Engine.Run(ctx, cases, out)
		}},
		"already done": {run: func(e *stacker, _ context.Context, cases boards, out positions) error {
			return e.Engine.Run(context.Background(), cases, out)
		}},
		"a cancelled run returned nil": {run: func(e *stacker, ctx context.Context, cases boards, out positions) error {
			err := ctx.Err()
			when(err == nil, func() { _ = e.Engine.Run(ctx, cases, out) })
			return err
		}},
		"after a cancelled run": {run: func(e *stacker, ctx context.Context, cases boards, out positions) error {
			err := e.Engine.Run(ctx, cases, out)
			when(e.spoilt, func() { out[0].Turn++ })
			e.spoilt = err != nil
			return err
		}},
	} {
		t.Run(want, func(t *testing.T) {
			assert.ErrorContains(t, NewGame(engine.over(linked.Spec(stack.BottomMoves))), want)
		})
	}
}

func TestBrokenKingEnginesAreCaught(t *testing.T) {
	for want, engine := range map[string]walker{
		"wrong result": misreading[king.Case, king.Result](func(c *king.Case) {
			c.Moves = c.Moves[:uint16(len(c.Moves))]
		}),
		"2^26 moves": {run: func(e *walker, ctx context.Context, cases []king.Case, out []king.Result) error {
			for i := range cases {
				err := errors.Join(ctx.Err(), e.Engine.Run(context.Background(), cases[i:i+1], out[i:i+1]))
				if err != nil {
					return err
				}
			}
			return nil
		}},
	} {
		t.Run(want, func(t *testing.T) { assert.ErrorContains(t, King(engine.over(grid.Spec())), want) })
	}
}

func TestBrokenSpecsAreCaught(t *testing.T) {
	spec := grid.Spec()
	shared := spec.New()
	spec.New = func() engines.Engine[king.Case, king.Result] { return shared }
	assert.ErrorContains(t, King(spec), "one instance twice")
	spec.New = func() engines.Engine[king.Case, king.Result] { return nil }
	assert.ErrorContains(t, King(spec), "returned nil")
	spec.Available = func() error { return errors.New("needs AVX2") }
	assert.ErrorContains(t, King(spec), "not available: needs AVX2")
	spec.New = nil
	assert.ErrorIs(t, King(spec), errIncompleteSpec)
}

func TestAnEngineMayDeclareThatItAllocates(t *testing.T) {
	spec := misreading[king.Case, king.Result](func(*king.Case) {}).over(grid.Spec()) // it copies each batch
	assert.ErrorContains(t, King(spec), "set Allocates in its Spec")
	spec.Allocates = true
	assert.NoError(t, King(spec))
}

func TestTheOtherRuleIsCaught(t *testing.T) {
	assert.ErrorContains(t, NewGame2(linked.Spec(stack.BottomMoves)), "it fails alone too")
}

func TestAHangIsCaught(t *testing.T) {
	engine := walker{run: func(*walker, context.Context, []king.Case, []king.Result) error {
		<-t.Context().Done()
		return nil
	}}
	assert.ErrorContains(t, kingSuite().check(engine.over(grid.Spec()), 200*time.Millisecond), "no return within")
}

func TestAnEngineMayDeclineAllButTheJudgesCasesAndWatchDone(t *testing.T) {
	engine := walker{
		accept: (*king.Case).WithinJudgeLimits,
		run: func(e *walker, ctx context.Context, cases []king.Case, out []king.Result) error {
			done := ctx.Done()
			for i := range cases {
				select {
				case <-done:
					return ctx.Err()
				default:
				}
				if err := e.Engine.Run(context.Background(), cases[i:i+1], out[i:i+1]); err != nil {
					return err
				}
			}
			return nil
		},
	}
	assert.NoError(t, King(engine.over(grid.Spec())))
}

func TestTheCasesAreValidAndOfEveryKind(t *testing.T) {
	for _, s := range []*stackingSuite{newGameSuite(), newGame2Suite()} {
		judged, tallest := map[int64]int{}, int32(0)
		for _, sample := range s.samples {
			require.NoError(t, sample.input.Validate())
			if sample.input.WithinJudgeLimits() == nil || sample.input.Turns == 1001 {
				judged[sample.want.Turn]++
			}
			for _, p := range sample.want.Pieces {
				tallest = max(tallest, p.Level+1)
			}
		}
		for _, answer := range []int64{1, 2, 999, 1000, 1001, stack.NoStack} {
			assert.Positive(t, judged[answer], "games with the answer %d", answer)
		}
		assert.Greater(t, tallest, int32(256))
		for _, long := range s.longRuns() {
			require.NoError(t, long.input.Validate())
		}
	}
	for _, sample := range kingSuite().samples {
		require.NoError(t, sample.input.Validate())
	}
}
