package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/boardbench/boardbench/internal/measure/stats"
)

// highFloor is the noise floor above which everyday differences go unseen.
const highFloor = 0.1

// Cautions are what a reader must know before trusting any figure.
func (r *Report) Cautions() (cautions []string) {
	if !r.Paired {
		cautions = append(cautions, "These runs were not paired and had no control, "+
			"so drift can pass for a difference. Check a small one with boardbench "+r.command()+".")
	}
	if !r.Complete {
		cautions = append(cautions, "This run did not finish. Only its finished rounds are shown.")
	}
	cautions = append(cautions, r.clockCaution(), r.floorCaution(), r.precisionCaution())
	if slices.ContainsFunc(r.pairs(), Pair.mayBeLayout) {
		cautions = append(cautions, fmt.Sprintf("With one code layout, a difference under %.0f%% "+
			"may come from where the linker put the code, not from the code.", 100*(layoutReach-1)))
	}
	return filter(cautions, isGiven)
}

func (r *Report) command() string {
	if r.OfBenchmarks() {
		return "bench"
	}
	return "compare"
}

// count words a part of the ranked workloads, such as "3 of 12 benchmarks".
func (r *Report) count(part int) string {
	return fmt.Sprintf("%d of %s", part, plural(len(r.ranked()), r.WorkloadNoun()))
}

func (r *Report) floorCaution() string {
	noisy := filter(r.ranked(), func(w *Workload) bool { return w.hasFloor() && w.Floor > highFloor })
	if len(noisy) == 0 {
		return ""
	}
	worst := slices.MaxFunc(noisy, func(a, b *Workload) int { return cmp.Compare(a.Floor, b.Floor) })
	return fmt.Sprintf("The noise floor is high on %s, up to %s (%s), and hides smaller differences. "+
		"Use a quieter machine or a longer --time.", r.count(len(noisy)), percent(worst.Floor), worst.Title())
}

// clockCaution warns if one step of the clock is more of a sample than the margin.
func (r *Report) clockCaution() string {
	step, shortest := r.Environment.ClockStep, math.Inf(1)
	for _, w := range r.ranked() {
		for _, row := range w.Rows {
			shortest = min(shortest, stats.Median(row.Values(sampleTime)))
		}
	}
	if step <= r.Margin()*shortest {
		return ""
	}
	return fmt.Sprintf("The clock is too coarse: it moves in steps of %s, and samples are as short as %s.",
		duration(step), duration(shortest))
}

// imprecise returns the comparisons whose intervals are wider than --precision asked for.
func (r *Report) imprecise() []Pair {
	return filter(r.pairs(), func(p Pair) bool { return r.Precision > 0 && p.Ratio.HalfWidth() > r.Precision })
}

func (r *Report) precisionCaution() string {
	wide := r.imprecise()
	if len(wide) == 0 {
		return ""
	}
	byWidth := func(a, b Pair) int { return cmp.Compare(a.Ratio.HalfWidth(), b.Ratio.HalfWidth()) }
	widest := slices.MaxFunc(wide, byWidth)
	width := "has no interval"
	if widest.Ratio.Bounded() {
		width = "is at ±" + percent(widest.Ratio.HalfWidth())
	}
	return fmt.Sprintf("--precision %.3g%% was not reached in %d of %s. %s %s.",
		100*r.Precision, len(wide), plural(len(r.pairs()), "comparison"), widest.Subject(), width)
}
