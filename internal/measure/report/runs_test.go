package report

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/result"
)

// Made-up runs, for the other tests.

type timing struct {
	label string
	ns    float64
}

// noisy makes up a measurement of ten seconds. The first contender is the baseline.
func noisy(noise float64, info result.Info, timings ...timing) *result.Measurement {
	random := rand.New(rand.NewPCG(1, 2))
	m := &result.Measurement{Group: "newgame", Info: info, Cases: 1, Slice: 1, Rounds: 12, PerProcess: 1, Seconds: 10}
	m.Layouts = m.Rounds
	for i, t := range append(timings, timing{"control", timings[0].ns}) {
		series := &result.Series{Label: t.label, Control: i == len(timings), Delegates: t.label == "auto"}
		if i > 0 {
			series.Baseline = timings[0].label
		}
		for range m.Rounds {
			ns := t.ns * math.Exp(noise*random.NormFloat64())
			series.Samples = append(series.Samples, result.Sample{Ops: int(1e6 / t.ns), NsPerOp: ns, NsPerUnit: ns})
		}
		m.Series = append(m.Series, series)
	}
	return m
}

func measured(info result.Info, timings ...timing) *result.Measurement {
	return noisy(0.001, info, timings...)
}

func paired(measurements ...*result.Measurement) *result.Run {
	env := result.Environment{CPU: "Some CPU", OS: "linux", Arch: "amd64"}
	return &result.Run{Complete: true, Paired: true, Environment: env, Measurements: measurements}
}

func analysed(measurements ...*result.Measurement) *Report { return New(paired(measurements...)) }

// benchmark makes up one that took 100 ns at the base revision.
func benchmark(name string, noise, ns float64) *result.Measurement {
	m := noisy(noise, result.Info{Name: name, Kind: result.Benchmark}, timing{"base", 100}, timing{"work", ns})
	m.Group, m.Package, m.Benchmark, m.Cases, m.Slice = "example.com/shop/cart", "example.com/shop/cart", name, 0, 0
	return m
}

func againstBase(measurements ...*result.Measurement) *Report {
	run := paired(measurements...)
	run.Environment.BaseCommit = "v1.0.0"
	return New(run)
}

// absent makes up a benchmark that was not timed.
func absent(name string, declined ...result.Declined) *result.Measurement {
	m := benchmark(name, 0, 1)
	m.Series, m.Declined = nil, declined
	return m
}

func hangs(side string) result.Declined {
	return result.Declined{Label: side, Reason: "it hung\ngoroutine 1", Failed: true}
}

func lacks(side string) result.Declined {
	return result.Declined{Label: side, Reason: "it has no such benchmark", Missing: true}
}

func skips(side string) result.Declined {
	return result.Declined{Label: side, Reason: "skipped: no database", Skipped: true}
}

// withUnit gives the base and the work of a benchmark a constant figure in a unit.
func withUnit(m *result.Measurement, unit string, base, work float64) *result.Measurement {
	for label, value := range map[string]float64{"base": base, "control": base, "work": work} {
		for i := range m.Rounds {
			sample := &m.Find(label).Samples[i]
			if unit == result.AllocsUnit {
				sample.AllocsPerOp = value
			} else {
				sample.Custom = append(sample.Custom, result.Metric{Unit: unit, Value: value})
			}
		}
	}
	return m
}

// manyBenchmarks has some of everything, and too much of each for a screen.
func manyBenchmarks() *Report {
	var all []*result.Measurement
	for i := range 30 {
		name := fmt.Sprintf("/items=%d", i)
		other := benchmark("Encode"+name, 0.001, 80)
		other.Group, other.Package = "example.com/shop/wire", "example.com/shop/wire"
		all = append(all, benchmark("Same"+name, 0.001, 100), benchmark("Noisy"+name, 0.2, 110), other,
			absent("Hangs"+name, hangs("work")), absent("Gone"+name, lacks("work")))
	}
	total := withUnit(withUnit(benchmark("Total", 0.001, 150), "allocs/op", 0, 2), "probes/op", 4, 9)
	r := againstBase(append(all, total)...)
	r.Complete, r.Precision, r.Environment.ClockStep = false, 0.01, 10_000_000
	r.Reasons = plainLines(strings.Fields("one two three four five six seven eight nine")...)
	return r
}

// along makes up a measurement of commits, each of which has the one before as its baseline.
func along(name, narrows string, timings ...timing) *result.Measurement {
	m := measured(result.Info{Name: name, Kind: result.Benchmark}, timings...)
	m.Group, m.Benchmark, m.Narrows = "example.com/shop", name, narrows
	for i, series := range m.Series[:len(timings)] {
		series.Commit = series.Label
		if i > 0 {
			series.Baseline = timings[i-1].label
		}
	}
	return m
}

// inHistory has the commits c0 to c8.
func inHistory(measurements ...*result.Measurement) *Report {
	run := paired(measurements...)
	for i := range 9 {
		run.History = append(run.History, result.Commit{ID: fmt.Sprint("c", i), Subject: fmt.Sprint("Step ", i)})
	}
	return New(run)
}

// history has Sort become slower in c6, and Find faster somewhere in c1 to c4.
func history() *Report {
	return inHistory(
		along("Sort", "", timing{"c0", 10}, timing{"c4", 10}, timing{"c8", 15}),
		along("Find", "", timing{"c0", 10}, timing{"c4", 5}, timing{"c8", 5}),
		along("Sort c4..c8", "Sort", timing{"c4", 20}, timing{"c6", 30}, timing{"c8", 30}), // on a slower day
		along("Sort c4..c6", "Sort c4..c8", timing{"c4", 10}, timing{"c5", 10}, timing{"c6", 15}))
}

func programs() *Report {
	m := measured(result.Info{Name: "random"},
		timing{"boardbench", 1e3}, timing{"py", 8e4}, timing{"c", 4e3}, timing{"java", 8e3})
	m.WholeProcess = true
	return analysed(m)
}

// by makes up what bench measures with --by or --variant.
func by(axis string, timings ...timing) *Report {
	m := measured(result.Info{Name: "BenchmarkSort", Kind: result.Benchmark, Axis: axis}, timings...)
	m.Group, m.Benchmark = "example.com/shop", m.Name
	return analysed(m)
}

func sizes() *Report {
	return by("n", timing{"1k", 1e6}, timing{"250", 62_500}, timing{"4000", 16e6}, timing{"0", 3})
}

func variants() *Report {
	run := by("", timing{"100", 100}, timing{"400", 50}, timing{"pgo", 75}).Run
	for i, series := range run.Measurements[0].Series {
		series.PeakBytes = []int64{10e6, 40e6, 11e6, 10e6}[i]
	}
	run.Settings = []string{"GOAMD64=v3"}
	return New(run)
}
