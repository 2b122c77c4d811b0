package report

import (
	"slices"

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

// MetricsTable gives each row's figures beside the time, with a column for each unit.
func (w *Workload) MetricsTable() Table {
	t := Table{Head: []string{w.report.ContenderNoun()}}
	for _, row := range w.Rows {
		for _, m := range row.Metrics {
			if !slices.Contains(t.Head[1:], m.Unit) {
				t.Head, t.Figures = append(t.Head, m.Unit), append(t.Figures, len(t.Head))
			}
		}
	}
	for _, row := range w.All() {
		cells := []string{row.Label}
		for _, unit := range t.Head[1:] {
			cells = append(cells, row.metric(unit).String())
		}
		t.add(cells...)
	}
	return t
}

// Table adds each row's time and verdict to MetricsTable.
func (w *Workload) Table() Table {
	t := w.MetricsTable()
	t.Figures = append(t.Figures, len(t.Head))
	t.Head = append(t.Head, "median time", "verdict", "95% interval", "")
	for i, row := range w.All() {
		verdict := row.Sentence()
		if row.Control {
			verdict = row.Says()
		}
		t.Rows[i] = append(t.Rows[i], w.Time(row), verdict, row.Interval(), row.Needs())
	}
	return t.withoutEmptyColumns()
}

// EveryPair sets each outside program against each faster one. It has no rows for engines, or for only two programs.
func (w *Workload) EveryPair() Table {
	t := Table{Head: []string{"program", "against", "verdict", "95% interval"}}
	if !w.WholeProcess || len(w.Rows) < 3 {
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
		Head: []string{w.report.ContenderNoun(), "sec/op", "±", "vs base", ""}, Figures: []int{1, 2, 3},
		Note: "benchstat divides two medians and takes no account of rounds, layouts or the control, " +
			"so its change can differ from the verdict above, even in sign. Go by the verdict.",
	}
	var centers []float64
	for _, row := range w.All() {
		centers = append(centers, row.NsPerOp/1e9)
	}
	scaler := benchunit.CommonScale(centers, benchunit.Decimal)
	for _, row := range w.All() {
		own := benchmath.AssumeNothing.Summary(row.seconds(), stats.Confidence)
		var delta, p string
		if row.To != nil {
			test := benchmath.AssumeNothing.Compare(row.To.seconds(), row.seconds())
			delta, p = test.FormatDelta(row.To.NsPerOp/1e9, own.Center), "("+test.String()+")"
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

// A detail is a part of the long report, for the terminal and for Markdown.
type detail struct {
	title  string
	about  string // prose that the terminal leaves out
	tables []Table
	lines  []string
}

func (g *Game) details() (details []detail) {
	for _, w := range g.Workloads {
		tables, lines := []Table{w.Table(), w.EveryPair()}, slices.Concat(w.Absences(), w.Warnings)
		details = append(details, detail{w.Title() + ": " + w.Facts(), w.Why, tables, lines})
	}
	worst := g.WorstCases()
	if len(worst.Rows) > 0 {
		details = append(details, detail{title: g.Name + ", worst beside typical", tables: []Table{worst}})
	}
	for _, s := range g.Sweeps {
		title := g.Name + ", time of a move against the " + s.Title()
		details = append(details, detail{title: title, tables: []Table{s.Table()}, lines: s.Sentences()})
	}
	return details
}
