package report

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/internal/measure/result"
)

var fivePercent = result.Limits{result.TimeUnit: {Fraction: 0.05}}

func held(t *testing.T, r *Report, policy Policy) *Gate {
	t.Helper()
	require.NoError(t, r.Hold(policy))
	return r.Gate
}

func TestGatePassesOnlyWhatItHasShown(t *testing.T) {
	noVerdict := result.Declined{Label: "base", Reason: "its generated code cannot be had"}
	for _, c := range []struct {
		m *result.Measurement
		// Whether the gate passes by default, with AllowUnclear, and with AllowMissing.
		passes [3]bool
		says   string
	}{
		{benchmark("Fast", 0.001, 50), [3]bool{true, true, true}, "The gate (5%) passes.\n"},
		{benchmark("Slow", 0.001, 110), [3]bool{}, "Slow: work takes at least 9."},
		{benchmark("Noisy", 0.4, 104), [3]bool{false, true, false}, "Noisy: work could take up to"},
		{absent("Hangs", hangs("work")), [3]bool{}, "Hangs failed in work: it hung\n"},
		{absent("Broken", hangs("base"), hangs("work")), [3]bool{}, "Broken failed in work"},
		{absent("Mended", hangs("base")), [3]bool{true, true, true}, "passes.\n"},
		{absent("Gone", lacks("work")), [3]bool{false, false, true}, "Gone, in work: it has no such benchmark"},
		{absent("Dodged", hangs("base"), skips("work")), [3]bool{false, false, true}, "Dodged, in work: skipped"},
		{absent("Skipped", skips("work")), [3]bool{false, false, true}, "(--allow-missing accepts that)"},
		{absent("Idle", skips("base"), skips("work")), [3]bool{true, true, true}, "passes.\n"},
		{absent("New", lacks("base")), [3]bool{true, true, true}, "passes.\n"},
		{absent("Unjudged", noVerdict), [3]bool{false, true, false}, "cannot be had"},
	} {
		r := againstBase(benchmark("Same", 0.001, 100), c.m)
		for i, policy := range []Policy{{AllowMissing: true}, {AllowUnclear: true}, {}} {
			policy.Limits = fivePercent
			assert.Equal(t, c.passes[2-i], held(t, r, policy).Passes(), "%s, %+v", c.m.Name, policy)
		}
		assert.Contains(t, r.GateText(false), c.says)
	}
}

func TestGateGoesByTheInterval(t *testing.T) {
	r := againstBase(benchmark("Slow", 0.001, 110))
	gate := held(t, r, Policy{Limits: result.Limits{result.TimeUnit: {Fraction: 0.0999}}})
	assert.Empty(t, gate.Over, "the estimate is over the limit, but its interval is not")
	assert.Len(t, gate.Unclear, 1)

	r = againstBase(benchmark("Same", 0.001, 100))
	r.Complete = false
	assert.False(t, held(t, r, Policy{Limits: fivePercent}).Passes(), "the rest was never measured")
}

func TestGateDoubtsASlowdownInsideTheFloor(t *testing.T) {
	m := benchmark("Slow", 0.001, 110)
	for i := range m.Rounds {
		m.Find("control").Samples[i].NsPerOp *= 1.2
		m.Find("control").Samples[i].NsPerUnit *= 1.2
	}
	r := againstBase(m)
	assert.Contains(t, r.Text(), "within the noise floor")
	gate := held(t, r, Policy{Limits: fivePercent})
	assert.Empty(t, gate.Over)
	assert.Len(t, gate.Unclear, 1)
}

func TestGateHoldsEachUnitToItsOwnLimit(t *testing.T) {
	r := againstBase(withUnit(benchmark("Total", 0.001, 200), "allocs/op", 3, 3.01))
	passes := func(limit result.Limit) bool {
		return held(t, r, Policy{Limits: result.Limits{"allocs/op": limit}}).Passes()
	}
	assert.True(t, passes(result.Limit{Amount: 1}), "time has no limit here")
	assert.True(t, passes(result.Limit{Fraction: 0.01}))
	assert.False(t, passes(result.Limit{}))
	assert.Equal(t, "The gate (allocs/op=0) fails: 1 over the limit.\n"+
		"Over the limit:\n  Total: work is worse than base: 3 → 3.01 allocs/op\n", r.GateText(false))

	mistyped := Policy{Limits: result.Limits{"alloc/op": {}}}
	require.ErrorContains(t, r.Hold(mistyped), `did you mean "allocs/op"`)
	r.NotReached = []result.Place{{Benchmark: "Far"}}
	require.ErrorContains(t, r.Hold(mistyped), `did you mean "allocs/op"`)
	assert.True(t, held(t, r, Policy{Limits: result.Limits{"probes/op": {}}}).Passes(), "Far may have the unit")
	assert.Contains(t, r.GateText(false), "No measured benchmark has the unit:\n  probes/op")
}

func TestGateMissesAUnitThatTheWorkDropped(t *testing.T) {
	m := withUnit(benchmark("Total", 0.001, 100), "probes/op", 4, 4)
	for i := range m.Rounds {
		m.Find("work").Samples[i].Custom = nil
	}
	r := againstBase(m)
	assert.False(t, held(t, r, Policy{Limits: result.Limits{"probes/op": {}}}).Passes())
	assert.Contains(t, r.GateText(false), "Total, in work: it reports no probes/op")
}

func TestComparingNothingFails(t *testing.T) {
	far := []result.Place{{Benchmark: "Far"}}
	for _, c := range []struct {
		r          *Report
		notReached []result.Place
		want       error
	}{
		{againstBase(absent("New", lacks("base"))), nil, ErrNothingCompared},
		{againstBase(absent("Mended", hangs("base"))), nil, ErrNothingCompared},
		{againstBase(absent("Gone", lacks("work"))), far, ErrNothingCompared},
		{againstBase(absent("New", lacks("base"))), far, nil},
		{againstBase(), far, nil},
	} {
		c.r.NotReached = c.notReached
		assert.Equal(t, c.want, c.r.CheckCompared(), c.r.Text())
		assert.Equal(t, c.want == nil, held(t, c.r, Policy{Limits: fivePercent}).Passes(), c.r.Text())
		if c.want == nil {
			assert.Contains(t, c.r.Text(), "The change reaches no benchmark")
		}
	}

	list := by("", timing{"alone", 1})
	require.NoError(t, list.CheckCompared(), "a list of times sets out to compare nothing")
	assert.False(t, held(t, list, Policy{Limits: fivePercent}).Passes())
}

func TestGateOnEngineRevisionsAndHistories(t *testing.T) {
	m := measured(result.Info{Name: "random"}, timing{"grid@base", 9}, timing{"grid", 9}, timing{"table@base", 1})
	m.Series[2].Baseline = ""
	m.Declined = []result.Declined{{Label: "table"}, {Label: "neon@base"}, {Label: "neon"}, {Label: "fresh@base"}}
	gate := held(t, againstBase(m), Policy{Limits: fivePercent})
	require.Len(t, gate.Missing, 1)
	assert.Equal(t, "table", gate.Missing[0].Label)
	assert.Empty(t, gate.Unjudged)

	for commit, passes := range map[string]bool{"c2": true, "c8": false} {
		m := along("Sort", "", timing{"c0", 10}, timing{"c4", 10})
		m.Declined = []result.Declined{hangs(commit)}
		assert.Equal(t, passes, held(t, inHistory(m), Policy{Limits: fivePercent}).Passes(), commit)
	}
}
