package main

import (
	"fmt"

	"github.com/boardbench/boardbench/internal/measure/stats"
)

// A tally counts the first so many verdicts.
type tally struct {
	want     int
	verdicts map[stats.Verdict]int
	seconds  []float64
	floors   []float64
}

func (t *tally) isFull() bool { return len(t.seconds) >= t.want }

func (t *tally) add(verdict stats.Verdict, seconds float64) {
	if !t.isFull() {
		t.verdicts[verdict]++
		t.seconds = append(t.seconds, seconds)
	}
}

// print writes the check's row, and reports whether its target holds.
func (t *tally) print(c check) (holds bool) {
	if t.want == 0 {
		return true
	}
	faster, slower := t.verdicts[stats.Faster], t.verdicts[stats.Slower]
	holds, target, floor := true, "", ""
	switch c.target {
	case fewFalse:
		holds, target = 100*(faster+slower) <= 2*t.want, "at most 2 in 100 faster or slower"
		const layoutEffect = 0.1 // under a higher floor no false verdict could show, and the check would be empty
		if !c.busy && stats.Median(t.floors) > layoutEffect {
			holds, target = false, "a noise floor under 10%"
		}
	case mostFound:
		holds, target = 10*slower >= 9*t.want, "at least 9 in 10 slower"
	}
	if !holds {
		target = "MISSED: " + target
	}
	if len(t.floors) > 0 {
		floor = fmt.Sprintf("%.1f%%", 100*stats.Median(t.floors))
	}
	fmt.Printf("| %s | %d | %d | %d | %d | %s | %.1f | %s |\n", c.title, faster, slower,
		t.verdicts[stats.Same], t.verdicts[stats.Unclear], floor, stats.Median(t.seconds), target)
	return holds
}
