package compare

// This file holds what a report says only of games: their terms, worst cases, sweeps and start-up times.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/report"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/stats"
)

// described returns a workload's description with the terms and the role that it has in a report.
func described(info result.Info) result.Info {
	info.Terms = result.Terms{Group: "game", Workload: "workload", Contender: "engine", Command: "compare"}
	info.Terms.Op, info.Terms.Unit = "case", "move"
	info.Terms.Shown = info.Terms.Unit
	info.Terms.Qualified = true
	roles := map[result.Kind]result.Role{
		result.Worst: result.Extra, result.Scale: result.Aside, result.StartUp: result.Aside,
	}
	info.Role = roles[info.Kind]
	return info
}

// programTerms returns the terms for whole programs. Their time is mostly not that of moves.
func programTerms(terms result.Terms) result.Terms {
	terms.Contender = "program"
	terms.Shown = terms.Op
	terms.Ladder = true
	return terms
}

// AddSections adds the worst cases, the sweeps and the start-up times to a report that has any.
func AddSections(r *report.Report) {
	if r.Terms.Command != "compare" {
		return
	}
	r.Glossary = "An engine is one way to play a game, and a workload is a pool of cases that each engine plays. " +
		"An op is one case. A move is one king command, or one piece's go at which it may move, " +
		"as the reference counts them, even if an engine skips it."
	r.Add(worstSection(r))
	r.Add(sweepSection(r))
	r.Add(startUpSection(r))
}

func ofKind(g *report.Group, kind result.Kind) []*report.Workload {
	return slices.DeleteFunc(slices.Clone(g.All), func(w *report.Workload) bool { return w.Kind != kind })
}

// A worstCase is an engine's highest time for a move, over every workload and sweep in the run.
type worstCase struct {
	report.WorstCase
	played []*report.Workload
}

func (c worstCase) String() string {
	text := fmt.Sprintf("%s, %s ns/move on %s", c.Label, report.Number(c.NsPerUnit), c.Workload)
	if c.Declined > 0 {
		text += fmt.Sprintf(" (it declined %d)", c.Declined)
	}
	return text
}

func worstSection(r *report.Report) report.Section {
	s := report.Section{Title: "Worst cases"}
	var all []report.WorstCase
	for i, g := range r.Groups {
		cases := worstCases(g, r.Environment.Seeds)
		if len(cases) == 0 {
			continue
		}
		id := fmt.Sprint("worst", i)
		s.Lines = append(s.Lines, report.Line{Text: g.Name + ": " + worstSentence(cases), Link: id})
		d := report.Detail{ID: id, Title: g.Name + ", worst beside typical", Tables: []report.Table{worstTable(cases)}}
		for _, c := range cases {
			all = append(all, c.WorstCase)
			if line := c.Workload + ": " + c.Command; c.Command != "" && !slices.Contains(d.Lines, line) {
				d.Lines = append(d.Lines, line)
			}
		}
		s.Details = append(s.Details, d)
	}
	s.Summarize = func(summary *report.Summary) { summary.WorstCases = all }
	return s
}

// worstCases returns nothing unless the run looked for worst cases.
func worstCases(g *report.Group, seeds []uint64) (cases []worstCase) {
	if len(ofKind(g, result.Worst)) == 0 {
		return nil
	}
	offered := slices.DeleteFunc(slices.Clone(g.All), func(w *report.Workload) bool { return w.Kind == result.StartUp })
	for _, engine := range g.Contenders() {
		label := engine.Label
		played := slices.DeleteFunc(slices.Clone(offered), func(w *report.Workload) bool { return w.Row(label) == nil })
		if len(played) == 0 {
			continue
		}
		worst := slices.MaxFunc(played, func(a, b *report.Workload) int {
			return cmp.Compare(a.Row(label).NsPerUnit, b.Row(label).NsPerUnit)
		})
		c := report.WorstCase{
			Group: g.Name, Label: label, Workload: worst.Name, NsPerUnit: worst.Row(label).NsPerUnit,
			Declined: len(offered) - len(played), Command: worst.Command,
		}
		if c.Command != "" && len(seeds) > 0 && seeds[0] != result.DefaultSeed {
			c.Command += fmt.Sprint(" --seed ", seeds[0])
		}
		cases = append(cases, worstCase{c, played})
	}
	return cases
}

// worstSentence names the mildest worst case and the harshest. An engine that declines
// the hard workloads would look mild, so the mildest is taken among those that declined fewest.
func worstSentence(cases []worstCase) string {
	byTime := func(a, b worstCase) int { return cmp.Compare(a.NsPerUnit, b.NsPerUnit) }
	mildest := slices.MinFunc(cases, func(a, b worstCase) int { return cmp.Or(a.Declined-b.Declined, byTime(a, b)) })
	among := ""
	if slices.MinFunc(cases, byTime).Label != mildest.Label {
		among = " of the engines that declined fewest"
		if mildest.Declined == 0 {
			among = " of the engines that declined nothing"
		}
	}
	return fmt.Sprintf("mildest%s is %v; harshest is %v", among, mildest, slices.MaxFunc(cases, byTime))
}

// worstTable sets each engine's worst time beside its typical one, and says where it is furthest behind.
func worstTable(cases []worstCase) report.Table {
	t := report.Table{
		Head: []string{
			"engine", "typical ns/move", "on", "worst ns/move", "on", "worst/typical", "played", "loses most",
		},
		Figures: []int{1, 3, 5},
		Note: "An engine's worst is the highest over the workloads and sweeps that it played in this run; " +
			"it declined the others. worst/typical divides two times, since different workloads share no rounds.",
	}
	for _, c := range cases {
		var time, name, times string
		if i := slices.IndexFunc(c.played, func(w *report.Workload) bool { return w.Kind == result.Typical }); i >= 0 {
			ns := c.played[i].Row(c.Label).NsPerUnit
			time, name, times = report.Number(ns), c.played[i].Name, report.Number(c.NsPerUnit/ns)+"×"
		}
		played := "all"
		if c.Declined > 0 {
			played = fmt.Sprintf("only %d of %d", len(c.played), len(c.played)+c.Declined)
		}
		worst := report.Number(c.NsPerUnit)
		t.Rows = append(t.Rows, []string{c.Label, time, name, worst, c.Workload, times, played, c.loss()})
	}
	return t
}

// loss says where the engine is furthest behind the winner.
func (c worstCase) loss() string {
	text, most := "nowhere", 1.0
	for _, w := range c.played {
		behind := w.Versus(w.Row(c.Label), w.Best)
		if w.Role != result.Aside && behind.Verdict == stats.Slower && behind.Ratio.Value > most {
			text = behind.Sentence() + " on " + w.Name
			most = behind.Ratio.Value
		}
	}
	return text
}

func sweepSection(r *report.Report) report.Section {
	s := report.Section{Title: "How the time of a move grows"}
	var sweeps []*report.Sweep
	for _, g := range r.Groups {
		for rest := ofKind(g, result.Scale); len(rest) > 0; {
			axis := rest[0].Axis
			points := slices.DeleteFunc(slices.Clone(rest), func(w *report.Workload) bool { return w.Axis != axis })
			rest = slices.DeleteFunc(rest, func(w *report.Workload) bool { return w.Axis == axis })
			sweep := report.NewSweep(points)
			sweeps = append(sweeps, sweep)
			s.Details = append(s.Details, sweep.Detail(g.Name+", against the "+axisTitle(axis), points[0]))
		}
	}
	s.Summarize = func(summary *report.Summary) { summary.Scaling = append(summary.Scaling, sweeps...) }
	return s
}

func axisTitle(axis string) string {
	switch axis {
	case "height":
		return "height of the stacks as they form"
	case "pieces":
		return "number of pieces, at constant density"
	case "turns":
		return "turn limit of random boards"
	}
	return "number of " + axis + " in a case"
}

func startUpSection(r *report.Report) report.Section {
	s := report.Section{Title: "Start-up, which every time includes"}
	var all []report.StartUp
	for _, g := range r.Groups {
		for _, w := range ofKind(g, result.StartUp) {
			var times []string
			for _, row := range w.Ranking {
				times = append(times, row.Label+" "+strings.TrimSuffix(w.Time(row), "/"+w.Terms.Op))
			}
			for _, row := range w.Rows {
				all = append(all, report.StartUp{Label: row.Label, Seconds: row.NsPerOp / 1e9})
			}
			s.Lines = append(s.Lines, report.Line{Text: strings.Join(times, ", "), Link: w.ID})
			s.Details = append(s.Details, w.Detail())
		}
	}
	s.Summarize = func(summary *report.Summary) { summary.StartUp = all }
	return s
}
