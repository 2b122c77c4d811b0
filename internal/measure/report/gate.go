package report

import (
	"fmt"
	"math"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/stats"
	"github.com/boardbench/boardbench/internal/ui"
)

// A Gate is how a run stands to a limit on slowdowns, in lines that are safe for a terminal.
// A comparison that it does not name is shown to be within the limit.
type Gate struct {
	Over    []string // shown to be slower by more than the limit
	Unclear []string // neither shown to be over the limit nor to be within it
	Failed  []string // benchmarks that failed or hung
}

// Gate holds every contender to its baseline. The limit is a fraction, such as 0.05.
func (r *Report) Gate(limit float64) (gate Gate) {
	pairs := r.pairs()
	for _, c := range r.changes() {
		if c.Of.To != c.To { // it built up over several steps
			pairs = append(pairs, c.Pair)
		}
	}
	for _, p := range worstFirst(pairs) {
		switch {
		case p.Verdict == stats.Slower && p.Ratio.Low > 1+limit:
			least := math.Floor(1000*(p.Ratio.Low-1)) / 10
			gate.Over = append(gate.Over, ui.Printable(fmt.Sprintf("%s takes at least %.1f%% longer than %s: %s",
				p.Subject(), least, p.To.Label, p.Says())))
		case p.Ratio.High > 1+limit:
			gate.Unclear = append(gate.Unclear, ui.Printable(p.doubt()))
		}
	}
	for _, line := range r.failures() {
		gate.Failed = append(gate.Failed, ui.Printable(line))
	}
	return gate
}

// doubt says how large a slowdown could be.
func (p Pair) doubt() string {
	if !p.Ratio.Bounded() {
		return fmt.Sprintf("%s could take any time longer than %s: %s", p.Subject(), p.To.Label, p.Interval())
	}
	most := math.Ceil(1000*(p.Ratio.High-1)) / 10
	return fmt.Sprintf("%s could take up to %.1f%% longer than %s: %s",
		p.Subject(), most, p.To.Label, join(", ", p.Says(), p.Needs()))
}

// failures names the benchmarks that failed or hung, each with the first line of its latest reason.
func (r *Report) failures() (lines []string) {
	for _, w := range filter(r.ranked(), (*Workload).failed) {
		var sides, reason string
		for _, d := range w.Declined {
			if d.Failed {
				sides = join(" and ", sides, d.Label)
				reason, _, _ = strings.Cut(d.Reason, "\n")
			}
		}
		lines = append(lines, fmt.Sprintf("%s failed in %s: %s", w.Title(), sides, reason))
	}
	return lines
}
