package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/why"
)

// An Explanation is what summary.json says of one profile beside its baseline's.
type Explanation struct {
	Group    string `json:"game"`
	Workload string `json:"workload"`
	Label    string `json:"engine"`
	Baseline string `json:"baseline"`
	// Reasons are the sentences of the other outputs, and Difference and Changes their figures.
	Reasons []string `json:"reasons,omitempty"`
	*why.Difference
	Changes []why.Change `json:"changes,omitempty"`
	// Unchecked says that the Changes are those that release e715e79 stored, which may be false.
	Unchecked      bool    `json:"unchecked,omitempty"`
	Blocks         float64 `json:"blocks_per_op,omitempty"`
	BaselineBlocks float64 `json:"baseline_blocks_per_op,omitempty"`
}

// explain fills in Why and Reasons. The largest change comes first, and a loss before a gain.
func (r *Report) explain() {
	var explained []*Flame
	for _, f := range r.flames() {
		if f.Base == nil {
			continue
		}
		e := Explanation{
			Group: f.Group, Workload: f.Workload, Label: f.Label, Baseline: f.Baseline, Reasons: f.Reasons(),
			Unchecked: f.Unchecked(), Blocks: f.Findings.Blocks, BaselineBlocks: f.Base.Findings.Blocks,
		}
		if len(e.Reasons) > 0 || e.Unchecked {
			e.Difference = f.Findings.Difference
			e.Changes = f.Findings.Changes
		}
		if len(e.Reasons) > 0 {
			explained = append(explained, f)
			f.findBlamed()
		}
		if e.Blocks > 0 || len(e.Reasons) > 0 || e.Unchecked {
			r.Why = append(r.Why, e)
		}
	}
	var ordered []*Flame
	for _, p := range worstFirst(gather(explained, func(f *Flame) []Pair { return []Pair{f.row.Pair} })) {
		ordered = append(ordered, find(explained, func(f *Flame) bool { return f.row == p.Of }))
	}
	r.Reasons = leadsFirst(ordered, (*Flame).Reasons)
}

// leadsFirst returns the first sentence of every profile, and then the others, so that a short screen has something
// on each. Every sentence names its subject, except those that follow the first of the only profile.
func leadsFirst(flames []*Flame, sentences func(*Flame) []string) []Line {
	var leads, others []Line
	for _, f := range flames {
		for i, text := range sentences(f) {
			switch {
			case i == 0:
				leads = append(leads, Line{f.subject() + ": " + text, f.BlameID()})
			case len(flames) == 1:
				others = append(others, Line{text, f.ID()})
			default:
				others = append(others, Line{f.subject() + ": " + text, f.ID()})
			}
		}
	}
	return append(leads, others...)
}

// subject names a timed profile's workload, and its contender unless that is the only one with a baseline.
func (f *Flame) subject() string {
	w := f.workload
	if w.Benchmark != "" && (len(w.Rows) == 1 || len(w.Rows) == 2 && w.report.OfChanges()) {
		return w.Title()
	}
	return w.Title() + ", " + f.Label
}

// Unchecked reports whether the profile has decisions from release e715e79, which compared whatever it had sampled.
func (f *Flame) Unchecked() bool { return f.Findings.Difference == nil && len(f.Findings.Changes) > 0 }

// Reasons says why the contender is faster or slower than its baseline: the functions, the allocating lines, the
// compiler's decisions, the counts, and what is left. With any other verdict on the time, only a difference
// in allocations has reasons.
func (f *Flame) Reasons() (reasons []string) {
	d := f.Findings.Difference
	switch {
	case d == nil || f.Base == nil || f.row == nil:
		return nil
	case d.Ns == 0:
		return f.allocatingLines()
	case !f.differs():
		return nil
	}
	per := " per " + f.workload.Terms.Op
	whole := duration(math.Abs(d.Ns))
	if len(d.Causes) == 0 {
		text := "no function stands out in the profiles for the " + timeChange(d.Ns) + per
		if len(d.Edited) > 0 {
			text += "; edited on the measured path: " + some(d.Edited)
		}
		reasons = append(reasons, text)
	}
	for i, cause := range d.Causes {
		text := cause.Function + " takes " + withMargin(cause.Ns, cause.Margin) + " " + moreOrLess(cause.Ns) + per
		if i == 0 {
			text += ", of " + whole + " in all"
		}
		reasons = append(reasons, text+f.route(cause))
		if spot := cause.Hottest; spot != nil {
			reasons = append(reasons, "within that, "+timeChange(spot.Ns)+" at "+f.quote(*spot, true))
		}
	}
	if d.Collector != 0 {
		reasons = append(reasons, "the garbage collector takes "+timeChange(d.Collector)+per)
	}
	reasons = append(reasons, f.allocatingLines()...)
	reasons = append(reasons, f.Decisions()...)
	if differences := f.countsThatDiffer(); differences != "" {
		reasons = append(reasons, differences)
	}
	return append(reasons, unexplained(d))
}

func (f *Flame) allocatingLines() (texts []string) {
	for _, a := range f.Findings.Difference.Allocations {
		sizes := signed(a.Bytes) + " B"
		if countText(math.Abs(a.Count)) != "0" {
			sizes += " and " + signed(a.Count) + " allocs"
		}
		texts = append(texts, sizes+" per "+f.workload.Terms.Op+" at "+f.quote(a.Spot, true))
	}
	return texts
}

func unexplained(d *why.Difference) string {
	rest, whole := duration(math.Abs(d.Unexplained)), duration(math.Abs(d.Ns))
	switch {
	case math.Abs(d.Unexplained) < 0.01*math.Abs(d.Ns):
		return "unexplained: under 1% of the " + whole
	case d.Unexplained*d.Ns < 0:
		return fmt.Sprintf("unexplained: %s in the other direction", rest)
	}
	return fmt.Sprintf("unexplained: %s of the %s", rest, whole)
}

// route says where beneath a function its time changed, and through which edit.
func (f *Flame) route(cause why.Cause) (text string) {
	if cause.Within != "" {
		text = ", mostly in " + cause.Within
	}
	switch {
	case cause.Edit == nil:
		return text + ", on its own lines in " + cause.File
	case cause.Through:
		return text + ", through " + f.quote(*cause.Edit, false)
	}
	return text + "; its nearest edit is " + f.quote(*cause.Edit, false)
}

// quote names a line and gives its text, as in "sum.go:12 of base in Sum: total += x".
func (f *Flame) quote(spot why.Spot, withFunction bool) string {
	text := spot.String()
	if spot.Gone {
		text += " of " + f.Baseline
	}
	if withFunction && spot.Function != "" {
		text += ", in " + spot.Function
	}
	return join(": ", text, sourceText(spot.Place))
}

func sourceText(place why.Place) string {
	const longest = 80
	return shortened(strings.Join(strings.Fields(place.Source), " "), longest)
}

// Decisions words the compiler's decisions that only one side has, such as "new bounds check at sum.go:12".
func (f *Flame) Decisions() (texts []string) {
	for _, c := range f.Findings.Changes {
		what, where := "new "+string(c.Kind), c.String()
		switch {
		case c.Kind == why.NotInlined && c.Gone:
			what = "new inlining of " + c.Callee
		case c.Kind == why.NotInlined:
			what = "lost inlining of " + c.Callee
		case c.Gone:
			what = "removed " + string(c.Kind)
		}
		if c.Gone {
			where += " of " + f.Baseline
		} else if c.Detail != "" {
			where += " (" + strings.TrimPrefix(c.Detail, "function too complex: ") + ")"
		}
		texts = append(texts, what+" at "+where)
	}
	return texts
}

// findBlamed marks the line of the first reason in the listing of its side, if the listing has that line.
func (f *Flame) findBlamed() {
	causes := f.Findings.Difference.Causes
	if len(causes) == 0 {
		return
	}
	for _, spot := range []*why.Spot{causes[0].Edit, causes[0].Hottest} {
		if spot == nil {
			continue
		}
		side := f
		if spot.Gone {
			side = f.Base
		}
		for _, function := range side.Findings.Functions {
			i := slices.IndexFunc(function.Lines, func(line why.Line) bool { return line.Place == spot.Place })
			if i >= 0 && side.anchors[&function.Lines[i]] == "" {
				f.blamed = f.ID() + "-line"
				side.anchors[&function.Lines[i]] = f.blamed
				return
			}
		}
	}
}

// timeChange writes a change of time, such as "1.20 µs less".
func timeChange(ns float64) string { return duration(math.Abs(ns)) + " " + moreOrLess(ns) }

func moreOrLess(change float64) string {
	if change < 0 {
		return "less"
	}
	return "more"
}

// withMargin writes the size of a time and its margin in one unit, such as "1.20 ± 0.05 µs".
func withMargin(ns, margin float64) string {
	size, unit, _ := strings.Cut(duration(math.Abs(ns)), " ")
	_, decimals, _ := strings.Cut(size, ".")
	step := math.Pow10(-len(decimals))
	margin /= map[string]float64{"ns": 1, "µs": 1e3, "ms": 1e6, "s": 1e9}[unit]
	return fmt.Sprintf("%s ± %.*f %s", size, len(decimals), math.Ceil(margin/step)*step, unit)
}

func signed(n float64) string {
	if n < 0 {
		return "−" + countText(-n)
	}
	return "+" + countText(n)
}

// countText keeps about three digits of a count, and every digit before the point. It drops the fraction
// that the runtime's own allocations leave on a whole number.
func countText(n float64) string {
	if n >= 100 || n >= 1 && math.Abs(n/math.Round(n)-1) < 0.005 {
		return amount(math.Round(n))
	}
	return amount(math.Round(100*n) / 100)
}

// Counts sets the counts of an op beside its time, for the contender and its baseline.
func (f *Flame) Counts() Table {
	t := Table{Head: []string{"per op", "time", "blocks", "allocations", "bytes"}, Figures: []int{1, 2, 3, 4}}
	for _, side := range []*Flame{f.Base, f} {
		if side == nil || side.row == nil {
			continue
		}
		blocks := "–"
		if side.Findings.Blocks > 0 {
			blocks = countText(side.Findings.Blocks)
		}
		if side.Findings.Blocks > 0 && !side.blocksTell() {
			blocks += "*"
			t.Note = "* Most of its time goes to assembly, tests or the standard library, whose blocks are not counted."
		}
		row := side.row
		t.add(side.Label, duration(row.NsPerOp), blocks, countText(row.AllocsPerOp), countText(row.BytesPerOp))
	}
	return t
}

// blocksTell reports whether the blocks stand for most of the contender's time.
func (f *Flame) blocksTell() bool {
	return f.Findings.Blocks > 0 && 2*f.Findings.Countable >= f.Findings.Samples
}

// countsThatDiffer says in which counts of an op two builds differ, or "" if in none.
func (f *Flame) countsThatDiffer() string {
	var differences []string
	differ := func(what string, was, is float64) {
		if why.CountsDiffer(was, is) {
			differences = append(differences, fmt.Sprintf("%s → %s %s", countText(was), countText(is), what))
		}
	}
	if f.blocksTell() && f.Base.blocksTell() {
		differ("executed blocks", f.Base.Findings.Blocks, f.Findings.Blocks)
	}
	differ("allocations", f.Base.row.AllocsPerOp, f.row.AllocsPerOp)
	if len(differences) == 0 {
		return ""
	}
	return "counted per " + f.workload.Terms.Op + ": " + strings.Join(differences, ", ")
}
