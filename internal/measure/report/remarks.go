package report

// This file words what stands below the findings: what failed, what is unclear, and what to beware of.

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/stats"
)

// absences names the contenders that failed, and what has nothing to stand against though nothing failed.
func (r *Report) absences() (failed, uncompared []Line) {
	for _, w := range r.ranked() {
		isAlone := func(row *Row) bool {
			return row.To == nil && find(w.Rows, func(other *Row) bool { return other.To == row }) == nil
		}
		alone := gather(filter(w.Rows, isAlone), func(row *Row) []string { return []string{row.Label} })
		switch {
		case w.failed():
			failed = append(failed, w.failure().line())
		case w.Benchmark != "" && len(w.Declined) > 0:
			uncompared = append(uncompared, Absence{w, w.Declined[len(w.Declined)-1]}.line())
		case len(w.Series) == 0:
			uncompared = append(uncompared, Line{w.Title() + " was declined by every " + w.Terms.Contender, w.ID})
		case r.OfChanges() && len(alone) > 0:
			uncompared = append(uncompared, Line{w.Title() + ": " + some(alone) + " played on one side only", w.ID})
		}
	}
	return failed, uncompared
}

// failure merges the workload's failures into one, with the latest reason.
func (w *Workload) failure() Absence {
	merged := result.Declined{Failed: true}
	for _, d := range w.Declined {
		if d.Failed {
			merged.Label = join(" and ", merged.Label, d.Label)
			merged.Reason = d.Reason
		}
	}
	return Absence{w, merged}
}

// unitLines counts the verdicts in each unit other than time. Units with the same counts share a line.
// Sizes of one job, and rivals on a pool of cases, differ by design: their verdicts are left to the tables.
func (r *Report) unitLines() (lines []Line) {
	isCounted := func(p Pair) bool { return r.OfChanges() || p.Workload.Benchmark != "" && p.Workload.Sweep == nil }
	var counts []string
	units := map[string][]string{}
	for _, alike := range byUnit(filter(r.unitPairs(), isCounted)) {
		count := tally(alike)
		if units[count] == nil {
			counts = append(counts, count)
		}
		units[count] = append(units[count], alike[0].Unit)
	}
	for _, count := range counts {
		text := strings.Join(units[count], ", ") + ": " + count
		if len(units[count]) > 1 {
			text += ", in each"
		}
		lines = append(lines, Line{Text: text})
	}
	return lines
}

// doubts words the unclear times, the largest estimate first.
func (r *Report) doubts() (lines []Line) {
	for _, s := range gather(r.tracks(), func(t *Track) []Step { return t.Unrepeated }) {
		text := fmt.Sprintf("%s read %s in %s, but not when it was measured again",
			s.track.Title(), s.Says(), s.commitRange())
		lines = append(lines, Line{text, s.Workload.ID})
	}
	pairs := r.pairs()
	if !r.OfChanges() {
		pairs = gather(r.contests(), (*Workload).decidingPairs)
	}
	pairs = worstFirst(filter(pairs, Pair.isUnclear))
	prefix := ""
	if r.OfChanges() && len(r.History) == 0 && len(pairs) > 1 { // each is a finding too
		prefix = fmt.Sprintf("The largest of %d: ", len(pairs))
		pairs = pairs[:1]
	}
	for _, p := range pairs {
		text := fmt.Sprintf("%s%s against %s is %s; %s", prefix, p.Subject(), p.To.Label, p.Interval(), p.Needs())
		lines = append(lines, Line{text, p.Workload.ID})
	}
	return lines
}

// decidingPairs returns each row against its baseline, and each that shares the win against the best.
func (w *Workload) decidingPairs() []Pair {
	pairs := w.pairs()
	for _, row := range w.tied() {
		if row.To != w.Best && w.Best.To != row {
			pairs = append(pairs, w.Versus(row, w.Best))
		}
	}
	return pairs
}

// unreachedLines says what the verdicts are silent about.
func (r *Report) unreachedLines() (lines []Line) {
	if len(r.Unexecuted) > 0 {
		text := fmt.Sprintf("No benchmark executes %s: %s",
			plural(len(r.Unexecuted), "changed function"), some(r.Unexecuted))
		lines = append(lines, Line{text, unreachedID})
	}
	if len(r.NotReached) > 0 {
		names := gather(r.NotReached, func(p result.Place) []string { return []string{p.Benchmark} })
		text := fmt.Sprintf("The change does not reach %s: %s", plural(len(names), "benchmark"), some(names))
		lines = append(lines, Line{text, unreachedID})
	}
	return lines
}

const unreachedID = "unreached"

// Unreached lists in full what unreachedLines counts. It has no lines if everything was measured.
func (r *Report) Unreached() Detail {
	d := Detail{ID: unreachedID, Title: "Not measured"}
	for _, function := range r.Unexecuted {
		d.Lines = append(d.Lines, "Changed, but executed by no benchmark: "+function)
	}
	for _, place := range r.NotReached {
		d.Lines = append(d.Lines, "Not reached: "+place.Package+" "+place.Benchmark)
	}
	return d
}

// Cautions are what a reader must know before trusting any figure.
func (r *Report) Cautions() []string { return texts(r.cautionLines()) }

func (r *Report) cautionLines() []Line {
	var unpaired, unfinished string
	if !r.Paired {
		unpaired = "These runs were not paired and had no control, " +
			"so drift can pass for a difference. Check a small one with boardbench " + r.Terms.Command + "."
	}
	if !r.Complete {
		unfinished = "This run did not finish. Only its finished rounds are shown."
	}
	return slices.Concat(plainLines(unpaired, unfinished, r.clockCaution()), r.floorCaution(),
		plainLines(r.precisionCaution(), r.layoutCaution()), r.warningLines())
}

// warningLines gives each warning of the measurements once, with the workloads that it is about.
func (r *Report) warningLines() (lines []Line) {
	var warnings []string
	about := map[string][]*Workload{}
	ranked := r.ranked()
	for _, w := range ranked {
		for _, warning := range w.Warnings {
			if about[warning] == nil {
				warnings = append(warnings, warning)
			}
			about[warning] = append(about[warning], w)
		}
	}
	for _, warning := range warnings {
		titles := gather(about[warning], func(w *Workload) []string { return []string{w.Title()} })
		if !r.Paired && len(titles) == len(ranked) { // it is about the files
			titles = nil
		}
		lines = append(lines, Line{join(": ", some(titles), warning), about[warning][0].ID})
	}
	return lines
}

// highFloor is the noise floor above which everyday differences go unseen.
const highFloor = 0.1

// floorCaution counts every table that shows a floor, so that none shows a higher one than it names.
func (r *Report) floorCaution() []Line {
	tables := filter(r.all(), (*Workload).hasFloor)
	noisy := filter(tables, func(w *Workload) bool { return w.Floor > highFloor })
	if len(noisy) == 0 {
		return nil
	}
	worst := slices.MaxFunc(noisy, func(a, b *Workload) int { return cmp.Compare(a.Floor, b.Floor) })
	text := fmt.Sprintf("The noise floor is high in %d of %s, up to %s (%s), and hides smaller differences. "+
		"Use a quieter machine or a longer --time.",
		len(noisy), plural(len(tables), "measurement"), percent(worst.Floor), worst.Title())
	return []Line{{text, worst.ID}}
}

// clockCaution warns if one step of the clock is more of a sample than the margin.
func (r *Report) clockCaution() string {
	step, shortest := r.Environment.ClockStep, math.Inf(1)
	length := func(s result.Sample) float64 { return float64(s.Ops) * s.NsPerOp }
	// A benchmark may report an ns/op of its own, from which the length of a slice does not follow.
	isSliced := func(w *Workload) bool { return w.Benchmark != "" && len(w.ProcessLayouts) > 0 }
	for _, w := range slices.DeleteFunc(r.ranked(), isSliced) {
		for _, row := range w.Rows {
			shortest = min(shortest, stats.Median(row.Values(length)))
		}
	}
	if step <= r.Margin()*shortest {
		return ""
	}
	return fmt.Sprintf("The clock is too coarse: it moves in steps of %s, and samples are as short as %s.",
		duration(step), duration(shortest))
}

func (r *Report) layoutCaution() string {
	if !slices.ContainsFunc(r.pairs(), func(p Pair) bool { return p.MayBeLayout }) {
		return ""
	}
	return fmt.Sprintf("In fewer than %d code layouts, a difference under %.0f%% is unclear: "+
		"it may come from where the linker put the code.", result.FewestLayouts, 100*(result.LayoutReach-1))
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
