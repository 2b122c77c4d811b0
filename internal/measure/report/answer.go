package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/stats"
)

// An Answer is the summary with which the terminal, the page and report.md all open.
type Answer struct {
	Headline string
	Findings []Finding
	Sections []Section // none is empty

	report *Report
}

// A Section is sentences under a title, the most important first.
type Section struct {
	Title string
	Lines []string
}

const cautionTitle = "Caution"

// IsCaution reports whether the section is the one that no output may cut short.
func (s Section) IsCaution() bool { return s.Title == cautionTitle }

// Answer sums up the run.
func (r *Report) Answer() Answer {
	sections := []Section{
		{"Failed", r.failures()},
		{"Not compared", r.uncompared()},
		{"Without a time", r.untimedLines()},
		{"Unclear", r.doubts()},
		{"Worst cases", r.worstLines()},
		{"Start-up, which every time includes", r.startUpLines()},
		{"Why", r.Reasons},
		{"About the cases", r.caseWarnings()},
		{cautionTitle, r.Cautions()},
	}
	hasLines := func(s Section) bool { return len(s.Lines) > 0 }
	return Answer{r.headline(), r.findings(), filter(sections, hasLines), r}
}

// Table sets the findings in columns.
func (a Answer) Table() Table {
	r := a.report
	t := Table{Figures: []int{3}}
	t.Head = []string{"game", r.WorkloadNoun(), r.ContenderNoun(), "time", "verdict", "95% interval", ""}
	if r.OfBenchmarks() {
		t.Head[0] = "package"
	}
	for _, f := range a.Findings {
		game := r.shortName(f.Workload.Group)
		if len(r.Games) == 1 && r.OfBenchmarks() {
			game = "" // the headline names it
		}
		t.add(game, f.Workload.Name, f.Who, f.Time, f.Says, f.Pair.Interval(), f.Remark)
	}
	return t.withoutEmptyColumns()
}

// Note says why the times of the findings do not divide into their factors.
func (a Answer) Note() string {
	if !slices.ContainsFunc(a.Findings, func(f Finding) bool { return f.Pair.To != nil }) {
		return ""
	}
	return a.report.medianNote()
}

func (r *Report) headline() string {
	var headline string
	switch {
	case len(r.Measurements) == 0:
		return "Where the engine spends."
	case len(r.History) > 0:
		headline = r.historyHeadline()
	case r.OfChanges():
		headline = changesHeadline(r.pairs())
	default:
		headline = r.raceHeadline()
	}
	failed := filter(r.ranked(), (*Workload).failed)
	if len(failed) > 0 {
		headline += " " + plural(len(failed), "benchmark") + " failed."
	}
	if len(r.Games) == 1 && r.OfBenchmarks() {
		return r.Games[0].Name + ": " + headline
	}
	return headline
}

func (w *Workload) failed() bool {
	return slices.ContainsFunc(w.Declined, func(d result.Declined) bool { return d.Failed })
}

func (r *Report) historyHeadline() string {
	changes, span := r.changes(), plural(len(r.History)-1, "commit")
	narrowed := filter(changes, func(c Change) bool { return len(c.suspects()) == 1 })
	text := fmt.Sprintf("%s in %s, %d narrowed to one commit", plural(len(changes), "change"), span, len(narrowed))
	if len(changes) == 0 {
		text = "No change is shown in " + span
	}
	unclear := filter(r.pairs(), func(p Pair) bool { return p.Verdict == stats.Unclear })
	if len(unclear) > 0 {
		text += "; " + plural(len(unclear), "step") + " unclear"
	}
	return text + "."
}

func changesHeadline(pairs []Pair) string {
	switch {
	case len(pairs) == 0:
		return "Nothing could be compared."
	case !slices.ContainsFunc(pairs, Pair.differs):
		return "No change in time is shown: " + tally(pairs) + "."
	}
	return tally(pairs) + "."
}

// tally counts the verdicts, such as "2 slower, 40 the same".
func tally(pairs []Pair) string {
	var parts []string
	for _, verdict := range []stats.Verdict{stats.Slower, stats.Faster, stats.Same, stats.Unclear} {
		n := len(filter(pairs, func(p Pair) bool { return p.Verdict == verdict }))
		if n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, strings.Replace(string(verdict), "same", "the same", 1)))
		}
	}
	return strings.Join(parts, ", ")
}

func (r *Report) raceHeadline() string {
	contests := filter(r.contests(), func(w *Workload) bool { return len(w.Rows) > 1 })
	if len(r.ranked()) == 0 {
		return "Only sweeps were measured."
	} else if len(contests) == 0 {
		return fmt.Sprintf("%s timed, with nothing to compare.", plural(len(r.contests()), r.WorkloadNoun()))
	}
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
	text := fmt.Sprintf("%s wins %d of %s", winners[0], wins[winners[0]], plural(len(contests), r.WorkloadNoun()))
	for _, name := range winners[1:] {
		text += fmt.Sprintf(", %s %d", name, wins[name])
	}
	if ties > 0 {
		text += fmt.Sprintf("; no single winner in %d", ties)
	}
	return text + "."
}

// uncompared names what has no time to stand against, though nothing failed.
func (r *Report) uncompared() (lines []string) {
	for _, w := range r.ranked() {
		var alone []string
		for _, row := range w.Rows {
			if row.To == nil && find(w.Rows, func(other *Row) bool { return other.To == row }) == nil {
				alone = append(alone, row.Label)
			}
		}
		switch {
		case w.failed():
		case w.Kind == result.Benchmark && len(w.Declined) > 0:
			d := w.Declined[0]
			reason, _, _ := strings.Cut(d.Reason, "\n")
			lines = append(lines, fmt.Sprintf("%s, in %s: %s", w.Title(), d.Label, reason))
		case len(w.Rows)+len(w.Untimed) == 0:
			lines = append(lines, w.Title()+" was declined by every engine")
		case r.OfChanges() && len(alone) > 0:
			lines = append(lines, w.Title()+": "+strings.Join(alone, ", ")+" played on one side only")
		}
	}
	return lines
}

// doubts words the unclear verdicts, the largest estimate first.
func (r *Report) doubts() (lines []string) {
	pairs := r.pairs()
	if !r.OfChanges() {
		pairs = nil
		for _, w := range r.contests() {
			pairs = append(pairs, w.pairs()...)
			for _, row := range w.tied() {
				if row.To != w.Best && w.Best.To != row {
					pairs = append(pairs, w.Versus(row, w.Best))
				}
			}
		}
	}
	pairs = filter(pairs, func(p Pair) bool { return p.Verdict == stats.Unclear })
	slices.SortStableFunc(pairs, func(a, b Pair) int { return cmp.Compare(b.size(), a.size()) })
	for _, p := range pairs {
		lines = append(lines, fmt.Sprintf("%s against %s is %s; %s", p.Subject(), p.To.Label, p.Interval(), p.Needs()))
	}
	if r.OfChanges() && len(r.History) == 0 && len(lines) > 1 {
		return []string{fmt.Sprintf("The largest of %d: %s", len(lines), lines[0])} // each is a finding too
	}
	return lines
}

func (r *Report) caseWarnings() (lines []string) {
	for _, w := range r.ranked() {
		for _, warning := range w.Warnings {
			lines = append(lines, w.Title()+": "+warning)
		}
	}
	return lines
}

func (r *Report) startUpLines() (lines []string) {
	for _, g := range r.Games {
		for _, w := range filter(g.Workloads, func(w *Workload) bool { return w.Kind == result.StartUp }) {
			var times []string
			for _, row := range w.Ranking {
				times = append(times, row.Label+" "+duration(row.NsPerOp))
			}
			lines = append(lines, strings.Join(times, ", "))
		}
	}
	return lines
}
