package check

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/boardbench/boardbench/internal/judge/faults"
	"github.com/boardbench/boardbench/internal/judge/pack"
)

const (
	// A fault is named only if it alone explains the program's answer on this many cases.
	enoughEvidence = 8
	// freshCases is how many generated cases are searched for evidence.
	freshCases = 400
)

// A theory is the faults that a program is supposed to have.
type theory []*faults.Fault

// A diagnosis tests theories against what a program has answered.
type diagnosis[C, R any] struct {
	*Checker[C, R]
	trials         []*Trial[C] // in which the program printed an answer, right or wrong
	fresh, mirrors []C         // where evidence is looked for
	tried          map[string]bool
}

// diagnose looks for the simplest theory that gives every answer of the program,
// and then for the smallest case that shows it. If none does, it gives its best guess.
func (ch *Checker[C, R]) diagnose(ctx context.Context, e *Explanation[C]) error {
	packed, err := ch.packTests(ctx)
	if err != nil {
		return err
	}
	packed = packed[:pack.Chosen] // the rest would take long to run, and tell little more
	d := &diagnosis[C, R]{Checker: ch, trials: []*Trial[C]{e.Failure}, tried: map[string]bool{}}
	d.mirrors = ch.space.Mirrors(&e.Failure.Case)
	for _, test := range packed {
		d.mirrors = append(d.mirrors, ch.space.Mirrors(&test.Case)...)
	}
	d.isNew(&e.Failure.Case)
	packed = slices.DeleteFunc(packed, func(t Test[C]) bool { return !d.isNew(&t.Case) })

	limited, cancel := context.WithTimeout(ctx, ch.Time*2/3) // the rest is for shrinking
	defer cancel()
	err = d.run(limited, packed)
	if err == nil {
		err = d.findTheory(limited, e)
	}
	if err == nil && len(e.Mistakes) > 0 {
		err = d.shrinkByTheory(ctx, e)
	}
	if len(e.Mistakes) > 0 || e.Right {
		return err
	}
	guessErr := d.guess(limited, e) // even if the time is up
	return cmp.Or(err, guessErr)
}

// findTheory puts in e the simplest theory that gives every answer, if there is one.
func (d *diagnosis[C, R]) findTheory(ctx context.Context, e *Explanation[C]) error {
	for size := range 3 {
		for r := range readings {
			if !d.isTelling(r, size) {
				continue
			}
			found, err := d.settle(ctx, r, theories(d.faults.List, size))
			if err != nil {
				return err
			}
			if len(found) > 0 {
				e.Mistakes, e.Right, e.reading = found[0], size == 0, r
				if size == 1 {
					e.Alike = slices.Concat(found[1:]...)
				}
				return nil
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
func (d *diagnosis[C, R]) settle(ctx context.Context, r reading, candidates iter.Seq[theory]) ([]theory, error) {
	refuted := func(t theory) bool {
		return ctx.Err() != nil || slices.ContainsFunc(d.trials, func(trial *Trial[C]) bool {
			return !d.faults.Gives(&trial.Case, trial.answers[r], t...)
		})
	}
	// A wrong answer refutes most theories, and -1 is the slowest to test.
	rank := func(t *Trial[C]) int {
		switch t.answers[r] {
		case "-1":
			return 2
		case t.Expected:
			return 1
		}
		return 0
	}
	slices.SortStableFunc(d.trials, func(a, b *Trial[C]) int { return rank(a) - rank(b) })
	alive := slices.DeleteFunc(slices.Collect(candidates), refuted)
	for ; len(alive) > 0; alive = slices.DeleteFunc(alive, refuted) {
		leader := alive[0]
		var tests []Test[C]
		for i := range leader {
			tests = append(tests, d.telling(ctx, leader, enoughEvidence, d.answerOf(without(leader, i)))...)
		}
		for _, rival := range alive[1:] {
			tests = append(tests, d.telling(ctx, leader, 1, d.answerOf(rival))...)
		}
		if d.variety(r) == 1 { // a program that prints one thing whatever the case is a rival too
			tests = append(tests, d.telling(ctx, leader, 2, func(*C) string { return d.trials[0].answers[r] })...)
		}
		if err := d.run(ctx, tests); err != nil {
			return nil, err
		}
		if !refuted(leader) && d.isBacked(leader) && d.variety(r) > 1 {
			return slices.DeleteFunc(alive, refuted), ctx.Err()
		}
		alive = alive[1:]
	}
	return nil, ctx.Err()
}

func without(t theory, i int) theory { return slices.Delete(slices.Clone(t), i, i+1) }

func (d *diagnosis[C, R]) answerOf(t theory) func(*C) string {
	return func(c *C) string { return d.faults.Answer(c, t...) }
}

// isBacked reports whether each fault of t is needed to explain enough of the answers.
func (d *diagnosis[C, R]) isBacked(t theory) bool {
	for i := range t {
		evidence := 0
		for _, trial := range d.trials {
			if d.faults.Answer(&trial.Case, t...) != d.faults.Answer(&trial.Case, without(t, i)...) {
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
func (d *diagnosis[C, R]) isTelling(r reading, size int) bool {
	differs := func(t *Trial[C]) bool { return t.answers[r] != t.answers[r-1] }
	isNewReading := r == wholeOutput || slices.ContainsFunc(d.trials, differs)
	return isNewReading && (size == 1 || d.variety(r) >= enoughEvidence)
}

// variety returns how many different answers the program has given.
func (d *diagnosis[C, R]) variety(r reading) int {
	answers := map[string]bool{}
	for _, t := range d.trials {
		answers[t.answers[r]] = true
	}
	return len(answers)
}

// telling returns up to n new tests on which t and a rival differ. It prefers
// generated cases, since mirror images are much the same game.
func (d *diagnosis[C, R]) telling(ctx context.Context, t theory, n int, rival func(*C) string) (tests []Test[C]) {
	sources := []iter.Seq[C]{d.generated, slices.Values(d.mirrors)}
	if isLarge(t) {
		slices.Reverse(sources) // next to no generated case would show it
	}
	for _, source := range sources {
		for c := range source {
			if len(tests) == n || ctx.Err() != nil {
				return tests
			}
			if d.faults.Answer(&c, t...) != rival(&c) && d.isNew(&c) {
				tests = append(tests, d.test("", c))
			}
		}
	}
	return tests
}

func isLarge(t theory) bool {
	return slices.ContainsFunc(t, func(f *faults.Fault) bool { return f.Large })
}

func (d *diagnosis[C, R]) generated(yield func(C) bool) {
	for i := range freshCases {
		if i == len(d.fresh) {
			d.fresh = append(d.fresh, d.space.Nth(^d.Seed, i))
		}
		if !yield(d.fresh[i]) {
			return
		}
	}
}

// isNew reports whether c has not been asked about before.
func (d *diagnosis[C, R]) isNew(c *C) bool {
	text := string(d.Game.AppendCase(c, nil))
	known := d.tried[text]
	d.tried[text] = true
	return !known
}

// run tries the tests, and adds those that are answered to the trials, in order.
func (d *diagnosis[C, R]) run(ctx context.Context, tests []Test[C]) error {
	trials := make([]*Trial[C], len(tests))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(d.Jobs)
	for i, test := range tests {
		group.Go(func() (err error) {
			trials[i], err = d.try(ctx, test)
			return err
		})
	}
	err := group.Wait()
	unanswered := func(t *Trial[C]) bool { return t == nil || !t.answered() }
	d.trials = append(d.trials, slices.DeleteFunc(trials, unanswered)...)
	return err
}

// guessCases is how many small cases are run for a guess. In a short game a rule
// is used once or twice, so a mistake that is half right often gives the very answer.
const guessCases = 100

// A Guess is a mistake that gives some of a program's answers.
type Guess struct {
	Fault            *faults.Fault
	Explains, Cases  int // of all the cases that were answered
	Wrong, WrongOnes int // the same, of those that were answered wrongly
}

// guess finds the closest known mistake when none explains every answer. If a run fails,
// it uses the answers collected so far.
func (d *diagnosis[C, R]) guess(ctx context.Context, e *Explanation[C]) error {
	var tests []Test[C]
	for c := range d.smallCases {
		if len(tests) == guessCases || ctx.Err() != nil {
			break
		}
		if d.isNew(&c) {
			tests = append(tests, d.test("", c))
		}
	}
	err := d.run(ctx, tests)

	e.reading = d.bestReading()
	wrong := d.wrongBy(e.reading)
	switch {
	case len(wrong) == 0:
		e.Right = true
		return err
	case e.Failure.answers[e.reading] == e.Failure.Expected:
		e.Failure = wrong[0] // the first failed only for its other output
	}
	if len(d.trials) >= enoughEvidence && d.variety(e.reading) == 1 {
		e.Constant = len(d.trials)
	} else {
		e.Guess = d.nearest(e.reading, wrong)
	}
	return err
}

func (d *diagnosis[C, R]) wrongBy(r reading) []*Trial[C] {
	return slices.DeleteFunc(slices.Clone(d.trials), func(t *Trial[C]) bool { return t.answers[r] == t.Expected })
}

// bestReading returns the first reading that finds the most right answers. It looks
// past other output only if there is some.
func (d *diagnosis[C, R]) bestReading() reading {
	hasMore := func(t *Trial[C]) bool {
		return strings.Count(t.answers[wholeOutput], " ") > strings.Count(t.Expected, " ")
	}
	best := wholeOutput
	if slices.ContainsFunc(d.trials, hasMore) {
		best = lastWords
	}
	for r := best; r < readings; r++ {
		if len(d.wrongBy(r)) < len(d.wrongBy(best)) {
			best = r
		}
	}
	return best
}

// nearest returns the fault whose wrong answers overlap most with the program's,
// or nil if none gives a fair share of them.
func (d *diagnosis[C, R]) nearest(r reading, wrong []*Trial[C]) (best *Guess) {
	// Most mistakes often print -1, so an answer is worth less the more often it is given.
	times := map[string]float64{}
	for _, t := range wrong {
		times[t.answers[r]]++
	}
	bestScore := 0.0
	for _, f := range d.faults.List {
		g, worth, spoiled := Guess{Fault: f, Cases: len(d.trials), WrongOnes: len(wrong)}, 0.0, 0
		for _, t := range d.trials {
			same, right := d.faults.Gives(&t.Case, t.answers[r], f), t.answers[r] == t.Expected
			switch {
			case same && right:
				g.Explains++
			case same:
				g.Explains, g.Wrong, worth = g.Explains+1, g.Wrong+1, worth+1/math.Sqrt(times[t.answers[r]])
			case right:
				spoiled++
			}
		}
		score := worth / float64(len(wrong)+spoiled)
		if score > bestScore && g.Wrong*10 >= len(wrong) {
			best, bestScore = &g, score
		}
	}
	return best
}
