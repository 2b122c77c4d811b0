package report

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/ui"
)

// A Policy is what a gate asks of a run.
type Policy struct {
	Limits       result.Limits
	AllowUnclear bool // pass what is not shown to be over its limit
	AllowMissing bool // pass a benchmark that the base has and the work skips or lacks
}

// A Gate is how a run stands to a policy. Whatever it does not list is shown to be within its limit.
type Gate struct {
	Policy
	Over    []Pair // shown to be worse by more than the limit, the worst first
	Unclear []Pair // shown neither to be over the limit nor to be within it

	Failed   []Absence // the work failed or hung
	Missing  []Absence // the base has the benchmark, or a limited unit of it, and the work does not
	Unjudged []Absence // both sides have the benchmark, but no verdict could be had

	// IsEmpty says that nothing was compared, though something should have been: see Report.CheckCompared.
	IsEmpty bool
	// Unfinished says that the run ended before it had measured everything.
	Unfinished bool
	// Unheld are the units with a limit that no measured benchmark has. One that was not reached may have them.
	Unheld []string
}

// An Absence is a contender that has no figure on a workload.
type Absence struct {
	Workload *Workload
	result.Declined
}

// Passes reports whether the run meets the policy.
func (g *Gate) Passes() bool {
	isOpen := len(g.Unclear)+len(g.Unjudged) > 0 || g.Unfinished
	isLost := len(g.Over)+len(g.Failed) > 0 || g.IsEmpty
	return !isLost && (g.AllowUnclear || !isOpen) && (g.AllowMissing || len(g.Missing) == 0)
}

// Hold sets r.Gate, by holding every contender to its baseline. It fails if a limit is for a unit
// that no benchmark has, since such a limit would pass everything.
func (r *Report) Hold(policy Policy) error {
	g := &Gate{Policy: policy, Unfinished: !r.Complete}
	compared := map[string]bool{}
	for _, p := range worstFirst(slices.Concat(r.pairs(), r.unitPairs())) {
		compared[p.Unit] = true
		limit, isLimited := policy.Limits[p.Unit]
		switch standing := p.Against(limit); {
		case isLimited && standing == result.Over:
			g.Over = append(g.Over, p)
		case isLimited && standing == result.Open:
			g.Unclear = append(g.Unclear, p)
		}
	}
	for _, w := range r.ranked() {
		g.addAbsences(w)
		g.addLostUnits(w)
	}
	known := slices.Sorted(maps.Keys(compared))
	for _, unit := range slices.Sorted(maps.Keys(policy.Limits)) {
		if len(known) == 0 || r.hasUnit(unit) {
			continue
		}
		if len(r.NotReached) == 0 || isMistyped(unit) {
			return fmt.Errorf("no benchmark has the unit of a limit: %w", ui.UnknownName("unit", unit, known))
		}
		g.Unheld = append(g.Unheld, unit)
	}
	r.Gate = g
	g.IsEmpty = r.CheckCompared() != nil
	return nil
}

// isMistyped reports whether a unit is a near miss of one that package testing measures, as "alloc/op" is.
func isMistyped(unit string) bool {
	stem := func(unit string) string {
		return strings.TrimRight(strings.TrimSuffix(strings.ToLower(unit), "/op"), "s")
	}
	return slices.ContainsFunc([]string{result.TimeUnit, result.BytesUnit, result.AllocsUnit}, func(own string) bool {
		return unit != own && stem(unit) == stem(own)
	})
}

func (r *Report) hasUnit(unit string) bool {
	return slices.ContainsFunc(r.ranked(), func(w *Workload) bool {
		return slices.ContainsFunc(slices.Concat(w.Rows, w.Untimed), func(row *Row) bool { return row.has(unit) })
	})
}

func (row *Row) has(unit string) bool {
	if unit == result.TimeUnit {
		return row.NsPerOp > 0
	}
	return slices.ContainsFunc(row.Metrics, func(m result.Metric) bool { return m.Unit == unit })
}

func (g *Gate) addAbsences(w *Workload) {
	for _, d := range w.Declined {
		isWork := !w.isEarlier(d.Label)
		switch {
		case d.Failed && isWork:
			g.Failed = append(g.Failed, Absence{w, d})
		case d.Failed: // a change that mends the base is not to blame
		case !d.Skipped && !d.Missing && w.Benchmark != "":
			g.Unjudged = append(g.Unjudged, Absence{w, d})
		case isWork && w.baseHas(d.Label):
			g.Missing = append(g.Missing, Absence{w, d})
		}
	}
}

// addLostUnits finds the limits that a contender escapes by no longer reporting the unit.
func (g *Gate) addLostUnits(w *Workload) {
	rows := slices.Concat(w.Rows, w.Untimed)
	for _, row := range rows {
		base := find(rows, func(other *Row) bool { return other.Label == row.Baseline })
		for _, unit := range slices.Sorted(maps.Keys(g.Limits)) {
			if base != nil && base.has(unit) && !row.has(unit) {
				lost := result.Declined{Label: row.Label, Reason: "it reports no " + unit, Missing: true}
				g.Missing = append(g.Missing, Absence{w, lost})
			}
		}
	}
}

// cutRevision splits a label such as "table@base". A benchmark's label is only a revision.
func (w *Workload) cutRevision(label string) (name, revision string) {
	if w.Benchmark != "" {
		return "", label
	}
	name, revision, _ = strings.Cut(label, "@")
	return name, revision
}

// labels returns those of all contenders, measured or not.
func (w *Workload) labels() (labels []string) {
	for _, s := range w.Series {
		if !s.Control {
			labels = append(labels, s.Label)
		}
	}
	for _, d := range w.Declined {
		labels = append(labels, d.Label)
	}
	return labels
}

// isEarlier reports whether a label is that of the base, or in a history of any commit but the latest.
func (w *Workload) isEarlier(label string) bool {
	r := w.report
	_, revision := w.cutRevision(label)
	switch {
	case r.BaseLabel != "":
		return label == r.BaseLabel
	case len(r.History) > 0:
		return placeOf(r.History, revision) == 0 || slices.ContainsFunc(w.labels(), func(other string) bool {
			_, otherRevision := w.cutRevision(other)
			return placeOf(r.History, otherRevision) > placeOf(r.History, revision)
		})
	}
	return r.OfChanges() && revision == "base"
}

// baseHas reports whether an earlier revision ran what the labelled contender declined, if only to fail.
// Where the contenders are not revisions, any other one is a base.
func (w *Workload) baseHas(label string) bool {
	name, _ := w.cutRevision(label)
	isBase := func(other string) bool {
		otherName, _ := w.cutRevision(other)
		return otherName == name && (w.isEarlier(other) || !w.report.OfChanges())
	}
	if slices.ContainsFunc(w.Series, func(s *result.Series) bool { return isBase(s.Label) }) {
		return true
	}
	// A benchmark that only one side has is not timed, so the base has no series either.
	declines := func(d result.Declined) bool { return isBase(d.Label) && !d.Failed }
	return w.Benchmark != "" && !slices.ContainsFunc(w.Declined, declines)
}

// ErrNothingCompared is the error of CheckCompared.
var ErrNothingCompared = errors.New("nothing could be compared")

// CheckCompared fails if the run set out to compare and has no comparison. A list of times, with
// one contender and no gate, sets out to compare nothing. Nor is it a fault if the change reached
// nothing that both sides have, unless something went missing that the gate does not accept.
func (r *Report) CheckCompared() error {
	hasSides := func(w *Workload) bool { return len(w.labels()) > 1 }
	hasPairs := func(w *Workload) bool { return len(w.pairs())+len(w.Units) > 0 }
	isMeant := r.OfChanges() || r.Gate != nil || slices.ContainsFunc(r.ranked(), hasSides)
	if !isMeant || slices.ContainsFunc(r.ranked(), hasPairs) {
		return nil
	}
	var g Gate
	for _, w := range r.ranked() {
		g.addAbsences(w)
	}
	g.AllowMissing = r.Gate != nil && r.Gate.AllowMissing
	if len(r.NotReached) > 0 && g.Passes() {
		return nil
	}
	return ErrNothingCompared
}
