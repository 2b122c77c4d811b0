package report

import (
	"fmt"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/flame"
	"github.com/boardbench/boardbench/internal/measure/why"
)

// A HotSpots is what summary.json says of a workload that was profiled with nothing to compare.
type HotSpots struct {
	Group    string   `json:"game"`
	Workload string   `json:"workload"`
	Label    string   `json:"engine"`
	Samples  int      `json:"samples"`
	Time     *why.Hot `json:"time"`
	Bytes    *why.Hot `json:"bytes,omitempty"`
}

// addHotSpots says where the time and the memory go in each workload that has one contender.
func (r *Report) addHotSpots() {
	alone := filter(r.flames(), (*Flame).isAlone)
	if len(alone) == 0 {
		return
	}
	// One workload has the screen to itself.
	lines := 1
	if len(alone) == 1 {
		lines = 5
	}
	sentences := func(flames []*Flame) []Line {
		if len(r.ranked()) == 1 && len(flames) == 1 { // the table has named it
			f := flames[0]
			return gather(f.hotSentences(lines), func(text string) []Line { return []Line{{text, f.ID()}} })
		}
		return leadsFirst(flames, func(f *Flame) []string { return f.hotSentences(lines) })
	}
	var spots []HotSpots
	var allocating []*Flame
	for _, f := range alone {
		spot := HotSpots{f.Group, f.Workload, f.Label, flame.SampleCount(f.parsed), f.Findings.Hot, nil}
		if f.Allocations != nil && f.Allocations.Findings.Hot != nil {
			spot.Bytes = f.Allocations.Findings.Hot
			allocating = append(allocating, f.Allocations)
		}
		spots = append(spots, spot)
	}
	r.Add(Section{Title: "Where the time goes", Lines: sentences(alone), Summarize: func(s *Summary) { s.Hot = spots }})
	r.Add(Section{Title: "Where the bytes are allocated", Lines: sentences(allocating)})
}

func (f *Flame) isAlone() bool {
	return f.workload != nil && len(f.workload.Rows) == 1 && f.Findings.Hot != nil
}

// hotSentences words the profile's first few lines, and then its functions.
func (f *Flame) hotSentences(mostLines int) (sentences []string) {
	const mostFunctions = 5
	hot := f.Findings.Hot
	for _, cost := range hot.Lines[:min(mostLines, len(hot.Lines))] {
		size := fmt.Sprintf("%s (%s)", f.Percent(cost.Share), f.part(cost.Share))
		text := fmt.Sprintf("%s at %s, in %s", size, cost.Place, cost.Function)
		if cost.Within != "" {
			text += ", mostly in " + cost.Within
		}
		sentences = append(sentences, join(": ", text, sourceText(cost.Place)))
	}
	var functions []string
	for _, cost := range hot.Functions[:min(mostFunctions, len(hot.Functions))] {
		functions = append(functions, cost.Function+" "+f.Percent(cost.Share))
	}
	if hot.Collector >= 0.01 {
		functions = append(functions, "the garbage collector "+f.Percent(hot.Collector))
	}
	if len(functions) > 0 {
		sentences = append(sentences, "by function: "+strings.Join(functions, ", "))
	}
	return sentences
}

// part writes a share of what an op takes or allocates.
func (f *Flame) part(share float64) string {
	if !flame.IsCPU(f.parsed) {
		return scaled(share*f.row.BytesPerOp, "B", "kB", "MB", "GB")
	}
	busy := why.BusyShare(f.parsed, f.Work, f.row.NsPerUnit)
	if busy < 1 {
		return duration(share*busy*f.row.NsPerOp) + " of CPU time"
	}
	return duration(share * f.row.NsPerOp)
}

// Lines returns the table of the profile's hottest lines. Without findings, as in a folder of an earlier release,
// the lines are the innermost of the samples, whoever's code that is.
func (f *Flame) Lines() Table {
	t := Table{Head: []string{"share", "line", "function", "source"}, Figures: []int{0}}
	if f.Findings.Hot == nil {
		for _, line := range flame.HotLines(f.parsed) {
			t.add(percent(line.Share), line.Place, line.Function, f.Source[line.Place])
		}
		return t
	}
	for _, cost := range f.Findings.Hot.Lines {
		t.add(f.Percent(cost.Share), cost.String(), cost.Function, sourceText(cost.Place))
	}
	return t
}

// Functions returns the table of the profile's hottest functions.
func (f *Flame) Functions() Table {
	t := Table{Head: []string{"share", "function", "file"}, Figures: []int{0}}
	if f.Findings.Hot != nil {
		for _, cost := range f.Findings.Hot.Functions {
			t.add(f.Percent(cost.Share), cost.Function, cost.File)
		}
	}
	return t
}
