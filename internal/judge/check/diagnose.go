package check

import (
	"context"
	"iter"
	"slices"

	"github.com/boardbench/boardbench/internal/judge/faults"
)

const (
	// A fault is named only if it alone explains the program's answer on this many cases.
	enoughEvidence = 8
	// freshCases is how many generated cases are searched for evidence.
	freshCases = 400
)

// A theory is the faults that a program is supposed to have.
type theory []*faults.Fault

// An inquiry tests theories against what a program has answered.
type inquiry[C, R any] struct {
	*Checker[C, R]
	trials         []*Trial[C] // in which the program printed an answer, right or wrong
	fresh, mirrors []C         // where evidence is looked for
	tried          map[string]bool
}

// diagnose looks for the simplest theory that gives every answer of the program,
// and then for the smallest case that shows it. It leaves e alone if none does.
func (ch *Checker[C, R]) diagnose(ctx context.Context, e *Explanation[C]) error {
	packed, err := ch.packTests(ctx)
	if err != nil {
		return err
	}
	in := &inquiry[C, R]{Checker: ch, trials: []*Trial[C]{e.Failure}, mirrors: ch.space.Mirrors(&e.Failure.Case), tried: map[string]bool{}}
	for _, test := range packed {
		in.mirrors = append(in.mirrors, ch.space.Mirrors(&test.Case)...)
	}
	limited, cancel := context.WithTimeout(ctx, ch.Time*2/3) // the rest is for shrinking
	defer cancel()
	in.isNew(&e.Failure.Case)
	if err := in.run(limited, slices.DeleteFunc(packed, func(t Test[C]) bool { return !in.isNew(&t.Case) })); err != nil {
		return err
	}
	for size := range 3 {
		for r := range readings {
			if !in.isTelling(r, size) {
				continue
			}
			found, err := in.settle(limited, r, theories(ch.faults.List, size))
			if err != nil {
				return err
			}
			if len(found) > 0 {
				e.Mistakes, e.Cluttered = found[0], r != wholeOutput
				if size == 1 {
					e.Alike = slices.Concat(found[1:]...)
				}
				return ch.shrinkByTheory(ctx, e, r, in.trials)
			}
		}
	}
	return nil
}

// theories yields all those of no fault, of one, or of two.
func theories(list []*faults.Fault, size int) iter.Seq[theory] {
	return func(yield func(theory) bool) {
		if size == 0 {
			yield(nil)
			return
		}
		for i, first := range list {
			for rest := range theories(list[i+1:], size-1) {
				if !yield(append(theory{first}, rest...)) {
					return
				}
			}
		}
	}
}

// settle returns the first theory that survives all the evidence to be found for
// it and against its rivals, and then the rivals that no case tells from it.
func (in *inquiry[C, R]) settle(ctx context.Context, r reading, candidates iter.Seq[theory]) ([]theory, error) {
	refuted := func(t theory) bool {
		return ctx.Err() != nil || slices.ContainsFunc(in.trials, func(trial *Trial[C]) bool {
			return in.faults.Answer(&trial.Case, t...) != trial.answers[r]
		})
	}
	for alive := slices.DeleteFunc(slices.Collect(candidates), refuted); len(alive) > 0; alive = slices.DeleteFunc(alive, refuted) {
		leader := alive[0]
		var tests []Test[C]
		for i := range leader {
			tests = append(tests, in.telling(ctx, leader, enoughEvidence, in.answerOf(without(leader, i)))...)
		}
		for _, rival := range alive[1:] {
			tests = append(tests, in.telling(ctx, leader, 1, in.answerOf(rival))...)
		}
		if in.variety(r) == 1 { // a program that prints one thing whatever the case is a rival too
			tests = append(tests, in.telling(ctx, leader, 2, func(*C) string { return in.trials[0].answers[r] })...)
		}
		if err := in.run(ctx, tests); err != nil {
			return nil, err
		}
		if !refuted(leader) && in.isBacked(leader) && in.variety(r) > 1 {
			return slices.DeleteFunc(alive, refuted), ctx.Err()
		}
		alive = alive[1:]
	}
	return nil, ctx.Err()
}

func without(t theory, i int) theory { return slices.Delete(slices.Clone(t), i, i+1) }

func (in *inquiry[C, R]) answerOf(t theory) func(*C) string {
	return func(c *C) string { return in.faults.Answer(c, t...) }
}

// isBacked reports whether each fault of t is needed to explain enough of the answers.
func (in *inquiry[C, R]) isBacked(t theory) bool {
	for i := range t {
		evidence := 0
		for _, trial := range in.trials {
			if in.faults.Answer(&trial.Case, t...) != in.faults.Answer(&trial.Case, without(t, i)...) {
				evidence++
			}
		}
		if evidence < enoughEvidence {
			return false
		}
	}
	return true
}

// isTelling reports whether the answers, read in one way, are worth testing
// theories of a size on. Many pairs of faults print -1 for nearly everything, and
// so does many a broken program, so the answers must vary.
func (in *inquiry[C, R]) isTelling(r reading, size int) bool {
	isNewReading := r == wholeOutput || slices.ContainsFunc(in.trials, func(t *Trial[C]) bool { return t.answers[r] != t.answers[r-1] })
	return isNewReading && (size == 1 || in.variety(r) >= enoughEvidence)
}

// variety returns how many different answers the program has given.
func (in *inquiry[C, R]) variety(r reading) int {
	answers := map[string]bool{}
	for _, t := range in.trials {
		answers[t.answers[r]] = true
	}
	return len(answers)
}

// telling returns up to n new tests on which t and a rival differ. It prefers
// generated cases, since mirror images are much the same game.
func (in *inquiry[C, R]) telling(ctx context.Context, t theory, n int, rival func(*C) string) (tests []Test[C]) {
	sources := []iter.Seq[C]{in.generated, slices.Values(in.mirrors)}
	if isLarge(t) {
		slices.Reverse(sources) // next to no generated case would show it
	}
	for _, source := range sources {
		for c := range source {
			if len(tests) == n || ctx.Err() != nil {
				return tests
			}
			if in.faults.Answer(&c, t...) != rival(&c) && in.isNew(&c) {
				tests = append(tests, in.test("", c))
			}
		}
	}
	return tests
}

func isLarge(t theory) bool {
	return slices.ContainsFunc(t, func(f *faults.Fault) bool { return f.Large })
}

func (in *inquiry[C, R]) generated(yield func(C) bool) {
	for i := range freshCases {
		if i == len(in.fresh) {
			in.fresh = append(in.fresh, in.space.Nth(^in.Seed, i))
		}
		if !yield(in.fresh[i]) {
			return
		}
	}
}

// isNew reports whether c has not been asked about before.
func (in *inquiry[C, R]) isNew(c *C) bool {
	text := string(in.Game.AppendCase(c, nil))
	known := in.tried[text]
	in.tried[text] = true
	return !known
}

func (in *inquiry[C, R]) run(ctx context.Context, tests []Test[C]) error {
	trials, err := in.tryAll(ctx, tests)
	if err == nil {
		in.trials = append(in.trials, slices.DeleteFunc(trials, func(t *Trial[C]) bool { return !t.answered() })...)
	}
	return err
}
