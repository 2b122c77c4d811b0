package rounds

import (
	"cmp"
	"math"
	"slices"

	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/stats"
)

// A need is what a trial lacks for its questions to be settled.
type need struct {
	urgency urgency
	layouts int // in which it is to go on
}

// An urgency says which trials get the time first.
type urgency int

const (
	settled     urgency = iota
	unclear             // a verdict is unclear, or less precise than it should be
	suspect             // a difference seems to be there and is not shown, or the gate can neither pass nor fail it
	unconfirmed         // a difference seems to be there and has not met fresh layouts yet; this ignores the budget
)

// The layouts in which a difference must have been measured before its trial may stop. Layouts have few kinds
// of luck, so a handful can agree by chance on a difference that is small enough to be theirs.
// A large difference gets as many as a small one if fewer have not shown it, since a few pairs give a wide interval.
const (
	layoutsForLarge = 8
	layoutsForSmall = 12
)

// The interval of a difference must reach no further than a quarter of the difference before its trial stops.
// It must also be within widestDifference, unless the trial has had patientSeconds: the verdict is clear by then.
const (
	widestDifference = 0.05
	patientSeconds   = 15
)

// needOf looks at a trial's conclusions so far.
//
// Whoever looks often enough sees any verdict by chance. So look k stops a trial only on a verdict that
// holds at a risk k(k+1) times lower than the final one. Those lower risks add up to the final one.
func (s *Session) needOf(t *Trial) need {
	n := need{layouts: t.Layouts}
	if t.Processes > 0 {
		return n
	}
	final := s.Record.Judge(t.Measurement)
	strict := final
	strict.Strictness = float64(t.looks * (t.looks + 1))
	for _, q := range t.questions() {
		comparisons := final.OtherUnits(q.of, q.to)
		strictly := strict.OtherUnits(q.of, q.to)
		if !t.NoTime {
			comparisons = append(comparisons, final.Time(q.of, q.to))
			strictly = append(strictly, strict.Time(q.of, q.to))
		}
		for i, c := range comparisons {
			urgency := s.urgencyOf(t, c, strictly[i])
			layouts := t.Layouts
			if urgency != settled && t.LayoutsDisagree(q.of, q.to) {
				layouts = 2 * t.Layouts
				if t.Layouts == firstLayouts { // two pairs that disagree give next to no interval
					urgency = suspect
				}
			}
			if urgency != settled && layouts > firstLayouts { // the interval is then over pairs, so a new pair gains most
				layouts = max(layouts, t.linkedLayouts())
			}
			if wanted := min(layoutsToConfirm(c), s.mostLayouts(t)); wanted > t.Layouts {
				urgency, layouts = unconfirmed, wanted
			}
			n.urgency = max(n.urgency, urgency)
			n.layouts = max(n.layouts, min(layouts, s.mostLayouts(t)))
		}
	}
	return n
}

// linkedLayouts returns how many layouts the trial could have without linking, thanks to other trials of its programs.
func (t *Trial) linkedLayouts() int {
	linked := math.MaxInt
	for _, c := range t.Contenders {
		linked = min(linked, c.Program.Linked())
	}
	return linked
}

// A question is two series whose comparison a trial is to settle.
type question struct{ of, to *result.Series }

// questions returns each contender with its baseline and, in a ranking, with the fastest.
func (t *Trial) questions() (questions []question) {
	rivals := slices.DeleteFunc(slices.Clone(t.Series), func(s *result.Series) bool { return s.Control })
	fastest := slices.MinFunc(rivals, func(a, b *result.Series) int {
		return cmp.Compare(t.Typical(a, result.TimeUnit), t.Typical(b, result.TimeUnit))
	})
	for _, series := range rivals {
		if series.Baseline != "" {
			questions = append(questions, question{series, t.Find(series.Baseline)})
		}
		if !t.Revisions && series != fastest && series.Baseline != "" && fastest.Baseline != "" {
			questions = append(questions, question{series, fastest})
		}
	}
	return questions
}

// urgencyOf takes the same comparison by the final standard and by the strict one of this look.
func (s *Session) urgencyOf(t *Trial, final, strict result.Comparison) urgency {
	isShown := strict.Verdict.Differs() || strict.MayBeLayout
	limit, isGated := s.Limits[final.Unit]
	switch {
	case seemsToDiffer(final) && !isShown && !final.RestatesTime():
		return suspect
	case isGated && strict.Against(limit) == result.Open && !strict.MayBeLayout:
		return suspect
	case final.Unit != result.TimeUnit:
		return settled
	}
	var isPrecise bool
	switch width := final.Ratio.HalfWidth(); {
	case s.Precision > 0:
		isPrecise = width <= s.Precision
	case isShown:
		isPrecise = width <= max(stats.Margin/2, math.Log(final.Ratio.Size())/4) &&
			(width <= widestDifference || t.Seconds > patientSeconds)
	default:
		isPrecise = strict.Verdict == stats.Same
	}
	if isPrecise {
		return settled
	}
	return unclear
}

// seemsToDiffer reports whether the interval that a report would show leaves out the baseline.
func seemsToDiffer(c result.Comparison) bool {
	least, most := c.Worse()
	return c.Verdict != stats.Same && (least > 0 || most < 0)
}

// layoutsToConfirm returns how many layouts a comparison needs before anyone may rest on it.
func layoutsToConfirm(c result.Comparison) int {
	switch {
	case c.Unit != result.TimeUnit:
		return 0
	case seemsToDiffer(c) && (c.Ratio.Size() < result.LayoutReach || !c.Verdict.Differs()):
		return layoutsForSmall
	case c.Ratio.Size() >= result.LayoutReach:
		return layoutsForLarge
	}
	return 0
}
