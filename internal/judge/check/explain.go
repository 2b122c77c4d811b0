package check

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/boardbench/boardbench/internal/judge/faults"
)

// An Explanation is all that could be learned about a failure.
type Explanation[C any] struct {
	// Failure is the smallest failing trial that was found.
	Failure *Trial[C]
	Shrunk  bool // it is not the first one
	// Rerun, if not nil, is a run on the same case that came out differently.
	Rerun *Trial[C]
	// Mistakes are the faults that, together, give all of the program's answers.
	Mistakes []*faults.Fault
	// Alike are other faults that print the very same answers as the one mistake.
	Alike []*faults.Fault
	// Guess, if no mistakes give all the answers, is the one that comes nearest.
	Guess *Guess
	// Constant, if not 0, is the number of cases on which the program printed one and the same.
	Constant int
	// Right means that the answers are right, but stand amid other output.
	Right bool
	// OutOfTime means that more time might have told more.
	OutOfTime bool

	reading reading // by which the answers are found
	habit   string
}

// Explain makes sure of a failure, looks for the mistake behind it and shrinks it,
// all within ch.Time. With an error it still returns what it has.
func (ch *Checker[C, R]) Explain(ctx context.Context, failure *Trial[C]) (Explanation[C], error) {
	e := Explanation[C]{Failure: failure, habit: failure.habit}
	limited, cancel := context.WithTimeout(ctx, ch.Time)
	defer cancel()
	err := e.allowTimeout(ch.explain(limited, &e))
	e.Shrunk = e.Failure != failure
	return e, err
}

func (e *Explanation[C]) allowTimeout(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		e.OutOfTime, err = true, nil
	}
	return err
}

func (ch *Checker[C, R]) explain(ctx context.Context, e *Explanation[C]) (err error) {
	first := e.Failure
	if first.anyCase {
		return nil
	}
	if first.ByRules != "" || ch.Game.WithinJudgeLimits(&first.Case) != nil {
		return nil // the user's own file, which the rules or the judge do not back
	}
	e.Rerun, err = ch.repeat(ctx, first)
	if err != nil || e.Rerun != nil {
		return err
	}
	if first.Verdict == WrongAnswer {
		if err := e.allowTimeout(ch.diagnose(ctx, e)); err != nil {
			return err
		}
	}
	if len(e.Mistakes) == 0 {
		if err := ch.shrinkByRunning(ctx, e); err != nil {
			return err
		}
	}
	if e.Failure != first && first.Verdict != TimeLimit {
		e.Rerun, err = ch.repeat(ctx, e.Failure)
	}
	return err
}

// repeat runs a trial again a few times, and returns a run that disagrees with it, if any.
func (ch *Checker[C, R]) repeat(ctx context.Context, t *Trial[C]) (*Trial[C], error) {
	tests := slices.Repeat([]Test[C]{t.Test}, 6)
	if t.Verdict == TimeLimit {
		tests = tests[:1] // and so alone on the machine
	}
	disagrees := func(ctx context.Context, test Test[C]) (*Trial[C], error) {
		rerun, err := ch.try(ctx, test)
		if err != nil || rerun.agrees(t) {
			return nil, err
		}
		return rerun, nil
	}
	rerun, _, err := firstOf(ctx, ch.Jobs, slices.Values(tests), disagrees)
	return rerun, err
}

// smallTries is how many new small cases are tried in place of a large failure.
const smallTries = 2000

// shrink cuts c down for as long as fails returns something for a cut, and calls keep with each such result.
func shrink[C, R, U any](ctx context.Context, ch *Checker[C, R], c C,
	fails func(context.Context, C) (*U, error), keep func(*U),
) error {
	_, err := ch.space.Shrink(c, func(cuts iter.Seq[C]) (int, error) {
		found, index, err := firstOf(ctx, ch.Jobs, cuts, fails)
		if found == nil || err != nil {
			return -1, err
		}
		keep(found)
		return index, nil
	})
	return err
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
	keep := func(t *Trial[C]) { e.Failure = t }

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
	keep := func(c *C) { best = slices.MinFunc([]C{best, *c}, byCost) }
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
