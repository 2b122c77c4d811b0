package report

import (
	"cmp"
	"fmt"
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
	Figures []int // the columns to align right
}

func (t *Table) add(cells ...string) { t.Rows = append(t.Rows, cells) }

// IsFigure reports whether a column is aligned right.
func (t Table) IsFigure(column int) bool { return slices.Contains(t.Figures, column) }

// Overview has a row for the outcome of each workload.
func (r *Report) Overview() Table {
	t := Table{Head: []string{"game", "workload", "winner", "by how much", "how sure"}}
	for _, g := range r.Games {
		for _, w := range g.Ranked() {
			o := r.Outcome(w)
			t.add(g.Name, w.Name, o.Who, strings.TrimSpace(o.Factor+" "+o.HowMuch), o.HowSure)
		}
	}
	return t
}

// Table sets benchstat's columns beside our own.
func (w *Workload) Table() Table {
	t := Table{Figures: []int{1, 2, 3, 5}}
	t.Head = []string{"engine", "sec/op", "±", "vs base", "", "ns/move", "ratio [95%]", "verdict"}
	var centers []float64
	for _, row := range w.All() {
		centers = append(centers, row.NsPerOp/1e9)
	}
	scaler := benchunit.CommonScale(centers, benchunit.Decimal)
	for _, row := range w.All() {
		own := benchmath.AssumeNothing.Summary(row.seconds(), stats.Confidence)
		var delta, p string
		if row.Baseline != "" {
			base := w.Row(row.Baseline)
			test := benchmath.AssumeNothing.Compare(base.seconds(), row.seconds())
			delta, p = test.FormatDelta(base.NsPerOp/1e9, own.Center), "("+test.String()+")"
		}
		t.add(row.Engine, scaler.Format(own.Center), own.PctRangeString(), delta, p,
			Number(row.NsPerMove), row.RatioText(), row.Says())
	}
	return t
}

// seconds returns the sample that benchstat makes of the row's sec/op.
func (row *Row) seconds() *benchmath.Sample {
	values := row.Values(func(s result.Sample) float64 { return s.NsPerOp * 1e-9 }) // rounded as benchstat does
	return benchmath.NewSample(values, &benchmath.DefaultThresholds)
}

// Details is Table with allocations, which are known for engines alone, in place of the verdict.
func (w *Workload) Details() Table {
	t := w.Table()
	if !w.WholeProcess {
		t.Head, t.Figures = append(t.Head[:7], "B/op", "allocs/op"), append(t.Figures, 7, 8)
		for i, row := range w.All() {
			t.Rows[i] = append(t.Rows[i][:7], Number(row.BytesPerOp), Number(row.AllocsPerOp))
		}
	}
	return t
}

// WorstCases sets each engine's worst known input beside its typical one, and
// says where it is furthest behind. It has no rows if the run has no worst cases.
func (g *Game) WorstCases() (t Table) {
	ranked := g.Ranked()
	if !slices.ContainsFunc(ranked, func(w *Workload) bool { return w.Kind == result.Worst }) {
		return t
	}
	t.Head = []string{"engine", "typical ns/move", "on", "worst ns/move", "on", "worst/typical", "loses most"}
	t.Figures = []int{1, 3, 5}
	for _, engine := range g.engines {
		played := slices.DeleteFunc(slices.Clone(ranked), func(w *Workload) bool { return w.Row(engine) == nil })
		if len(played) == 0 {
			continue
		}
		time := func(w *Workload) float64 { return w.Row(engine).NsPerMove }
		slowest := slices.MaxFunc(played, func(a, b *Workload) int { return cmp.Compare(time(a), time(b)) })
		own := find(played, func(w *Workload) bool { return w.Against == engine })
		typical, worst := played[0], cmp.Or(own, slowest)
		cells := []string{engine, "", "", Number(time(worst)), worst.Name, "", loss(engine, played)}
		if typical.Kind == result.Typical {
			cells[1], cells[2], cells[5] = Number(time(typical)), typical.Name, Number(time(worst)/time(typical))+"×"
		}
		t.add(cells...)
	}
	return t
}

// loss says where an engine is furthest behind the winner.
func loss(engine string, played []*Workload) string {
	text, most := "nowhere", 1.0
	for _, w := range played {
		row := w.Row(engine)
		behind := w.anyPair(row, w.Winners[0])
		if !slices.Contains(w.Winners, row) && behind.Value > most {
			most = behind.Value
			text = fmt.Sprintf("%s slower than %s on %s", factor(behind), w.Winners[0].Engine, w.Name)
		}
	}
	return text
}
