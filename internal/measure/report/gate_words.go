package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/result"
)

// limitText writes a limit as it is given on the command line.
func limitText(unit string, limit result.Limit) string {
	size := amount(limit.Amount)
	if limit.Fraction > 0 {
		size = amount(100*limit.Fraction) + "%"
	}
	if unit == result.TimeUnit && limit.Amount == 0 {
		return strings.TrimSuffix(size, "%") + "%"
	}
	return unit + "=" + size
}

// Sentence says whether the gate passes, and counts what stands in the way.
func (g *Gate) Sentence() string {
	var limits, counts []string
	for unit, limit := range g.Limits {
		limits = append(limits, limitText(unit, limit))
	}
	slices.Sort(limits) // the limit on time, which starts with a digit, comes first
	count := func(n int, what string, isAllowed bool) {
		if isAllowed {
			what += " (allowed)"
		}
		if n > 0 {
			counts = append(counts, fmt.Sprint(n, " ", what))
		}
	}
	count(len(g.Over), "over the limit", false)
	count(len(g.Failed), "failed", false)
	count(len(g.Missing), "skipped or missing", g.AllowMissing)
	count(len(g.Unclear)+len(g.Unjudged), "not shown to be within the limit", g.AllowUnclear)
	if g.IsEmpty {
		counts = append(counts, "nothing was compared")
	}
	if g.Unfinished {
		counts = append(counts, "the run did not finish")
	}
	outcome := "fails"
	if g.Passes() {
		outcome = "passes"
	}
	sentence := fmt.Sprintf("The gate (%s) %s", strings.Join(limits, ", "), outcome)
	return join(": ", sentence, strings.Join(counts, ", ")) + "."
}

// sections lists what stands in the gate's way, by kind.
func (g *Gate) sections() []Section {
	lines := func(absences []Absence) []Line {
		return gather(absences, func(a Absence) []Line { return []Line{a.line()} })
	}
	over := gather(g.Over, func(p Pair) []Line { return []Line{{p.breach(), p.Workload.ID}} })
	unclear := gather(g.Unclear, func(p Pair) []Line { return []Line{{p.doubt(), p.Workload.ID}} })
	missingTitle, unclearTitle := "Skipped or missing", "Not shown to be within the limit"
	if !g.AllowMissing {
		missingTitle += " (--allow-missing accepts that)"
	}
	if !g.AllowUnclear {
		unclearTitle += " (--no-fail-unclear accepts that)"
	}
	return withLines([]Section{
		{Title: "Over the limit", Lines: over},
		{Title: "Failed", Lines: lines(g.Failed)},
		{Title: missingTitle, Lines: lines(g.Missing)},
		{Title: unclearTitle, Lines: append(unclear, lines(g.Unjudged)...)},
		{Title: "No measured benchmark has the unit", Lines: plainLines(g.Unheld...)},
	})
}

// breach says how large a loss is at least.
func (p Pair) breach() string {
	if !p.isTime() {
		return fmt.Sprintf("%s is worse than %s: %s", p.Subject(), p.To.Label, p.figures())
	}
	least := math.Floor(1000*(p.Ratio.Low-1)) / 10
	return fmt.Sprintf("%s takes at least %.1f%% longer than %s: %s", p.Subject(), least, p.To.Label, p.Says())
}

// doubt says how large a loss could be.
func (p Pair) doubt() string {
	switch {
	case !p.isTime():
		return fmt.Sprintf("%s could be worse than %s: %s (%s)", p.Subject(), p.To.Label, p.figures(), p.Interval())
	case !p.Ratio.Bounded():
		return fmt.Sprintf("%s could take any time longer than %s: %s", p.Subject(), p.To.Label, p.Interval())
	}
	most := math.Ceil(1000*(p.Ratio.High-1)) / 10
	return fmt.Sprintf("%s could take up to %.1f%% longer than %s: %s",
		p.Subject(), most, p.To.Label, join(", ", p.Says(), p.Needs()))
}
