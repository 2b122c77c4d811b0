package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/stats"
)

// A WorstCase is where an engine's moves cost most, of all the workloads and sweeps in the run.
type WorstCase struct {
	Game      string  `json:"game"`
	Engine    string  `json:"engine"`
	Workload  string  `json:"workload"`
	NsPerMove float64 `json:"ns_per_move"`

	played []*Workload
}

// worstCases returns nothing unless the run looked for worst cases.
func (g *Game) worstCases() (cases []WorstCase) {
	if !slices.ContainsFunc(g.Workloads, func(w *Workload) bool { return w.Kind == result.Worst }) {
		return nil
	}
	for _, engine := range g.Engines() {
		name := engine.Label
		played := filter(g.measured, func(w *Workload) bool { return w.Kind != result.StartUp && w.Row(name) != nil })
		if len(played) == 0 {
			continue
		}
		byTime := func(a, b *Workload) int { return cmp.Compare(a.Row(name).NsPerUnit, b.Row(name).NsPerUnit) }
		worst := slices.MaxFunc(played, byTime)
		cases = append(cases, WorstCase{g.Name, name, worst.Name, worst.Row(name).NsPerUnit, played})
	}
	return cases
}

// WorstCases sets each engine's worst time beside its typical one, and says where it is furthest behind.
func (g *Game) WorstCases() Table {
	t := Table{
		Head:    []string{"engine", "typical ns/move", "on", "worst ns/move", "on", "worst/typical", "loses most"},
		Figures: []int{1, 3, 5},
		Note: "An engine's worst is the highest over every workload and sweep that it played in this run. " +
			"worst/typical divides two medians, since different workloads share no rounds.",
	}
	for _, c := range g.worstCases() {
		var time, name, times string
		typical := find(c.played, func(w *Workload) bool { return w.Kind == result.Typical })
		if typical != nil {
			ns := typical.Row(c.Engine).NsPerUnit
			time, name, times = Number(ns), typical.Name, Number(c.NsPerMove/ns)+"×"
		}
		t.add(c.Engine, time, name, Number(c.NsPerMove), c.Workload, times, c.loss())
	}
	return t
}

// loss says where the engine is furthest behind the winner.
func (c WorstCase) loss() string {
	text, most := "nowhere", 1.0
	for _, w := range c.played {
		behind := w.Versus(w.Row(c.Engine), w.Best)
		if w.Kind != result.Scale && behind.Verdict == stats.Slower && behind.Ratio.Value > most {
			text, most = behind.Sentence()+" on "+w.Name, behind.Ratio.Value
		}
	}
	return text
}

// worstLines names each game's mildest worst case, among the engines that declined nothing, and its harshest.
func (r *Report) worstLines() (lines []string) {
	byTime := func(a, b WorstCase) int { return cmp.Compare(a.NsPerMove, b.NsPerMove) }
	mostPlayedThenTime := func(a, b WorstCase) int { return cmp.Or(len(b.played)-len(a.played), byTime(a, b)) }
	for _, g := range r.Games {
		cases := g.worstCases()
		if len(cases) > 0 {
			mildest, harshest := slices.MinFunc(cases, mostPlayedThenTime), slices.MaxFunc(cases, byTime)
			lines = append(lines, fmt.Sprintf("%s: mildest is %v; harshest is %v", g.Name, mildest, harshest))
		}
	}
	return lines
}

func (c WorstCase) String() string {
	return fmt.Sprintf("%s, %s ns/move on %s", c.Engine, Number(c.NsPerMove), c.Workload)
}
