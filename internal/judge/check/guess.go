package check

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/judge/faults"
)

// guessCases is how many small cases are run for a guess. In a short game a rule
// is used once or twice, so a mistake that is half right often gives the very answer.
const guessCases = 100

// A Guess is a mistake that gives some of a program's answers.
type Guess struct {
	Fault            *faults.Fault
	Explains, Cases  int // of all the cases that were answered
	Wrong, WrongOnes int // the same, of those that were answered wrongly
}

// guess says what it can of answers that no theory fits. With an error it goes by those that it has.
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
