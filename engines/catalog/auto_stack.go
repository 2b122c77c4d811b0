package catalog

import (
	"context"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/engines/stack/avx2"
	"github.com/boardbench/boardbench/engines/stack/cycle"
	"github.com/boardbench/boardbench/engines/stack/islands"
)

type stackEngine = engines.Engine[stack.Case, stack.Result]

const (
	// fewestStackLanes is how many games repay a vector's step.
	fewestStackLanes = 10
	// longTurns sets apart games that could keep a vector running long after the others.
	longTurns = 100 * stack.JudgeTurns
)

// stackAuto gives small cases to avx2 if there are enough of them, and the rest to
// oneByOne.
type stackAuto struct {
	lanes, single stackEngine // lanes is nil without AVX2

	// For a batch that has cases for both.
	picked  []int
	cases   []stack.Case
	results []stack.Result
}

func stackAutoSpec(rule stack.Rule) engines.Spec[stack.Case, stack.Result] {
	return autoSpec(func() stackEngine {
		return &stackAuto{lanes: newIfUsable(avx2.Spec(rule)), single: newOneByOne()}
	})
}

func (*stackAuto) Accept(*stack.Case) error { return nil }

type stackKind uint8

const (
	tooLarge stackKind = iota
	ordinary
	long
)

func (a *stackAuto) kindOf(c *stack.Case) stackKind {
	switch {
	case a.lanes.Accept(c) != nil:
		return tooLarge
	case c.Turns > longTurns:
		return long
	}
	return ordinary
}

func (a *stackAuto) Run(ctx context.Context, cases []stack.Case, out []stack.Result) error {
	if a.lanes == nil || len(cases) < fewestStackLanes {
		return a.single.Run(ctx, cases, out)
	}
	var counts [long + 1]int
	for i := range cases {
		counts[a.kindOf(&cases[i])]++
	}
	for kind, count := range counts {
		engine := a.lanes
		if stackKind(kind) == tooLarge || count < fewestStackLanes {
			engine = a.single
		}
		if count == len(cases) {
			return engine.Run(ctx, cases, out)
		}
		if count == 0 {
			continue
		}
		a.pick(stackKind(kind), cases, out)
		if err := a.runPicked(ctx, engine, out); err != nil {
			return err
		}
	}
	return nil
}

// pick gathers the cases of one kind, with their results' memory, as a batch of their own.
func (a *stackAuto) pick(kind stackKind, cases []stack.Case, out []stack.Result) {
	a.picked, a.cases, a.results = a.picked[:0], a.cases[:0], a.results[:0]
	for i := range cases {
		if a.kindOf(&cases[i]) == kind {
			a.picked, a.cases, a.results = append(a.picked, i), append(a.cases, cases[i]), append(a.results, out[i])
		}
	}
}

// runPicked plays that batch, and puts each result in its place.
func (a *stackAuto) runPicked(ctx context.Context, engine stackEngine, out []stack.Result) error {
	err := engine.Run(ctx, a.cases, a.results)
	for n, i := range a.picked {
		out[i] = a.results[n]
	}
	clear(a.cases) // so as not to keep the caller's memory alive
	clear(a.results)
	return err
}

// briefMoves is how many moves a game must be allowed before islands can skip enough of them to gain.
const briefMoves = 160

// oneByOne is auto without lanes. It gives a game to islands, or to cycle if it is too large or too brief.
type oneByOne struct{ islands, cycle stackEngine }

func newOneByOne() *oneByOne {
	return &oneByOne{islands: islands.Spec().New(), cycle: cycle.Spec(stack.AnyMoves).New()}
}

func (*oneByOne) Accept(*stack.Case) error { return nil }

func (o *oneByOne) suitsIslands(c *stack.Case) bool {
	brief := min(c.Turns, briefMoves)*int64(len(c.Pieces)) < briefMoves
	return !brief && o.islands.Accept(c) == nil
}

// Run plays each stretch of cases that suit the same engine as a batch.
func (o *oneByOne) Run(ctx context.Context, cases []stack.Case, out []stack.Result) error {
	for len(cases) > 0 {
		n, suited, engine := 1, o.suitsIslands(&cases[0]), o.cycle
		for n < len(cases) && o.suitsIslands(&cases[n]) == suited {
			n++
		}
		if suited {
			engine = o.islands
		}
		if err := engine.Run(ctx, cases[:n], out[:n]); err != nil {
			return err
		}
		cases, out = cases[n:], out[n:]
	}
	return nil
}
