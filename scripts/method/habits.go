package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/stats"
)

// A habit is the right result of a benchmark in internal/measure/sampler/testdata/habits.
type habit struct {
	name string
	unit string
	// low and high bound the right ratio. Without them, work is the right value after the change.
	low, high, work float64
}

func threeTimes(name string) habit {
	return habit{name: name, unit: result.TimeUnit, low: 2.5, high: 3.5}
}

var rightResults = []habit{
	threeTimes("LazyStart"), threeTimes("SetupWithoutReset"), threeTimes("TimePerElement"),
	threeTimes("Chain/sign"), threeTimes("Chain/verify"), threeTimes("Route//users"), threeTimes("Route//users/all"),
	threeTimes("BesideALogger"), threeTimes("NeedsAFlag"),
	{name: "RareCompaction", unit: result.TimeUnit, low: 1.35, high: 1.65},
	{name: "StopTimerAroundLittle", unit: result.TimeUnit, low: 1.5, high: 3.5},
	{name: "GarbageBesideALargeHeap", unit: result.AllocsUnit, work: 1},
	{name: "RareAllocation", unit: result.AllocsUnit, work: 0.02},
	{name: "OnlyASize", unit: "bits/key", work: 30},
}

func (h habit) isRight(m measured, of *result.Measurement) bool {
	c, took := m.in(h.unit, of), m.in(result.TimeUnit, of)
	switch {
	case c.Verdict != stats.Slower:
		return false
	case h.high > 0:
		return h.low <= c.Ratio.Value && c.Ratio.Value <= h.high
	case h.name == "RareAllocation" && took.Verdict.Differs():
		return false
	case h.name == "GarbageBesideALargeHeap" && took.Ratio.Value < 0.45:
		return false // without the collector's work it is about 0.3
	}
	return 0.95*h.work < c.Value && c.Value < 1.05*h.work
}

// habits holds benchmarks as people write them to their right results.
func habits(flags ...string) func(*lab, context.Context) (outcome, error) {
	return func(l *lab, ctx context.Context) (outcome, error) {
		r := l.newRepo(ctx, "internal/measure/sampler/testdata/habits")
		r.replace("changed.go", "= false", "= true")
		m := r.againstHead(slices.Concat(flags, []string{"--", "-corpus=x"})...)
		var wrong []string
		var spent time.Duration
		for _, h := range rightResults {
			i := slices.IndexFunc(m.Measurements, func(of *result.Measurement) bool { return of.Name == "Benchmark"+h.name })
			if i < 0 || !h.isRight(m, m.Measurements[i]) {
				wrong = append(wrong, h.name)
			}
		}
		for _, of := range m.Measurements {
			spent += time.Duration(of.Seconds * float64(time.Second))
		}
		o := outcome{target: "all right", holds: len(wrong) == 0}
		o.ours = fmt.Sprintf("%d of %d right, in %.0f s", len(rightResults)-len(wrong), len(rightResults), spent.Seconds())
		if len(wrong) > 0 {
			o.ours += "; not " + strings.Join(wrong, ", ")
		}
		o.benchstat = r.habitsTheUsualWay(spent)
		return o, r.err
	}
}

// habitsTheUsualWay leaves out the benchmark that go test cannot finish in the time,
// and the one whose logger would tear the lines of the others.
func (r *repo) habitsTheUsualWay(total time.Duration) string {
	each := total / time.Duration(len(rightResults))
	verdicts := r.theUsualWay(".", result.TimeUnit, each, "-bench=.", "-skip=StopTimer|Logger", "-args", "-corpus=x")
	found, tried := 0, 0
	for _, h := range rightResults {
		if v, ran := verdicts[h.name]; ran && h.high > 0 {
			tried++
			if v.verdict == stats.Slower {
				found++
			}
		}
	}
	return fmt.Sprintf("%d of %d slowdowns found", found, tried)
}
