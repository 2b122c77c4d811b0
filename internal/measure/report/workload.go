package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/stats"
)

// A Workload is a measurement, analysed.
type Workload struct {
	*result.Measurement
	ID      string // for links
	Rows    []*Row // the baseline first; without the control
	Control *Row
	Floor   float64

	// Ranking is Rows by their median times, the fastest first.
	Ranking []*Row
	// Winners are the fastest row and those that are not shown to be slower than it.
	Winners []*Row
	// Best is the winner that gets the credit. It is auto only if auto wins alone.
	Best *Row
	// Next is the fastest engine that is shown to be slower than Best, if any.
	Next *Row

	Tracks []*Track // in a history
	// Untimed stands in for Rows if an imported benchmark reports other figures only.
	Untimed []*Row

	report *Report
}

// A Row is one contender on one workload. The figures are medians.
type Row struct {
	*result.Series
	Pair // against its baseline; zero if it has none

	NsPerOp, NsPerUnit, BytesPerOp, AllocsPerOp float64
	Metrics                                     []*Metric
}

func (r *Report) analyse(m *result.Measurement) *Workload {
	w := &Workload{Measurement: m, report: r}
	for _, series := range m.Series {
		median := func(figure func(result.Sample) float64) float64 { return stats.Median(series.Values(figure)) }
		row := &Row{
			Series:      series,
			NsPerUnit:   stats.Median(series.Times()),
			NsPerOp:     median(func(s result.Sample) float64 { return s.NsPerOp }),
			BytesPerOp:  median(func(s result.Sample) float64 { return s.BytesPerOp }),
			AllocsPerOp: median(func(s result.Sample) float64 { return s.AllocsPerOp }),
			Metrics:     w.metrics(series),
		}
		if series.Control {
			w.Control = row
		} else {
			w.Rows = append(w.Rows, row)
		}
	}
	if slices.ContainsFunc(w.Rows, func(row *Row) bool { return slices.Contains(row.Times(), 0) }) {
		w.Rows, w.Untimed = nil, w.Rows
	}
	if w.Control != nil { // first, since the other verdicts need its floor
		w.Control.Pair = w.compare(w.Control, w.Row(w.Control.Baseline))
		w.Floor, w.Control.Verdict = stats.Floor(w.Control.Ratio), ""
	}
	for _, row := range w.Rows {
		if row.Baseline != "" {
			row.Pair = w.compare(row, w.Row(row.Baseline))
		}
	}
	w.rank()
	return w
}

func (w *Workload) compare(of, to *Row) Pair {
	p := Pair{Workload: w, Of: of, To: to}
	c := w.report.Compare(w.Measurement, of.Series, to.Series)
	p.Ratio, p.Verdict, p.isLayoutDoubt = c.Ratio, c.Verdict, c.MayBeLayout
	return p
}

// Versus compares any two rows. A row and its baseline have the one ratio that
// they have everywhere. Other rows were picked after seeing the data, so their
// interval is corrected for every pair that might have been picked.
func (w *Workload) Versus(of, to *Row) Pair {
	switch {
	case of.To == to:
		return of.Pair
	case to.To == of:
		return to.reversed()
	}
	return w.compare(of, to)
}

func (w *Workload) rank() {
	if len(w.Rows) == 0 {
		return
	}
	byTime := func(a, b *Row) int { return cmp.Compare(a.NsPerUnit, b.NsPerUnit) }
	w.Ranking = slices.SortedStableFunc(slices.Values(w.Rows), byTime)
	behind := func(row, leader *Row) bool { return row != leader && w.Versus(row, leader).Verdict == stats.Slower }
	w.Winners = filter(w.Ranking, func(row *Row) bool { return !behind(row, w.Ranking[0]) })
	w.Best = cmp.Or(find(w.Winners, func(row *Row) bool { return !row.Delegates }), w.Winners[0])
	w.Next = find(w.Ranking, func(row *Row) bool {
		return !row.Delegates && !slices.Contains(w.Winners, row) && behind(row, w.Best)
	})
}

// tied returns the engines that share the win with Best. That auto does is no news.
func (w *Workload) tied() []*Row {
	return filter(w.Winners, func(row *Row) bool { return row != w.Best && !row.Delegates })
}

// pairs returns each row that has a baseline against it.
func (w *Workload) pairs() (pairs []Pair) {
	for _, row := range w.Rows {
		if row.To != nil {
			pairs = append(pairs, row.Pair)
		}
	}
	return pairs
}

// All returns the rows and the control.
func (w *Workload) All() []*Row {
	if w.Control == nil {
		return w.Rows
	}
	return append(slices.Clip(w.Rows), w.Control)
}

// Row returns the named contender's row, or nil.
func (w *Workload) Row(engine string) *Row {
	return find(w.Rows, func(row *Row) bool { return row.Label == engine })
}

// withoutRevision is the row's name less "@base" or its commit. For a benchmark's commit that leaves nothing.
func (row *Row) withoutRevision() string {
	name, _, hasRevision := strings.Cut(row.Label, "@")
	if !hasRevision && row.Commit != "" {
		return ""
	}
	return name
}

// Title names the workload within the whole run.
func (w *Workload) Title() string {
	if w.Kind == result.Benchmark && len(w.report.Games) == 1 {
		return w.Name
	}
	return w.report.shortName(w.Group) + " " + w.Name
}

// Unit is that of Row.NsPerMove.
func (w *Workload) Unit() string {
	if w.Kind == result.Benchmark {
		return "ns/op"
	}
	return "ns/move"
}

// Time writes a row's median time with its unit.
func (w *Workload) Time(row *Row) string {
	switch {
	case w.Kind == result.Benchmark:
		return duration(row.NsPerOp) + "/op"
	case w.WholeProcess:
		return duration(row.NsPerOp) + "/case"
	}
	return Number(row.NsPerUnit) + " ns/move"
}

func (w *Workload) hasFloor() bool { return w.Control != nil && w.Control.Ratio.Bounded() }

// Facts says how a workload was measured.
func (w *Workload) Facts() string {
	if len(w.Rows) == 0 {
		return "not timed"
	}
	rounds := len(w.Rows[0].Samples)
	if !w.report.Paired {
		return plural(rounds, "run") + " of " + w.Rows[0].Label + ", not paired; noise floor unknown"
	}
	var facts string
	if w.Slice < w.Cases {
		facts = fmt.Sprintf("%s in slices of %d, ", plural(w.Cases, "case"), w.Slice)
	} else if w.Kind != result.Benchmark {
		facts = plural(w.Cases, "case") + ", "
	}
	facts += plural(rounds, "round")
	if rounds < w.Rounds {
		facts += fmt.Sprintf(" of the %d planned", w.Rounds)
	}
	if w.WholeProcess {
		facts += " of whole processes"
	} else {
		processes := (rounds + w.PerProcess - 1) / w.PerProcess
		facts += fmt.Sprintf(" in %s and %s", plural(processes, "process"), plural(max(1, w.Layouts), "layout"))
	}
	if !w.hasFloor() {
		return facts + "; noise floor unknown"
	}
	return facts + "; noise floor " + percent(w.Floor)
}

// Absences says who did not play, and why.
func (w *Workload) Absences() (lines []string) {
	for _, d := range w.Declined {
		verb := "declined"
		if d.Failed {
			verb = "failed"
		} else if w.Kind == result.Benchmark {
			verb = "was not timed"
		}
		lines = append(lines, fmt.Sprintf("%s %s: %s", d.Label, verb, d.Reason))
	}
	return lines
}
