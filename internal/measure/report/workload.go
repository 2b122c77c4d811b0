package report

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/stats"
)

// A Workload is a measurement, analysed.
type Workload struct {
	*result.Measurement
	ID      string // of its table on the page
	Rows    []*Row // the timed ones: the baseline first, and without the control
	Untimed []*Row // stands in for Rows if the benchmark reports no time
	Control *Row
	Floor   float64 // the noise floor; 0 without a control
	// Units holds each row against its baseline, in every unit other than time.
	Units []Pair

	// Ranking is Rows by their times, the fastest first.
	Ranking []*Row
	// Winners are the fastest row and those that are not shown to be slower than it.
	Winners []*Row
	// Best is the winner that gets the credit. A row that delegates to others is Best only if it wins alone.
	Best *Row
	// Next is the fastest row that is shown to be slower than Best, if any.
	Next *Row

	Tracks []*Track // in a history
	Sweep  *Sweep   // if the rows are sizes of one job, among which nobody wins

	report *Report
}

// A Row is one contender on one workload. Its figures are those of result.Measurement.Typical.
type Row struct {
	*result.Series
	Pair // its time against its baseline's; zero if it has none

	NsPerOp, NsPerUnit, BytesPerOp, AllocsPerOp float64
	Metrics                                     []result.Metric // in every unit other than time
}

// A Pair is one row against another, in one unit. Every verdict in every output is that of a Pair.
type Pair struct {
	Workload *Workload
	Of, To   *Row
	result.Comparison
}

func (r *Report) analyse(m *result.Measurement) *Workload {
	w := &Workload{Measurement: m, report: r}
	for _, series := range m.Series {
		if row := w.newRow(series); series.Control {
			w.Control = row
		} else {
			w.Rows = append(w.Rows, row)
		}
	}
	for _, row := range w.Rows {
		if to := w.Row(row.Baseline); row.Baseline != "" && to != nil {
			w.Units = append(w.Units, w.compareUnits(row, to)...)
			if !m.NoTime {
				row.Pair = w.compare(row, to)
			}
		}
	}
	if m.NoTime {
		w.Untimed = w.Rows
		w.Rows, w.Control = nil, nil
	}
	if w.Control != nil {
		w.Control.Pair = w.compare(w.Control, w.Row(w.Control.Baseline))
		w.Control.Verdict = ""
		w.Floor = r.Floor(m)
	}
	w.rank()
	return w
}

func (w *Workload) newRow(series *result.Series) *Row {
	row := &Row{
		Series:      series,
		NsPerOp:     w.Typical(series, result.TimeUnit),
		NsPerUnit:   w.TypicalPerUnit(series),
		BytesPerOp:  w.Typical(series, result.BytesUnit),
		AllocsPerOp: w.Typical(series, result.AllocsUnit),
	}
	for _, unit := range w.report.Units(w.Measurement, series) {
		row.Metrics = append(row.Metrics, result.Metric{Unit: unit, Value: w.Typical(series, unit)})
	}
	return row
}

func (w *Workload) compare(of, to *Row) Pair {
	return Pair{w, of, to, w.report.Compare(w.Measurement, of.Series, to.Series)}
}

func (w *Workload) compareUnits(of, to *Row) (pairs []Pair) {
	for _, c := range w.report.CompareUnits(w.Measurement, of.Series, to.Series) {
		pairs = append(pairs, Pair{w, of, to, c})
	}
	return pairs
}

// Versus compares the times of any two rows. A row and its baseline have the one ratio that they have everywhere.
func (w *Workload) Versus(of, to *Row) Pair {
	if of.To == to {
		return of.Pair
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

// tied returns the rows that share the win with Best. That a row which delegates does so is no news.
func (w *Workload) tied() []*Row {
	return filter(w.Winners, func(row *Row) bool { return row != w.Best && !row.Delegates })
}

// pairs returns the time of each row that has a baseline against it.
func (w *Workload) pairs() (pairs []Pair) {
	for _, row := range w.Rows {
		if row.To != nil {
			pairs = append(pairs, row.Pair)
		}
	}
	return pairs
}

// All returns the timed rows and the control.
func (w *Workload) All() []*Row {
	if w.Control == nil {
		return w.Rows
	}
	return append(slices.Clip(w.Rows), w.Control)
}

// Row returns the named contender's row, or nil if it was not timed.
func (w *Workload) Row(label string) *Row {
	return find(w.Rows, func(row *Row) bool { return row.Label == label })
}

func (w *Workload) hasFloor() bool { return w.Control != nil && !math.IsInf(w.Floor, 0) }

func (w *Workload) hasPeaks() bool {
	return slices.ContainsFunc(w.Rows, func(row *Row) bool { return row.PeakBytes > 0 })
}

func (w *Workload) failed() bool {
	return slices.ContainsFunc(w.Declined, func(d result.Declined) bool { return d.Failed })
}

// withoutRevision is the row's name less "@base" or its commit. For a benchmark's commit that leaves nothing.
func (row *Row) withoutRevision() string {
	name, _, hasRevision := strings.Cut(row.Label, "@")
	if !hasRevision && row.Commit != "" {
		return ""
	}
	return name
}

func (p Pair) isTime() bool { return p.Unit == result.TimeUnit }

func (p Pair) differs() bool { return p.Verdict.Differs() }

func (p Pair) isUnclear() bool { return p.Verdict == stats.Unclear }

// isNews reports whether a pair in another unit shows a difference that the time has not shown already.
func (p Pair) isNews() bool {
	restatesTime := strings.HasSuffix(p.Unit, "/s") || strings.HasPrefix(p.Unit, "ns/")
	if !p.differs() || p.Value == p.BaselineValue { // medians can be equal though the means differ
		return false
	}
	return !restatesTime || p.Workload.NoTime || p.Workload.Versus(p.Of, p.To).Verdict != p.Verdict
}

// secondsToClear returns about the --time at which an unclear time would get a verdict, or 0 if none is known.
func (p Pair) secondsToClear() float64 {
	r := p.Workload.report
	if !p.isUnclear() || !p.isTime() || !r.Paired {
		return 0
	}
	return r.forecast.SecondsToClear(p.Workload.Measurement, p.Of.Series, p.To.Series)
}

// byConcern puts losses first, then gains, doubts and the rest. Within each, times come before
// other units, and then the largest first.
func byConcern(a, b Pair) int {
	class := func(p Pair) int {
		class := 2 * slices.Index([]stats.Verdict{stats.Slower, stats.Faster, stats.Unclear, stats.Same}, p.Verdict)
		if !p.isTime() {
			class++
		}
		return class
	}
	return cmp.Or(class(a)-class(b), cmp.Compare(b.Ratio.Size(), a.Ratio.Size()))
}

func worstFirst(pairs []Pair) []Pair { return slices.SortedStableFunc(slices.Values(pairs), byConcern) }
