package report

import (
	"slices"
	"strings"

	"golang.org/x/perf/benchmath"
	"golang.org/x/perf/benchunit"

	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/stats"
)

// A Table is plain text in cells. Each kind of output escapes it in its own way.
type Table struct {
	Head    []string
	Rows    [][]string
	Figures []int  // the columns to align right
	Note    string // what a reader must know to set its figures beside others
}

func (t *Table) add(cells ...string) { t.Rows = append(t.Rows, cells) }

// IsFigure reports whether a column is aligned right.
func (t Table) IsFigure(column int) bool { return slices.Contains(t.Figures, column) }

func (t Table) withoutEmptyColumns() Table {
	kept := Table{Rows: make([][]string, len(t.Rows)), Note: t.Note}
	for column, title := range t.Head {
		if !slices.ContainsFunc(t.Rows, func(row []string) bool { return row[column] != "" }) {
			continue
		}
		if t.IsFigure(column) {
			kept.Figures = append(kept.Figures, len(kept.Head))
		}
		kept.Head = append(kept.Head, title)
		for i, row := range t.Rows {
			kept.Rows[i] = append(kept.Rows[i], row[column])
		}
	}
	return kept
}

// Table gives each row's time and verdict.
func (w *Workload) Table() Table {
	t := Table{Head: []string{w.Terms.Contender, "time", "peak memory", "verdict", "95% interval", ""}}
	t.Figures = []int{1, 2}
	for _, row := range w.All() {
		t.add(row.Label, w.Time(row), row.Peak(), row.Sentence(), row.Interval(), row.Needs())
	}
	return t.withoutEmptyColumns()
}

// UnitsTable gives each row's figure and verdict in every other unit. It has no rows if every figure is 0.
func (w *Workload) UnitsTable() Table {
	t := Table{Head: []string{w.Terms.Contender, "figure", "unit", "verdict", "95% interval"}, Figures: []int{1}}
	rows := slices.Concat(w.Rows, w.Untimed)
	metrics := gather(rows, func(row *Row) []result.Metric { return row.Metrics })
	if !slices.ContainsFunc(metrics, func(m result.Metric) bool { return m.Value != 0 }) {
		return t
	}
	for _, row := range rows {
		for _, m := range row.Metrics {
			var p Pair
			if i := slices.IndexFunc(w.Units, func(p Pair) bool { return p.Of == row && p.Unit == m.Unit }); i >= 0 {
				p = w.Units[i]
			}
			t.add(row.Label, amount(m.Value), m.Unit, p.Sentence(), p.Interval())
		}
	}
	slices.SortStableFunc(t.Rows, func(a, b []string) int { return strings.Compare(a[2], b[2]) })
	return t.withoutEmptyColumns()
}

// EveryPair sets each row of a ladder against each faster one. It has no rows otherwise, or for only two.
func (w *Workload) EveryPair() Table {
	t := Table{Head: []string{w.Terms.Contender, "against", "verdict", "95% interval"}}
	if !w.Terms.Ladder || len(w.Rows) < 3 {
		return t
	}
	for i, row := range w.Ranking {
		for _, ahead := range w.Ranking[:i] {
			p := w.Versus(row, ahead)
			t.add(row.Label, ahead.Label, p.Says(), p.Interval())
		}
	}
	return t
}

// Benchstat has the cells that benchstat prints for sec/op.
func (w *Workload) Benchstat() Table {
	t := Table{
		Head: []string{w.Terms.Contender, "sec/op", "±", "vs base", ""}, Figures: []int{1, 2, 3},
		Note: "benchstat divides two medians and takes no account of rounds, layouts or the control, " +
			"so its change can differ from the verdict above, even in sign. Go by the verdict.",
	}
	var centers []float64
	for _, row := range w.All() {
		centers = append(centers, benchmath.AssumeNothing.Summary(row.seconds(), stats.Confidence).Center)
	}
	scaler := benchunit.CommonScale(centers, benchunit.Decimal)
	for _, row := range w.All() {
		own := benchmath.AssumeNothing.Summary(row.seconds(), stats.Confidence)
		var delta, p string
		if row.To != nil {
			test := benchmath.AssumeNothing.Compare(row.To.seconds(), row.seconds())
			base := benchmath.AssumeNothing.Summary(row.To.seconds(), stats.Confidence)
			delta, p = test.FormatDelta(base.Center, own.Center), "("+test.String()+")"
		}
		t.add(row.Label, scaler.Format(own.Center), own.PctRangeString(), delta, p)
	}
	return t
}

// seconds returns the sample that benchstat makes of the row's sec/op.
func (row *Row) seconds() *benchmath.Sample {
	values := row.Values(func(s result.Sample) float64 { return s.NsPerOp * 1e-9 }) // rounded as benchstat does
	return benchmath.NewSample(values, &benchmath.DefaultThresholds)
}

// Detail returns the workload's tables. The page draws them in a way of its own.
func (w *Workload) Detail() Detail {
	return Detail{
		ID: w.ID, Title: w.Title() + ": " + w.Facts(), About: w.Why,
		Tables: []Table{w.Table(), w.EveryPair(), w.UnitsTable()}, Lines: slices.Concat(w.Absences(), w.Warnings),
	}
}

func (r *Report) sectionDetails() []Detail {
	return gather(r.sections, func(s Section) []Detail { return s.Details })
}
