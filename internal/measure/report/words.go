package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/result"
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

// RatioText is the ratio to the baseline with its interval, or "".
func (row *Row) RatioText() string {
	r := row.Ratio
	if row.Baseline == "" {
		return ""
	}
	if !r.Bounded() {
		return Number(r.Value) + " [no interval]"
	}
	format := Number
	if 0.9 < r.Value && r.Value < 1.1 {
		format = func(v float64) string { return fmt.Sprintf("%.3f", v) }
	}
	return fmt.Sprintf("%s [%s, %s]", format(r.Value), format(r.Low), format(r.High))
}

// upright returns the ratio or its inverse, whichever is above 1.
func upright(r stats.Ratio) stats.Ratio {
	if r.Value < 1 {
		return r.Inverse()
	}
	return r
}

func factor(r stats.Ratio) string { return Number(upright(r).Value) + "×" }

func span(r stats.Ratio) string {
	r = upright(r)
	return Number(r.Low) + "–" + Number(r.High) + "×"
}

// Says words the row's verdict, such as "12.3× faster".
func (row *Row) Says() string {
	switch {
	case row.Control:
		return "control"
	case row.Verdict == "":
		return "baseline"
	case row.Verdict == stats.Faster || row.Verdict == stats.Slower:
		return factor(row.Ratio) + " " + string(row.Verdict)
	}
	return string(row.Verdict)
}

// An Outcome answers for one workload: who wins, by how much, how sure.
type Outcome struct {
	*Workload
	Who, HowMuch, HowSure string
	Factor                string  // the figure in HowMuch, if there is one
	Gain                  float64 // Factor as a number
}

// Outcome sums up a workload.
func (r *Report) Outcome(w *Workload) Outcome {
	switch {
	case len(w.Rows) == 0:
		return Outcome{Workload: w, Who: "nobody", HowMuch: "every engine declined"}
	case len(w.Rows) == 1:
		return Outcome{Workload: w, Who: w.Rows[0].Engine, HowMuch: "played alone"}
	case r.Environment.BaseCommit != "":
		return w.changes()
	case w.Next == nil && w.allSame():
		return Outcome{w, "a tie", "all the same within " + percent(stats.Margin), w.FloorText(), "", 0}
	case w.Next == nil:
		return Outcome{w, "too close to call", "no engine is shown to beat all the others", w.FloorText(), "", 0}
	}
	var names []string
	for _, row := range w.Winners {
		names = append(names, row.Engine)
	}
	if w.Winners[0].Auto { // the engine that it chose is the news
		names = append(names[1:], names[0])
	}
	best, beaten, gain := w.Winners[0], w.Next, w.Lead
	if best.Verdict == stats.Faster {
		beaten, gain = w.Row(best.Baseline), best.Ratio.Inverse()
	}
	o := Outcome{
		Workload: w, Who: strings.Join(names, " ≈ "), Factor: factor(gain), Gain: gain.Value,
		HowMuch: "faster than " + beaten.Engine, HowSure: "95% sure: " + span(gain),
	}
	if beaten != w.Next {
		o.HowSure += fmt.Sprintf(" · next: %s, %s slower", w.Next.Engine, factor(w.Lead))
	}
	return o
}

func (w *Workload) allSame() bool {
	return !slices.ContainsFunc(w.Rows, func(row *Row) bool { return row.Verdict != "" && row.Verdict != stats.Same })
}

// changes is the outcome of a run against a base revision.
func (w *Workload) changes() Outcome {
	var names, changes []string
	count := map[stats.Verdict]int{}
	for _, row := range w.Rows {
		count[row.Verdict]++
		if row.Verdict == stats.Faster || row.Verdict == stats.Slower {
			names = append(names, row.Engine)
			changes = append(changes, fmt.Sprintf("%s %s (%s)", row.Engine, row.Says(), span(row.Ratio)))
		}
	}
	rest := fmt.Sprintf("%d the same, %d unclear; %s", count[stats.Same], count[stats.Unclear], w.FloorText())
	if len(names) == 0 {
		return Outcome{Workload: w, Who: "no change shown", HowSure: rest}
	}
	return Outcome{w, "changed: " + strings.Join(names, ", "), strings.Join(changes, "; "), rest, "", 0}
}

// FloorText states the noise floor.
func (w *Workload) FloorText() string {
	if w.Control == nil || !w.Control.Ratio.Bounded() {
		return "noise floor unknown"
	}
	return "noise floor " + percent(w.Floor)
}

// Facts says how a workload was measured.
func (w *Workload) Facts() string {
	if len(w.Rows) == 0 {
		return "every engine declined"
	}
	rounds := len(w.Rows[0].Samples)
	if !w.paired {
		return fmt.Sprintf("%s of each engine, not paired; %s", plural(rounds, "run"), w.FloorText())
	}
	facts := plural(w.Cases, "case")
	if w.Slice < w.Cases {
		facts += fmt.Sprintf(" in slices of %d", w.Slice)
	}
	facts += ", " + plural(rounds, "round")
	if rounds < w.Rounds {
		facts += fmt.Sprintf(" of the %d planned", w.Rounds)
	}
	if w.WholeProcess {
		facts += " of whole processes"
	} else {
		facts += " in " + plural((rounds+w.PerProcess-1)/w.PerProcess, "process")
	}
	return facts + "; " + w.FloorText()
}

func plural(n int, noun string) string {
	if n != 1 && strings.HasSuffix(noun, "s") {
		noun += "es"
	} else if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Cautions are what a reader must know before trusting any figure.
func (r *Report) Cautions() (cautions []string) {
	if !r.Paired {
		cautions = append(cautions, "These runs were not paired: go test times each engine in a block of its own, "+
			"with no control, so drift can pass for a difference. "+
			"Use boardbench compare before you trust a small one.")
	}
	if !r.Complete {
		cautions = append(cautions, "This run did not finish. Only its finished rounds are shown.")
	}
	return cautions
}

// Setting describes the machine and the build in one line.
func (r *Report) Setting() string {
	e := r.Environment
	parts := []string{e.CPU, e.OS + "/" + e.Arch, e.Go}
	if e.Commit != "unknown" {
		parts = append(parts, "commit "+shortCommit(e.Commit))
	}
	if e.BaseCommit != "" {
		parts = append(parts, "against "+shortCommit(e.BaseCommit))
	}
	if e.Clock != "" {
		parts = append(parts, strings.Replace(e.Clock, "cpu", "CPU", 1)+" time")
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

// Legend explains the ratio and the verdicts.
func (*Report) Legend() string {
	return fmt.Sprintf("A ratio is an engine's time over its baseline's. "+
		"The intervals of one workload hold together with %.0f%% confidence. "+
		`"faster" and "slower" need an interval that excludes 1 and a difference beyond both the noise floor and `+
		`%.0f%%; "same" needs an interval within %.0[2]f%%; all else is "unclear". `+
		"The control is the baseline against itself, and sets the floor.",
		100*stats.Confidence, 100*stats.Margin)
}

// Ranked returns the workloads in which there is something to win.
func (g *Game) Ranked() []*Workload {
	return slices.DeleteFunc(slices.Clone(g.Workloads), func(w *Workload) bool { return w.Kind == result.StartUp })
}
