package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/stats"
)

func isGiven(text string) bool { return text != "" }

// join leaves out the parts that are empty.
func join(separator string, parts ...string) string {
	return strings.Join(filter(parts, isGiven), separator)
}

func plural(n int, noun string) string {
	if n != 1 && strings.HasSuffix(noun, "s") {
		noun += "es"
	} else if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// some lists the first few names, and counts the rest.
func some(names []string) string {
	const most = 3
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}

// firstLine shortens a message that may hold a whole stack trace.
func firstLine(message string) string {
	line, _, _ := strings.Cut(message, "\n")
	return shortened(line, 200)
}

func shortened(text string, mostBytes int) string {
	if len(text) <= mostBytes {
		return text
	}
	return strings.ToValidUTF8(text[:mostBytes], "") + "…"
}

func shortCommit(commit string) string {
	const full, short = 40, 10
	if len(commit) >= full && !strings.HasPrefix(commit, "v") {
		return commit[:short] + strings.TrimLeft(commit, "0123456789abcdef")
	}
	return commit
}

// word names the verdict. In a unit other than time, "slower" and "faster" would mislead.
func (p Pair) word() string {
	switch {
	case p.Verdict == stats.Slower && !p.isTime():
		return "worse"
	case p.Verdict == stats.Faster && !p.isTime():
		return "better"
	}
	return string(p.Verdict)
}

// Says words the verdict, such as "12.3× faster", or "worse" in another unit.
func (p Pair) Says() string {
	switch {
	case p.To == nil:
		return ""
	case p.Of.Control:
		return "control"
	case p.differs() && p.isTime():
		return direction(p.Ratio.Value)
	}
	return p.word()
}

// Sentence is Says with the other row's name, such as "12.3× faster than queue".
func (p Pair) Sentence() string {
	switch {
	case p.differs():
		return p.Says() + " than " + p.To.Label
	case p.Verdict == stats.Same:
		return "the same as " + p.To.Label
	case p.isUnclear():
		return "unclear against " + p.To.Label
	}
	return p.Says()
}

// Interval words the confidence interval, the smaller end first. After a factor it gives factors. Otherwise
// it gives the change of the time in percent, or of another figure in its own unit.
func (p Pair) Interval() string {
	r := p.Ratio
	switch {
	case p.To == nil:
		return ""
	case !p.isTime():
		return p.amountInterval()
	case !r.Bounded():
		return "about " + direction(r.Value) + ", from too few samples"
	case p.Verdict == stats.Faster:
		return factors(1/r.High, 1/r.Low)
	case p.Verdict == stats.Slower:
		return factors(r.Low, r.High)
	}
	return changes(r)
}

// difference returns the interval of the value less the baseline's.
func (p Pair) difference() (low, high float64) {
	low, high = p.Worse()
	if p.HigherIsBetter {
		return -high, -low
	}
	return low, high
}

func (p Pair) amountInterval() string {
	low, high := p.difference()
	signed := func(v float64) string { return strings.Replace("+"+amount(v), "+-", "-", 1) }
	switch {
	case math.IsInf(high-low, 0):
		return "too few samples"
	case low == 0 && high == 0:
		return "exact"
	case low == high:
		return "exactly " + signed(low)
	case signed(low) == signed(high):
		return signed(low)
	}
	return signed(low) + " to " + signed(high)
}

// figures writes the baseline's figure and then the row's, such as "100 → 150 ns/op".
func (p Pair) figures() string {
	if !p.isTime() {
		return amount(p.BaselineValue) + " → " + amount(p.Value) + " " + p.Unit
	}
	before, after := p.Workload.Time(p.To), p.Workload.Time(p.Of)
	_, unit, _ := strings.Cut(after, " ")
	return strings.TrimSuffix(before, " "+unit) + " → " + after
}

// Needs says why a time is unclear, or what would make it clear, such as "needs about --time 4m".
func (p Pair) Needs() string {
	if !p.isUnclear() || !p.isTime() {
		return ""
	}
	r := p.Workload.report
	switch {
	case p.MayBeLayout:
		return "may be code layout"
	case r.Paired:
		return join(", ", p.floorRemark(), "needs "+timeFlag(p.secondsToClear()))
	}
	times := r.TimesLonger(p.Workload.Measurement, p.Of.Series, p.To.Series)
	if times == 0 {
		return "needs a higher -count"
	}
	return "needs about -count " + roughly(math.Ceil(min(times, 1e4)*float64(len(p.Of.Samples))))
}

// floorRemark explains an interval that lies on one side and yet gives no verdict.
func (p Pair) floorRemark() string {
	if (p.Ratio.Low > 1 || p.Ratio.High < 1) && p.Ratio.Size() <= 1+p.Workload.Floor {
		return "within the noise floor"
	}
	return ""
}

// timeFlag rounds up to a value that a person would type.
func timeFlag(seconds float64) string {
	const minute, hour, day = 60, 3600, 86400
	switch {
	case seconds == 0:
		return "a longer --time"
	case seconds <= 90:
		return fmt.Sprintf("about --time %.0fs", 5*math.Ceil(seconds/5))
	case seconds <= 90*minute:
		return fmt.Sprintf("about --time %.0fm", math.Ceil(seconds/minute))
	case seconds <= day:
		return fmt.Sprintf("about --time %.0fh", math.Ceil(seconds/hour))
	}
	return "a --time of over a day"
}

// Subject names what is compared, within the whole run.
func (p Pair) Subject() string { return p.Workload.Title() + ": " + p.Of.Label }

// tally counts the verdicts of pairs in one unit, such as "2 slower, 40 the same".
func tally(pairs []Pair) string {
	var parts []string
	for _, verdict := range []stats.Verdict{stats.Slower, stats.Faster, stats.Same, stats.Unclear} {
		if alike := filter(pairs, func(p Pair) bool { return p.Verdict == verdict }); len(alike) > 0 {
			parts = append(parts, fmt.Sprint(len(alike), " ", strings.Replace(alike[0].word(), "same", "the same", 1)))
		}
	}
	return strings.Join(parts, ", ")
}

// Where names the commit that made the step's difference, or the range that is left.
func (s Step) Where() string {
	suspects := s.suspects()
	if len(suspects) == 1 {
		return fmt.Sprintf("in commit %s: %s", shortCommit(suspects[0].ID), suspects[0].Subject)
	}
	return fmt.Sprintf("among %d commits in %s", len(suspects), s.commitRange())
}

func (s Step) commitRange() string {
	return shortCommit(s.track.commits[s.from].ID) + ".." + shortCommit(s.track.commits[s.to].ID)
}

// Title names the track within the whole run.
func (t *Track) Title() string { return join(": ", t.Workload.Title(), t.Label) }

// Title names the workload within the whole run.
func (w *Workload) Title() string {
	if w.report.soleGroup() != "" {
		return w.Name
	}
	return w.report.shortName(w.Group) + " " + w.Name
}

// Unit is that of Row.NsPerUnit, such as "ns/op".
func (w *Workload) Unit() string { return "ns/" + w.Terms.Unit }

// Time writes a row's time with its unit.
func (w *Workload) Time(row *Row) string {
	if w.Terms.Shown == w.Terms.Op {
		return duration(row.NsPerOp) + "/" + w.Terms.Op
	}
	return Number(row.NsPerUnit) + " " + w.Unit()
}

// Peak writes the most memory that the row's processes held, or "" if that is not known.
func (row *Row) Peak() string { return memory(row.PeakBytes) }

// metricsText words the row's other figures, such as "16 B/op, 1 allocs/op".
func (row *Row) metricsText() (text string) {
	for _, m := range row.Metrics {
		text = join(", ", text, amount(m.Value)+" "+m.Unit)
	}
	return text
}

func clockName(clock string) string {
	if clock == "" {
		return ""
	}
	return strings.Replace(clock, "cpu", "CPU", 1) + " time"
}

// Facts says how a workload was measured.
func (w *Workload) Facts() string {
	if len(w.Series) == 0 {
		return "not timed"
	}
	rounds := len(w.Series[0].Samples)
	if !w.report.Paired {
		return plural(rounds, "run") + " of " + w.Series[0].Label + ", not paired"
	}
	var pool string
	if w.Terms.Unit != w.Terms.Op {
		pool = plural(w.Cases, w.Terms.Op)
		if 0 < w.Slice && w.Slice < w.Cases {
			pool += fmt.Sprintf(" in slices of %d", w.Slice)
		}
	}
	effort := plural(rounds, "round")
	if rounds < w.Rounds {
		effort += fmt.Sprintf(" of the %d planned", w.Rounds)
	}
	processes := (rounds + w.PerProcess - 1) / w.PerProcess
	effort += fmt.Sprintf(" in %s and %s", plural(processes, "process"), plural(max(1, w.Layouts), "layout"))
	facts := join(", ", pool, effort, clockName(w.Clock))
	if w.hasFloor() {
		facts += "; noise floor " + percent(w.Floor)
	}
	return facts
}

// Absences says who has no figures, and why.
func (w *Workload) Absences() (lines []string) {
	for _, d := range w.Declined {
		verb := "was not timed"
		if d.Failed {
			verb = "failed"
		}
		lines = append(lines, fmt.Sprintf("%s %s: %s", d.Label, verb, d.Reason))
	}
	return lines
}

// line names the absence within the whole run.
func (a Absence) line() Line {
	format := "%s, in %s: %s"
	if a.Failed {
		format = "%s failed in %s: %s"
	}
	return Line{fmt.Sprintf(format, a.Workload.Title(), a.Label, firstLine(a.Reason)), a.Workload.ID}
}

// clocks returns the clock by which most was measured, and says how much was measured by the other.
func (r *Report) clocks() (usual, others string) {
	counts := map[string]int{}
	for _, w := range r.ranked() {
		if len(w.Rows) > 0 {
			counts[w.Clock]++
		}
	}
	clocks := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], strings.Compare(a, b))
	})
	if len(clocks) == 0 {
		return r.Environment.Clock, ""
	}
	for _, clock := range clocks[1:] {
		others += fmt.Sprintf(" (%s for %s)", clockName(clock), plural(counts[clock], r.Terms.Workload))
	}
	return clocks[0], others
}

// Setting describes the machine and the build in one line.
func (r *Report) Setting() string {
	e := r.Environment
	parts := []string{e.CPU, e.OS + "/" + e.Arch, e.Go, strings.Join(shownArguments(r.Settings), " ")}
	if e.Commit != "unknown" && e.Commit != "" {
		parts = append(parts, "commit "+shortCommit(e.Commit))
	}
	if base := cmp.Or(r.BaseLabel, shortCommit(e.BaseCommit)); base != "" {
		parts = append(parts, "against "+base)
	}
	usual, others := r.clocks()
	parts = append(parts, clockName(usual)+others)
	if r.Paired && len(r.Measurements) > 0 {
		parts = append(parts, plural(max(1, r.Layouts), "layout"))
	}
	isUnknown := func(part string) bool { return part == "" || part == "/" || part == "unknown" }
	return strings.Join(slices.DeleteFunc(parts, isUnknown), ", ")
}

// timesNote says why two times need not divide into their factor, or "" if they do.
func (r *Report) timesNote() string {
	isTotal := func(m *result.Measurement) bool { return len(m.ProcessLayouts) > 0 }
	switch {
	case slices.ContainsFunc(r.Measurements, isTotal):
		return ""
	case !r.Paired:
		return "Times are medians. Factors compare geometric means, so they can differ from a quotient of times."
	}
	return "Times are medians. Factors come from paired rounds, so they can differ from a quotient of times."
}

// Legend explains the verdicts.
func (r *Report) Legend() string {
	return fmt.Sprintf("The intervals of one %s hold together with %.0f%% confidence. "+
		`"faster" and "slower" need an interval that lies on one side, and a difference that neither noise `+
		`nor the layout of the code explains; "same" needs an interval within %.3g%%; all else is "unclear". `+
		"An interval in percent is the change in time, so minus is faster. "+
		"≈ marks those not shown to be slower than the winner.",
		r.Terms.Workload, 100*stats.Confidence, 100*r.Margin())
}
