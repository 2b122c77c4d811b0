package check

import (
	"context"
	"errors"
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
