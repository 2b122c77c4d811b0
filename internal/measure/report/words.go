package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/stats"
)

// Number writes three significant digits, and no exponent.
func Number(v float64) string {
	if v == 0 || math.IsInf(v, 0) {
		return strings.Replace(fmt.Sprint(v), "+Inf", "∞", 1)
	}
	rounded, _ := strconv.ParseFloat(fmt.Sprintf("%.2e", v), 64) // it parses what was just formatted
	return strconv.FormatFloat(rounded, 'f', max(0, 2-int(math.Floor(math.Log10(math.Abs(rounded))))), 64)
}

func duration(ns float64) string {
	for _, unit := range []string{"ns", "µs", "ms"} {
		if ns < 999.5 {
			return Number(ns) + " " + unit
		}
		ns /= 1000
	}
	return Number(ns) + " s"
}

func percent(fraction float64) string { return fmt.Sprintf("%.1f%%", 100*fraction) }

func isGiven(text string) bool { return text != "" }

// join leaves out the parts that are empty.
func join(separator string, parts ...string) string {
	return strings.Join(filter(parts, isGiven), separator)
}

func plural(n int, noun string) string {
	if n != 1 && strings.HasSuffix(noun, "s") {
		noun += "es"
	} else if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// WorkloadNoun is what the run calls a workload.
func (r *Report) WorkloadNoun() string {
	if r.OfBenchmarks() {
		return "benchmark"
	}
	return "workload"
}

// ContenderNoun is what the run calls those that it compares.
func (r *Report) ContenderNoun() string {
	switch {
	case r.OfBenchmarks():
		return "variant"
	case len(r.Measurements) > 0 && r.Measurements[0].WholeProcess:
		return "program"
	}
	return "engine"
}

func (r *Report) medianNote() string {
	if !r.Paired {
		return "Times are medians. Factors compare geometric means, so they can differ from a quotient of times."
	}
	return "Times are medians. Factors come from paired rounds, so they can differ from a quotient of times."
}

// Setting describes the machine and the build in one line.
func (r *Report) Setting() string {
	e := r.Environment
	parts := []string{e.CPU, e.OS + "/" + e.Arch, e.Go}
	if e.Commit != "unknown" && e.Commit != "" {
		parts = append(parts, "commit "+shortCommit(e.Commit))
	}
	if e.BaseCommit != "" {
		parts = append(parts, "against "+shortCommit(e.BaseCommit))
	}
	pairs := r.pairs()
	if !r.Paired && r.OfChanges() && len(pairs) > 0 {
		parts = append(parts, "against "+pairs[0].To.Label)
	}
	if e.Clock != "" {
		parts = append(parts, strings.Replace(e.Clock, "cpu", "CPU", 1)+" time")
	}
	if r.Paired && len(r.Measurements) > 0 {
		parts = append(parts, plural(max(1, r.Layouts), "layout"))
	}
	unknown := func(part string) bool { return part == "" || part == "/" || part == "unknown" }
	return strings.Join(slices.DeleteFunc(parts, unknown), ", ")
}

func shortCommit(commit string) string {
	const full, short = 40, 10
	if len(commit) >= full && !strings.HasPrefix(commit, "v") {
		return commit[:short] + strings.TrimLeft(commit, "0123456789abcdef")
	}
	return commit
}

// Legend explains the verdicts.
func (r *Report) Legend() string {
	return fmt.Sprintf("The intervals of one %s hold together with %.0f%% confidence. "+
		`"faster" and "slower" need an interval that lies on one side, and a difference beyond both the noise floor `+
		`and %.3g%%; "same" needs an interval within %.3[3]g%%; all else is "unclear". `+
		"The control is the baseline against itself, and sets the floor. "+
		"≈ marks those not shown to be slower than the winner.",
		r.WorkloadNoun(), 100*stats.Confidence, 100*r.Margin())
}
