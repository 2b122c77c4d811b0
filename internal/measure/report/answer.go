package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/stats"
)

// An Answer is the summary with which the terminal, the page and report.md all open.
type Answer struct {
	Headline string
	Findings []Finding
	Sections []Section // each has lines

	report *Report
}

// A Finding is one line of the answer: a contender on a workload, and how it did.
type Finding struct {
	Workload *Workload
	Pair     Pair   // zero if nothing was compared
	Link     string // the id of the table or chart that holds its figures
	Who      string
	Time     string // or the figures in another unit
	Peak     string
	Says     string
	Remark   string
}

// The titles of the sections that an output treats in a way of its own.
const (
	failedTitle  = "Failed"
	whyTitle     = "Why"
	cautionTitle = "Caution"
)

// IsCaution reports whether the section is the one that an output cuts short last.
func (s Section) IsCaution() bool { return s.Title == cautionTitle }

// Answer sums up the run.
func (r *Report) Answer() Answer {
	failed, uncompared := r.absences()
	sections := slices.Concat([]Section{
		{Title: failedTitle, Lines: failed},
		{Title: "Not compared", Lines: uncompared},
		{Title: "Other units", Lines: r.unitLines()},
		{Title: "Unclear", Lines: r.doubts()},
		{Title: "Not measured", Lines: r.unreachedLines()},
	}, r.sections, []Section{
		{Title: whyTitle, Lines: r.Reasons},
		{Title: cautionTitle, Lines: r.cautionLines()},
	})
	return Answer{r.headline(), r.findings(), withLines(sections), r}
}

func withLines(sections []Section) []Section {
	return filter(sections, func(s Section) bool { return len(s.Lines) > 0 })
}

// plainLines makes lines without links of the texts that are not empty.
func plainLines(texts ...string) []Line {
	return gather(filter(texts, isGiven), func(text string) []Line { return []Line{{Text: text}} })
}

func texts(lines []Line) []string {
	return gather(lines, func(l Line) []string { return []string{l.Text} })
}

// Table sets the findings in columns.
func (a Answer) Table() Table {
	r := a.report
	t := Table{Figures: []int{3, 4}}
	t.Head = []string{
		r.Terms.Group, r.Terms.Workload, r.Terms.Contender, "time", "peak memory", "verdict", "95% interval", "",
	}
	for _, f := range a.Findings {
		group := r.shortName(f.Workload.Group)
		if r.soleGroup() != "" {
			group = ""
		}
		if f.Workload.NoTime || f.Pair.To != nil && !f.Pair.isTime() {
			t.Head[3] = "figure"
		}
		t.add(group, f.Workload.Name, f.Who, f.Time, f.Peak, f.Says, f.Pair.Interval(), f.Remark)
	}
	return t.withoutEmptyColumns()
}

// Note says why the times of the findings do not divide into their factors, if they do not.
func (a Answer) Note() string {
	if !a.HasRatios() {
		return ""
	}
	return a.report.timesNote()
}

// HasRatios reports whether any finding compares two times.
func (a Answer) HasRatios() bool {
	return slices.ContainsFunc(a.Findings, func(f Finding) bool { return f.Pair.isTime() })
}

func (r *Report) headline() string {
	var headline string
	own := slices.IndexFunc(r.sections, func(s Section) bool { return s.Headline != "" })
	switch {
	case own >= 0 && len(r.ranked()) == 0:
		return r.sections[own].Headline
	case len(r.Measurements) == 0 && len(r.NotReached) > 0:
		return fmt.Sprintf("The change reaches no benchmark: %d not reached.", len(r.NotReached))
	case len(r.Measurements) == 0:
		return "Where the time goes."
	case len(r.History) > 0 && len(r.tracks()) > 0:
		headline = r.historyHeadline()
	case r.OfChanges():
		headline = r.changesHeadline()
	default:
		headline = r.raceHeadline()
	}
	if failed := filter(r.ranked(), (*Workload).failed); len(failed) > 0 {
		headline += " " + plural(len(failed), r.Terms.Workload) + " failed."
	}
	return join(": ", r.soleGroup(), headline)
}

func (r *Report) historyHeadline() string {
	changes, commits := r.changes(), plural(len(r.History)-1, "commit")
	narrowed := filter(changes, func(c Step) bool { return len(c.suspects()) == 1 })
	text := fmt.Sprintf("%s in %s, %d narrowed to one commit", plural(len(changes), "change"), commits, len(narrowed))
	if len(changes) == 0 {
		text = "No change is shown in " + commits
	}
	if unclear := filter(r.pairs(), Pair.isUnclear); len(unclear) > 0 {
		text += "; " + plural(len(unclear), "step") + " unclear"
	}
	if unseen := r.unseenCommits(); unseen > 0 {
		text += "; " + plural(unseen, "commit") + " not measured"
	}
	return text + "."
}

func (r *Report) changesHeadline() string {
	pairs, units := r.pairs(), r.unitPairs()
	text := tally(pairs)
	switch {
	case len(pairs) > 0 && !slices.ContainsFunc(pairs, Pair.differs):
		text = "No change in time is shown: " + text
	case len(pairs)+len(units) == 0 && r.CheckCompared() == nil:
		text = "The change reaches no benchmark that runs on both sides"
	case len(pairs)+len(units) == 0:
		text = "Nothing could be compared"
	}
	if len(pairs) > 0 {
		units = filter(units, Pair.isNews)
	}
	var parts []string
	for _, alike := range byUnit(units) {
		parts = append(parts, tally(alike)+" in "+alike[0].Unit)
	}
	text = join("; ", text, some(parts))
	if len(r.NotReached) > 0 {
		text += fmt.Sprintf("; %d not reached", len(r.NotReached))
	}
	return text + "."
}

// byUnit groups pairs by their unit, in the order in which the units first occur.
func byUnit(pairs []Pair) (groups [][]Pair) {
	index := map[string]int{}
	for _, p := range pairs {
		if _, isKnown := index[p.Unit]; !isKnown {
			index[p.Unit] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[p.Unit]] = append(groups[index[p.Unit]], p)
	}
	return groups
}

func (r *Report) raceHeadline() string {
	contests := filter(r.contests(), func(w *Workload) bool { return len(w.Rows) > 1 })
	swept := filter(r.ranked(), func(w *Workload) bool { return w.Sweep != nil })
	switch {
	case len(r.ranked()) == 0:
		return "Only sweeps were measured."
	case len(contests) > 0:
		return r.winnersHeadline(contests)
	case len(swept) == 1:
		return "The time of " + swept[0].Title() + " " + swept[0].growth() + "."
	case len(swept) > 1:
		exponent := func(w *Workload) float64 { return *w.Sweep.Curves[0].Exponent }
		steepest := slices.MaxFunc(swept, func(a, b *Workload) int { return cmp.Compare(exponent(a), exponent(b)) })
		return fmt.Sprintf("Of %d curves, the steepest is that of %s: its time %s.",
			len(swept), steepest.Title(), steepest.growth())
	case len(r.unitPairs()) > 0 || r.CheckCompared() != nil:
		return r.changesHeadline()
	}
	return fmt.Sprintf("%s timed, with nothing to compare.", plural(len(r.contests()), r.Terms.Workload))
}

// growth words the exponent of a workload whose rows are sizes.
func (w *Workload) growth() string {
	return fmt.Sprintf("goes as %s^%.2f", w.Axis, *w.Sweep.Curves[0].Exponent)
}

func (r *Report) winnersHeadline(contests []*Workload) string {
	var winners []string
	wins, ties := map[string]int{}, 0
	for _, w := range contests {
		if len(w.tied()) > 0 || w.Outcome().Pair.Verdict != stats.Faster {
			ties++
			continue
		}
		if wins[w.Best.Label] == 0 {
			winners = append(winners, w.Best.Label)
		}
		wins[w.Best.Label]++
	}
	if len(winners) == 0 {
		return "No single winner is shown."
	} else if len(contests) == 1 {
		return fmt.Sprintf("%s wins: %s.", winners[0], contests[0].Outcome().Says)
	}
	slices.SortStableFunc(winners, func(a, b string) int { return wins[b] - wins[a] })
	text := fmt.Sprintf("%s wins %d of %s", winners[0], wins[winners[0]], plural(len(contests), r.Terms.Workload))
	for _, name := range winners[1:] {
		text += fmt.Sprintf(", %s %d", name, wins[name])
	}
	if ties > 0 {
		text += fmt.Sprintf("; no single winner in %d", ties)
	}
	return text + "."
}

func (r *Report) findings() (findings []Finding) {
	// Where there is a time, another unit has a line only if it changed.
	units := filter(r.unitPairs(), func(p Pair) bool {
		return p.Workload.NoTime && (p.Value != 0 || p.BaselineValue != 0) || r.OfChanges() && p.isNews()
	})
	switch {
	case len(r.History) > 0:
		for _, c := range r.changes() {
			f := c.finding()
			f.Workload, f.Who, f.Remark = c.track.Workload, c.track.Label, c.Where()
			findings = append(findings, f)
		}
	case r.OfChanges():
		units = append(units, r.pairs()...)
	default:
		findings = r.raceFindings()
	}
	for _, p := range worstFirst(units) {
		findings = append(findings, p.finding())
	}
	usual, _ := r.clocks()
	for i, f := range findings {
		if f.Pair.isTime() && f.Workload.Clock != usual {
			findings[i].Remark = join("; ", f.Remark, clockName(f.Workload.Clock))
		}
	}
	return findings
}

func (r *Report) raceFindings() (findings []Finding) {
	contests := r.contests()
	for _, w := range contests {
		findings = append(findings, w.Outcome())
		findings = append(findings, w.followers(len(contests) == 1)...)
	}
	for _, w := range r.ranked() {
		if w.Sweep != nil {
			findings = append(findings, w.sweepFinding())
		} else if len(w.Untimed) == 1 {
			findings = append(findings, Finding{Workload: w, Link: w.ID, Time: w.Untimed[0].metricsText()})
		}
	}
	return findings
}

// finding words a pair as a change from one version to another.
func (p Pair) finding() Finding {
	w := p.Workload
	f := Finding{Workload: w, Pair: p, Link: w.ID, Time: p.figures(), Says: p.Says(), Remark: p.Needs()}
	if w.Benchmark == "" || len(w.labels()) > 2 || !w.report.OfChanges() {
		f.Who = p.Of.Label
	}
	return f
}

func (w *Workload) sweepFinding() Finding {
	c := w.Sweep.Curves[0]
	last := len(c.X) - 1
	f := Finding{Workload: w, Link: w.ID + "-sweep", Says: w.growth()}
	f.Who = w.Axis + " = " + tickLabel(c.X[0]) + " → " + tickLabel(c.X[last])
	f.Time = duration(c.NsPerUnit[0]) + " → " + duration(c.NsPerUnit[last]) + "/" + w.Terms.Unit
	if last > 1 {
		f.Remark = fmt.Sprintf("%s^%.2f over the last two", w.Axis, *c.Top)
	}
	return f
}

// placing starts a finding on a row of a contest.
func (w *Workload) placing(row *Row) Finding {
	return Finding{Workload: w, Link: w.ID, Who: row.Label, Time: w.Time(row), Peak: row.Peak()}
}

// Outcome says who won, and by how much: against the baseline if it beat that,
// or else against the nearest that it did beat. It needs at least one row.
func (w *Workload) Outcome() Finding {
	f := w.placing(w.Best)
	rival := find(w.Ranking, func(row *Row) bool { return row != w.Best })
	if rival == nil {
		if w.Benchmark != "" && len(w.Declined) == 0 {
			f.Who = "" // of a single file
		}
		f.Remark = w.Best.metricsText()
		return f
	}
	f.Pair = w.Best.Pair
	if f.Pair.Verdict != stats.Faster {
		f.Pair = w.Versus(w.Best, cmp.Or(w.Next, rival))
	}
	f.Says = f.Pair.Sentence()
	var remarks []string
	for _, p := range w.compareUnits(w.Best, f.Pair.To) {
		if p.isNews() && w.Terms.Shown == w.Terms.Op { // beside a time for another unit of work, it would mislead
			remarks = append(remarks, p.figures())
		}
	}
	for _, row := range w.tied() {
		if row != f.Pair.To {
			remarks = append(remarks, "≈ "+row.Label)
		}
	}
	if w.Next != nil && w.Next != f.Pair.To {
		remarks = append(remarks, "next: "+w.Next.Label+", "+w.Versus(w.Next, w.Best).Says())
	}
	f.Remark = strings.Join(remarks, "; ")
	return f
}

// followers places those that did not win. Featured rows always get a line, and so does every row
// of a ladder or with a peak memory to weigh. The others get one only if all is set.
func (w *Workload) followers(all bool) (findings []Finding) {
	isRanking := w.Terms.Ladder || w.hasPeaks()
	if len(w.Rows) == 2 && !isRanking {
		return nil // the outcome has said it
	}
	for i, row := range w.Ranking {
		if row == w.Best || !all && !row.Featured && !isRanking {
			continue
		}
		f := w.placing(row)
		f.Pair = w.Versus(row, w.Best)
		if w.Terms.Ladder && i > 0 {
			f.Pair = w.Versus(row, w.Ranking[i-1])
		}
		f.Says = f.Pair.Sentence()
		if row.To != nil && row.To != f.Pair.To {
			f.Remark = row.Sentence()
		}
		findings = append(findings, f)
	}
	return findings
}

// Gist sums up a workload in a few words.
func (w *Workload) Gist() string {
	pairs := w.pairs()
	switch {
	case len(w.Rows) == 0:
		return cmp.Or(tally(w.Units), "not timed")
	case w.Sweep != nil:
		return w.growth()
	case !w.report.OfChanges() || len(pairs) == 0:
		f := w.Outcome()
		return join(", ", f.Who, cmp.Or(f.Says, f.Time))
	case len(pairs) > 1:
		return tally(pairs)
	}
	gist := pairs[0].Says()
	for _, p := range filter(w.Units, Pair.isNews) {
		gist += ", " + p.word() + " in " + p.Unit
	}
	return gist
}
