package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/stats"
)

// A Finding is one line of the answer: a contender on a workload, and how it did.
type Finding struct {
	Workload  *Workload
	Pair      Pair // zero if nothing was compared
	Who, Time string
	Says      string
	Remark    string
}

func (r *Report) findings() (findings []Finding) {
	switch {
	case len(r.History) > 0:
		for _, c := range r.changes() {
			f := c.finding()
			f.Workload, f.Who, f.Remark = c.track.Workload, c.track.Engine, join("; ", c.Where(), f.Remark)
			findings = append(findings, f)
		}
	case r.OfChanges():
		for _, p := range worstFirst(r.pairs()) {
			findings = append(findings, p.finding())
		}
	default:
		workloads := r.contests()
		for _, w := range workloads {
			findings = append(findings, w.Outcome())
			findings = append(findings, w.followers(len(workloads) == 1)...)
		}
	}
	return findings
}

// contests returns the workloads whose winners the answer names. Worst cases have a section of their own.
func (r *Report) contests() []*Workload {
	played := filter(r.ranked(), func(w *Workload) bool { return len(w.Rows) > 0 })
	usual := filter(played, func(w *Workload) bool { return w.Kind != result.Worst })
	if len(usual) == 0 {
		return played
	}
	return usual
}

// byConcern puts slowdowns first, then gains, other figures that changed, and
// doubts; within each, the largest first.
func byConcern(a, b Pair) int {
	class := func(p Pair) int {
		return slices.Index([]bool{
			p.Verdict == stats.Slower, p.Verdict == stats.Faster,
			len(p.metricChanges()) > 0, p.Verdict == stats.Unclear, true,
		}, true)
	}
	return cmp.Or(class(a)-class(b), cmp.Compare(b.size(), a.size()))
}

func worstFirst(pairs []Pair) []Pair { return slices.SortedStableFunc(slices.Values(pairs), byConcern) }

// finding words a pair as a change from one version to another.
func (p Pair) finding() Finding {
	w := p.Workload
	f := Finding{Workload: w, Pair: p, Says: p.Says(), Remark: join("; ", append(p.metricChanges(), p.Needs())...)}
	before, after := w.Time(p.To), w.Time(p.Of)
	_, unit, _ := strings.Cut(after, " ")
	f.Time = strings.TrimSuffix(before, " "+unit) + " → " + after
	if w.Kind != result.Benchmark || len(w.Rows)+len(w.Declined) > 2 {
		f.Who = p.Of.Label
	}
	return f
}

// Outcome says who won, and by how much: against the baseline if it beat that,
// or else against the nearest that it did beat. It needs at least one row.
func (w *Workload) Outcome() Finding {
	f := Finding{Workload: w, Who: w.Best.Label, Time: w.Time(w.Best)}
	rival := find(w.Ranking, func(row *Row) bool { return row != w.Best })
	if rival == nil {
		if w.Kind == result.Benchmark && len(w.Declined) == 0 {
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
	for _, row := range w.tied() {
		if row != f.Pair.To {
			f.Remark = join(" ", f.Remark, "≈", row.Label)
		}
	}
	if w.Kind == result.Benchmark {
		f.Remark = join("; ", append(f.Pair.metricChanges(), f.Remark)...)
	}
	if w.Next != nil && w.Next != f.Pair.To {
		f.Remark = join("; ", f.Remark, "next: "+w.Next.Label+", "+w.Versus(w.Next, w.Best).Says())
	}
	return f
}

// followers places those that did not win: every outside program against the one
// just ahead of it, and engines, the user's own or all, against the winner.
func (w *Workload) followers(all bool) (findings []Finding) {
	if len(w.Rows) == 2 && !w.WholeProcess {
		return nil // the outcome has said it
	}
	for i, row := range w.Ranking {
		if row == w.Best || !all && !row.Featured && !w.WholeProcess {
			continue
		}
		p := w.Versus(row, w.Best)
		if w.WholeProcess && i > 0 {
			p = w.Versus(row, w.Ranking[i-1])
		}
		f := Finding{Workload: w, Pair: p, Who: row.Label, Time: w.Time(row), Says: p.Sentence()}
		if row.To != nil && row.To != p.To {
			f.Remark = row.Sentence()
		}
		findings = append(findings, f)
	}
	return findings
}

// Gist sums up a workload in a few words.
func (w *Workload) Gist() string {
	if len(w.Rows) == 0 {
		return "not timed"
	}
	pairs := worstFirst(w.pairs())
	if !w.report.OfChanges() || len(pairs) == 0 {
		f := w.Outcome()
		return join(", ", f.Who, cmp.Or(f.Says, f.Time))
	}
	if len(pairs) == 1 {
		return pairs[0].Says()
	}
	return tally(pairs)
}
