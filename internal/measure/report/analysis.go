// Package report draws conclusions from a run's raw data, and writes them for a
// terminal, as Markdown, as JSON and as one offline page.
//
// New works out every figure once. The outputs only arrange them: each factor
// that they show is the ratio of a Pair, and each time is the median of a Row.
package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/result"
)

// A Report is a run and what follows from it.
type Report struct {
	*result.Run
	Games []*Game
	// Reasons are sentences on why the times differ, the most important first.
	Reasons []string
	Why     []Explanation
}

// A Game is the part of a report that is about one game, or one package of benchmarks.
type Game struct {
	Name      string
	Workloads []*Workload // all but the sweeps, in the order measured
	Sweeps    []*Sweep
	Flames    []*Flame

	measured []*Workload // with the points of the sweeps
}

// New analyses a run.
func New(run *result.Run) *Report {
	r := &Report{Run: run}
	for i, m := range run.Measurements {
		w, g := r.analyse(m), r.game(m.Group)
		w.ID = fmt.Sprintf("w%d", i)
		g.measured = append(g.measured, w)
		if m.Kind == result.Scale {
			g.addPoint(w)
		} else {
			g.Workloads = append(g.Workloads, w)
		}
	}
	for _, g := range r.Games {
		for _, sweep := range g.Sweeps {
			sweep.fit()
		}
		g.trace(run.History)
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

// filter returns the items that match, in a new slice.
func filter[T any](items []T, match func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !match(item) })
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

// Ranked returns the workloads that count for the outcome. Start-up does not,
// nor does a closer look at some commits of another workload.
func (g *Game) Ranked() []*Workload {
	return filter(g.Workloads, func(w *Workload) bool { return w.Kind != result.StartUp && w.Narrows == "" })
}

func (r *Report) ranked() (all []*Workload) {
	for _, g := range r.Games {
		all = append(all, g.Ranked()...)
	}
	return all
}

// pairs returns each contender against its baseline, on the ranked workloads.
func (r *Report) pairs() (all []Pair) {
	for _, w := range r.ranked() {
		all = append(all, w.pairs()...)
	}
	return all
}

// OfBenchmarks reports whether the run measured ordinary Go benchmarks, and no engines.
func (r *Report) OfBenchmarks() bool {
	isGame := func(m *result.Measurement) bool { return m.Kind != result.Benchmark }
	return len(r.Measurements) > 0 && !slices.ContainsFunc(r.Measurements, isGame)
}

// OfChanges reports whether the run asks what changed between versions, and not who is fastest.
func (r *Report) OfChanges() bool {
	if r.Paired {
		return r.Environment.BaseCommit != "" || len(r.History) > 0
	}
	hasSides := func(m *result.Measurement) bool { return len(m.Series)+len(m.Declined) > 1 }
	return r.OfBenchmarks() && slices.ContainsFunc(r.Measurements, hasSides)
}

// shortName leaves out the folders that all the packages of the run share.
func (r *Report) shortName(game string) string {
	shared := game[:strings.LastIndex(game, "/")+1]
	for _, g := range r.Games {
		for !strings.HasPrefix(g.Name, shared) {
			shared = shared[:strings.LastIndex(shared[:len(shared)-1], "/")+1]
		}
	}
	return game[len(shared):]
}

// Engines returns one row for each engine of the game, in the order in which they first played.
func (g *Game) Engines() (engines []*Row) {
	for _, w := range g.measured {
		for _, row := range w.Rows {
			if find(engines, func(known *Row) bool { return known.Label == row.Label }) == nil {
				engines = append(engines, row)
			}
		}
	}
	return engines
}

// Ideas returns the engines that say how they work, each once however many revisions of it played.
func (g *Game) Ideas() (ideas []Idea) {
	for _, row := range slices.Backward(g.Engines()) { // the newest revision speaks
		name := row.withoutRevision()
		if row.Idea != "" && !slices.ContainsFunc(ideas, func(idea Idea) bool { return idea.Engine == name }) {
			ideas = append(ideas, Idea{name, row.Idea})
		}
	}
	slices.Reverse(ideas)
	return ideas
}

// An Idea says in a line how an engine works.
type Idea struct{ Engine, Text string }
