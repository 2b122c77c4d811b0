package check

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
)

// smallTries is how many new small cases are tried in place of a large failure.
const smallTries = 2000

// shrink cuts c down for as long as fails accepts a cut, and calls keep with each
// such result. After a cut it goes on from the same place in the list of cuts,
// so that those which have just failed are not all tried again at once.
func shrink[C, R, U any](ctx context.Context, ch *Checker[C, R], c C,
	fails func(context.Context, C) (*U, error), keep func(*U) C,
) error {
	for skip := 0; ; {
		cost := ch.space.Cost(&c)
		cuts := func(yield func(C) bool) {
			seen := 0
			for cut := range ch.space.Cuts(&c) {
				seen++
				if seen > skip && !yield(cut) {
					return
				}
			}
		}
		found, index, err := firstOf(ctx, ch.Jobs, cuts, func(ctx context.Context, cut C) (*U, error) {
			if ch.space.Cost(&cut) >= cost {
				return nil, nil
			}
			return fails(ctx, cut)
		})
		switch {
		case err != nil:
			return err
		case found != nil:
			c, skip = keep(found), skip+index
		case skip == 0:
			return nil
		default:
			skip = 0
		}
	}
}

// smallCases yields new cases of the smallest scales.
func (ch *Checker[C, R]) smallCases(yield func(C) bool) {
	random := rand.New(rand.NewPCG(ch.Seed, smallTries))
	for n := 0; n < smallTries && yield(ch.space.Draw(random, n%2)); n++ {
	}
}

// shrinkByRunning shrinks a failure of unknown cause, which takes a run for every step.
func (ch *Checker[C, R]) shrinkByRunning(ctx context.Context, e *Explanation[C]) error {
	verdict := e.Failure.Verdict
	fails := func(ctx context.Context, c C) (*Trial[C], error) {
		trial, err := ch.try(ctx, ch.test("", c))
		if err != nil || trial.Verdict != verdict || !e.Right && trial.answers[e.reading] == trial.Expected {
			return nil, err
		}
		return trial, nil
	}
	keep := func(t *Trial[C]) C { e.Failure = t; return t.Case }

	// Cutting a board changes its whole game, so a new small case often beats cutting a large one.
	if !ch.space.IsSmall(&e.Failure.Case) {
		limited, cancel := context.WithTimeout(ctx, ch.Time/5)
		small, _, err := firstOf(limited, ch.Jobs, ch.smallCases, fails)
		cancel()
		if small != nil && ch.space.Cost(&small.Case) < ch.space.Cost(&e.Failure.Case) {
			keep(small)
		} else if err != nil && !errors.Is(err, context.DeadlineExceeded) {
			return err
		}
	}
	return shrink(ctx, ch, e.Failure.Case, fails, keep)
}

// shrinkByTheory shrinks a diagnosed failure by playing the mistakes in place of
// the program, which is far quicker. The result is one more test of the diagnosis.
func (d *diagnosis[C, R]) shrinkByTheory(ctx context.Context, e *Explanation[C]) error {
	ch, r := d.Checker, e.reading
	shows := func(_ context.Context, c C) (*C, error) {
		if !ch.faults.Shows(&c, e.Mistakes...) {
			return nil, nil
		}
		return &c, nil
	}
	limited, cancel := context.WithTimeout(ctx, ch.Time/4) // leave time to try the result
	defer cancel()
	byCost := func(a, b C) int { return cmp.Compare(ch.space.Cost(&a), ch.space.Cost(&b)) }
	var starts []C
	for _, t := range d.trials {
		if t.answers[r] != t.Expected {
			starts = append(starts, t.Case)
		}
	}
	if !isLarge(e.Mistakes) {
		wanted := len(starts) + 30
		for c := range ch.smallCases {
			if ch.faults.Shows(&c, e.Mistakes...) {
				starts = append(starts, c)
			}
			if len(starts) == wanted || limited.Err() != nil {
				break
			}
		}
	}
	if len(starts) == 0 {
		return nil
	}
	slices.SortStableFunc(starts, byCost)
	best := starts[0]
	keep := func(c *C) C { best = slices.MinFunc([]C{best, *c}, byCost); return *c }
	for _, start := range starts[:min(len(starts), 8)] {
		if err := e.allowTimeout(shrink(limited, ch, start, shows, keep)); err != nil {
			return err
		}
		if !ch.space.IsSmall(&start) {
			break // a large case is slow to shrink, and the next is no better a start
		}
	}
	trial, err := ch.try(ctx, ch.test("", best))
	switch {
	case err != nil:
	case trial.Verdict != WrongAnswer || trial.answers[r] != ch.faults.Answer(&best, e.Mistakes...):
		e.Mistakes, e.Alike = nil, nil
	case e.Failure.answers[r] == e.Failure.Expected || byCost(best, e.Failure.Case) < 0:
		e.Failure = trial
	}
	return err
}
