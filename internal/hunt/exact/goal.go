package exact

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/boardbench/boardbench/internal/hunt"
	"github.com/boardbench/boardbench/internal/ui"
)

// unfit is the score of a case that does not count at all.
const unfit = math.MinInt64

// A Scored is a case and how good it is. Higher is better.
type Scored[C any] struct {
	Case  C
	Score int64
}

// A strategy is one way of looking for good cases.
type strategy[C any] interface {
	// startFrom offers an earlier case to build on.
	startFrom(ctx context.Context, earlier Scored[C])
	// round spends from 1 to evals evaluations, and returns how many and its best
	// case so far, if it has one. Once ctx is done it returns early.
	round(ctx context.Context, seed uint64, evals int64) (used int64, best *Scored[C], err error)
}

// A Goal is something to search for. It serves one search.
type Goal[C any] struct {
	// Describe puts a score into words.
	Describe func(score int64) string

	dimensions hunt.Dimensions[C]
	strategies []strategy[C] // which take rounds in turn
	assess     func(context.Context, *C) (int64, error)
	confirm    func(context.Context, Scored[C]) error
	setLimit   func(*Scored[C]) // gives a case the turn limit that it is printed with; may be nil

	perfect        int64 // a score that ends the search
	isAllOrNothing bool  // anything short of the perfect score is a miss
	needsOneRound  bool  // the first round finds the best case
}

// IsPerfect reports whether no case can score higher.
func (g *Goal[C]) IsPerfect(score int64) bool { return score >= g.perfect }

// Assess scores a case from elsewhere. It returns an error if the case does not
// have the dimensions of the search, and hunt.ErrUnfit if it has no score.
func (g *Goal[C]) Assess(ctx context.Context, c C) (Scored[C], error) {
	if err := cmp.Or(ctx.Err(), g.dimensions.Fits(&c)); err != nil {
		return Scored[C]{}, err
	}
	g.dimensions.Fit(&c)
	score, err := g.assess(ctx, &c)
	switch {
	case ctx.Err() != nil:
		err = ctx.Err()
	case err == nil && score == unfit:
		err = hunt.ErrUnfit
	}
	return g.forPrinting(Scored[C]{c, score}), err
}

// Confirm has the reference engine check the score of a case.
func (g *Goal[C]) Confirm(ctx context.Context, best Scored[C]) error { return g.confirm(ctx, best) }

func (g *Goal[C]) forPrinting(s Scored[C]) Scored[C] {
	if g.setLimit != nil {
		g.setLimit(&s)
	}
	return s
}

// A Search is one run toward a goal.
type Search[C any] struct {
	Seed  uint64
	Evals int64       // if positive, the most evaluations to make
	From  []Scored[C] // earlier cases, as Assess returns them

	// Report is called between rounds. best is nil until some case has a score.
	// An error stops the search.
	Report func(evals int64, best *Scored[C]) error
}

// Run searches until the budget is spent, the score is perfect or ctx is done.
// It returns the best case, if any had a score, even together with an error.
func (g *Goal[C]) Run(ctx context.Context, search Search[C]) (best *Scored[C], evals int64, err error) {
	offer := func(found *Scored[C]) {
		if found != nil && (best == nil || found.Score > best.Score) {
			best = new(g.forPrinting(*found))
		}
	}
	for _, earlier := range search.From {
		offer(&earlier)
		for _, s := range g.strategies {
			if ctx.Err() == nil {
				s.startFrom(ctx, earlier)
			}
		}
	}
	budget := search.Evals
	if budget <= 0 {
		budget = math.MaxInt64
	}
	for round := 0; ; round++ {
		if search.Report != nil {
			err = search.Report(evals, best)
		}
		finished := g.needsOneRound && round > 0 || best != nil && g.IsPerfect(best.Score)
		if finished || err != nil || ctx.Err() != nil || evals >= budget {
			return best, evals, err
		}
		used, found, err := g.strategies[round%len(g.strategies)].round(ctx, search.Seed, budget-evals)
		evals += used
		offer(found)
		if err != nil && ctx.Err() == nil {
			return best, evals, err
		}
	}
}

func assessWith[C any](score caseScorer[C]) func(context.Context, *C) (int64, error) {
	return func(ctx context.Context, c *C) (int64, error) {
		s, _, err := score(ctx, c, unfit, math.MaxInt64)
		return s, err
	}
}

var errBug = errors.New("this is a bug in boardbench")

func disagreement(found, reference string) error {
	return fmt.Errorf("the search found a case that %s, but for the reference engine it %s: %w",
		found, reference, errBug)
}

// A counter is one of the things that the goal work maximises.
type counter[Counts any] struct {
	name, unit string
	of         func(Counts) int64
}

func chooseCounter[Counts any](game, name string, counters []counter[Counts]) (counter[Counts], error) {
	var names []string
	for _, c := range counters {
		if c.name == name {
			return c, nil
		}
		names = append(names, c.name)
	}
	return counter[Counts]{}, ui.UnknownName(game+" counter", name, names)
}

func (c counter[Counts]) describe(score int64) string { return fmt.Sprintf("has %d %s", score, c.unit) }
