// Package report draws conclusions from a run's raw data, and writes them for a
// terminal, as Markdown, as JSON and as one offline page.
package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/stats"
)

// A Report is a run and what follows from it.
type Report struct {
	*result.Run
	Games []*Game
}

// A Game is the part of a report that is about one game.
type Game struct {
	Name      string
	Workloads []*Workload // all but the sweeps, in the order measured
	Sweeps    []*Sweep
	Flames    []*Flame

	engines []string // all that played anything
}

// A Workload is a measurement, analysed.
type Workload struct {
	*result.Measurement
	ID      string // for links
	Rows    []*Row // the baseline first; without the control
	Control *Row
	Floor   float64

	// Winners are the fastest row and those that are not shown to be slower than it.
	Winners []*Row
	// Next is the fastest of the rest, if any, and Lead its time over the first winner's.
	Next *Row
	Lead stats.Ratio

	paired bool
}

// A Row is one contender on one workload. The figures are medians.
type Row struct {
	*result.Series
	NsPerOp, NsPerMove, BytesPerOp, AllocsPerOp float64

	Ratio   stats.Ratio   // to its baseline, if it has one
	Verdict stats.Verdict // "" if it has none
}

// New analyses a run.
func New(run *result.Run) *Report {
	r := &Report{Run: run}
	for i, m := range run.Measurements {
		w, g := analyse(m, run.Paired), r.game(m.Game)
		w.ID = fmt.Sprintf("w%d", i)
		for _, row := range w.Rows {
			if !slices.Contains(g.engines, row.Engine) {
				g.engines = append(g.engines, row.Engine)
			}
		}
		if m.Kind == result.Scale {
			g.addPoint(w)
		} else {
			g.Workloads = append(g.Workloads, w)
		}
	}
	for _, g := range r.Games {
		for _, sweep := range g.Sweeps {
			sweep.fit(g.engines)
		}
	}
	return r
}

// find returns the first item that matches, or nil.
func find[T any](items []*T, match func(*T) bool) *T {
	for _, item := range items {
		if match(item) {
			return item
		}
	}
	return nil
}

// game returns the named game, which it adds if it is new.
func (r *Report) game(name string) *Game {
	g := find(r.Games, func(g *Game) bool { return g.Name == name })
	if g == nil {
		g = &Game{Name: name}
		r.Games = append(r.Games, g)
	}
	return g
}

func analyse(m *result.Measurement, paired bool) *Workload {
	w := &Workload{Measurement: m, paired: paired}
	comparisons := 0
	for _, series := range m.Series {
		if series.Baseline != "" {
			comparisons++
		}
	}
	for _, series := range m.Series {
		median := func(figure func(result.Sample) float64) float64 { return stats.Median(series.Values(figure)) }
		row := &Row{
			Series:      series,
			NsPerMove:   stats.Median(series.Times()),
			NsPerOp:     median(func(s result.Sample) float64 { return s.NsPerOp }),
			BytesPerOp:  median(func(s result.Sample) float64 { return s.BytesPerOp }),
			AllocsPerOp: median(func(s result.Sample) float64 { return s.AllocsPerOp }),
		}
		if series.Baseline != "" {
			row.Ratio = w.ratio(series, m.Find(series.Baseline), comparisons)
		}
		if series.Control {
			w.Control, w.Floor = row, stats.Floor(row.Ratio)
		} else {
			w.Rows = append(w.Rows, row)
		}
	}
	for _, row := range w.Rows {
		if row.Baseline != "" {
			row.Verdict = stats.Judge(row.Ratio, w.Floor)
		}
	}
	w.rank()
	return w
}

func (w *Workload) ratio(of, to *result.Series, comparisons int) stats.Ratio {
	if w.paired {
		return stats.Paired(of.Times(), to.Times(), w.PerProcess, comparisons)
	}
	return stats.Unpaired(of.Times(), to.Times(), comparisons)
}

// anyPair compares two rows that were picked after seeing the data, so it is
// corrected for every pair that might have been picked.
func (w *Workload) anyPair(of, to *Row) stats.Ratio {
	n := len(w.Series)
	return w.ratio(of.Series, to.Series, n*(n-1)/2)
}

func (w *Workload) rank() {
	byTime := func(a, b *Row) int { return cmp.Compare(a.NsPerMove, b.NsPerMove) }
	ranked := slices.SortedStableFunc(slices.Values(w.Rows), byTime)
	for _, row := range ranked {
		lead := w.anyPair(row, ranked[0])
		if stats.Judge(lead, w.Floor) != stats.Slower {
			w.Winners = append(w.Winners, row)
		} else if w.Next == nil {
			w.Next, w.Lead = row, lead
		}
	}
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
	return find(w.Rows, func(row *Row) bool { return row.Engine == engine })
}

// Regressions describes the engines that are shown to be slower than their
// baselines by more than the given fraction.
func (r *Report) Regressions(over float64) (found []string) {
	for _, g := range r.Games {
		for _, w := range g.Ranked() {
			for _, row := range w.Rows {
				if row.Verdict == stats.Slower && row.Ratio.Low > 1+over {
					least := math.Floor(1000*(row.Ratio.Low-1)) / 10
					found = append(found, result.Printable(fmt.Sprintf("%s %s: %s takes at least %.1f%% longer than %s",
						g.Name, w.Name, row.Engine, least, row.Baseline)))
				}
			}
		}
	}
	return found
}
