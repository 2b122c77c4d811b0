package catalog

import (
	"context"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/engines/stack/avx2"
	"github.com/boardbench/boardbench/engines/stack/avx512"
	"github.com/boardbench/boardbench/engines/stack/cycle"
	"github.com/boardbench/boardbench/engines/stack/islands"
	"github.com/boardbench/boardbench/engines/stack/linked"
)

type stackEngine = engines.Engine[stack.Case, stack.Result]

// A bulkEngine plays the cases that fill its lanes, and returns the indices of the others.
type bulkEngine interface {
	stackEngine
	RunBulk(ctx context.Context, cases []stack.Case, out []stack.Result) (left []int, err error)
}

const (
	// fewestForLanes is how many games can repay the setting up of a vector.
	fewestForLanes = 8
	// repeatTurns is how long a game must last before it pays to look for a repeat.
	repeatTurns = 32
	// fewPieces is how many do not repay the table of islands in a game briefer than that.
	fewPieces = 4
	// lightPieces is how many pieces cannot make a load that repays a tree.
	lightPieces = 128
)

// newGame2Auto plays the bulk of a batch in vector lanes, if there are any, and the rest one by one.
type newGame2Auto struct {
	lanes, wideLanes       bulkEngine // may be nil
	linked, islands, cycle stackEngine
}

func newGame2AutoSpec() engines.Spec[stack.Case, stack.Result] {
	const rule = stack.AnyMoves
	return autoSpec(func() stackEngine {
		// It does not choose neon, which sees no islands and has never been timed on a real processor.
		lanes, _ := newIfUsable(avx2.Spec(rule)).(bulkEngine)
		wideLanes, _ := newIfUsable(avx512.Spec()).(bulkEngine)
		return &newGame2Auto{lanes, wideLanes, linked.Spec(rule).New(), islands.Spec().New(), cycle.Spec(rule).New()}
	})
}

func (*newGame2Auto) Accept(*stack.Case) error { return nil }

func (a *newGame2Auto) Run(ctx context.Context, cases []stack.Case, out []stack.Result) error {
	if a.lanes == nil || len(cases) < fewestForLanes {
		return a.runWithoutLanes(ctx, cases, out)
	}
	left, err := a.lanesFor(cases).RunBulk(ctx, cases, out)
	for ; len(left) > 0 && err == nil; left = left[1:] {
		i := left[0]
		err = a.runWithoutLanes(ctx, cases[i:i+1], out[i:i+1])
	}
	return err
}

// lanesFor returns the wide lanes, unless the batch has a case that only the others hold.
func (a *newGame2Auto) lanesFor(cases []stack.Case) bulkEngine {
	if a.wideLanes == nil {
		return a.lanes
	}
	for i := range cases {
		if a.wideLanes.Accept(&cases[i]) != nil && a.lanes.Accept(&cases[i]) == nil {
			return a.lanes
		}
	}
	return a.wideLanes
}

// runWithoutLanes plays each stretch of cases that suit the same engine as a batch.
func (a *newGame2Auto) runWithoutLanes(ctx context.Context, cases []stack.Case, out []stack.Result) error {
	for len(cases) > 0 {
		n, engine := 1, a.engineFor(&cases[0])
		for n < len(cases) && a.engineFor(&cases[n]) == engine {
			n++
		}
		if err := engine.Run(ctx, cases[:n], out[:n]); err != nil {
			return err
		}
		cases, out = cases[n:], out[n:]
	}
	return nil
}

func (a *newGame2Auto) engineFor(c *stack.Case) stackEngine {
	brief := c.Turns <= repeatTurns
	switch {
	case (!brief || len(c.Pieces) > fewPieces) && a.islands.Accept(c) == nil:
		return a.islands
	case brief && len(c.Pieces) <= lightPieces:
		return a.linked
	}
	return a.cycle
}
