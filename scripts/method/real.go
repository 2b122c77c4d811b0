package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/stats"
)

// A realPackage is some benchmarks of a published module.
type realPackage struct {
	module, name string // of the package at the module's root
	folder       string // that holds the benchmarks
	pattern      string
	count        int // of the benchmarks that match
}

const tomlModule = "github.com/pelletier/go-toml/v2@v2.2.4"

// The benchmarks of go-toml allocate heavily, and so do half of those of dns.
var realPackages = []realPackage{
	{"github.com/miekg/dns@v1.1.73", "dns", ".",
		"^Benchmark(PackA|UnpackA|SplitLabels|LenLabels|MsgLength|PackMsg|UnpackMsg|NewRR)$", 8},
	{tomlModule, "toml", "./benchmark", "^BenchmarkUnmarshal$", 5},
	{"github.com/holiman/uint256@v1.3.2", "uint256", ".", "^Benchmark(Div|Mod)$/mod(64|128|192|256)/^uint256$", 8},
}

const timeForEach = 5 * time.Second

// allOf returns flags with which each benchmark of the package gets the time, and none is stopped early.
func (p realPackage) allOf(each time.Duration) []string {
	total := time.Duration(p.count) * each
	return []string{p.folder, "--all", "--bench=" + p.pattern, "--precision=0.01%", fmt.Sprint("--time=", total)}
}

// realInOneLayout compares real benchmarks with themselves.
func (l *lab) realInOneLayout(ctx context.Context) (outcome, error) {
	var widths, plainWidths, spreads []float64
	for _, p := range realPackages {
		r := l.newModuleRepo(ctx, p.module)
		m := r.againstHead(append(p.allOf(timeForEach), "--layouts=1")...)
		for _, v := range r.theUsualWay(p.folder, result.TimeUnit, timeForEach, "-bench="+p.pattern) {
			spreads = append(spreads, v.spread)
		}
		if r.err != nil {
			return outcome{}, r.err
		}
		for _, of := range m.Measurements {
			width := m.in(result.TimeUnit, of).Ratio.HalfWidth()
			widths = append(widths, width)
			if m.in(result.BytesUnit, of).Value < 1 {
				plainWidths = append(plainWidths, width)
			}
		}
	}
	o := outcome{target: "±1.5%", holds: stats.Median(widths) <= 0.015}
	o.ours = fmt.Sprintf("median interval ±%.2f%% of %d, and ±%.2f%% of the %d that do not allocate",
		100*stats.Median(widths), len(widths), 100*stats.Median(plainWidths), len(plainWidths))
	o.benchstat = fmt.Sprintf("median interval ±%.2f%%", 100*stats.Median(spreads))
	return o, nil
}

// realBesideGoTest holds the times of real benchmarks to those of six runs of go test, of a second each.
// The two tools take turns, since a shared machine can be half as fast for a minute.
func (l *lab) realBesideGoTest(ctx context.Context) (outcome, error) {
	const turns = 3
	var ratios []float64
	within := 0
	for _, p := range realPackages {
		r := l.newModuleRepo(ctx, p.module)
		ours, theirs := map[string][]float64{}, map[string][]float64{}
		for range turns {
			r.goTestTimes(p, theirs)
			m := r.againstHead(append(p.allOf(timeForEach/turns), "--layouts=1")...)
			for _, of := range m.Measurements {
				ours[of.Name] = append(ours[of.Name], m.in(result.TimeUnit, of).Value)
			}
			r.goTestTimes(p, theirs)
		}
		if r.err != nil {
			return outcome{}, r.err
		}
		for _, name := range slices.Sorted(maps.Keys(ours)) {
			mean, least, most := stats.Mean(ours[name]), slices.Min(theirs[name]), slices.Max(theirs[name])
			ratios = append(ratios, mean/stats.Mean(theirs[name]))
			if least <= mean && mean <= most {
				within++
			}
			fmt.Fprintf(os.Stderr, "%s: %.4g ns/op; go test %.4g to %.4g\n", name, mean, least, most)
		}
	}
	const text = "%d of %d lie among six runs of go test; they are %.2f to %.2f times the mean of those, and %.2f in the median"
	// A seventh run of go test itself would lie among the other six only five times in seven.
	return outcome{
		ours:   fmt.Sprintf(text, within, len(ratios), slices.Min(ratios), slices.Max(ratios), stats.Median(ratios)),
		target: "5 in 7", holds: 7*within >= 5*len(ratios),
	}, nil
}

// goTestTimes runs the benchmarks of a package once, and adds the nanoseconds of an op to the times, by name.
func (r *repo) goTestTimes(p realPackage, times map[string][]float64) {
	output := r.run("go", "test", p.folder, "-run=^$", "-bench="+p.pattern)
	for lines := benchfmt.NewReader(strings.NewReader(output), ""); lines.Scan(); {
		if line, ok := lines.Result().(*benchfmt.Result); ok {
			name := "Benchmark" + strings.TrimSuffix(line.Name.String(), fmt.Sprint("-", runtime.GOMAXPROCS(0)))
			seconds, _ := line.Value("sec/op")
			times[name] = append(times[name], 1e9*seconds)
		}
	}
}

// realAcrossAnEdit adds code that nothing times to each real package.
func (l *lab) realAcrossAnEdit(ctx context.Context) (outcome, error) {
	var widths, spreads []float64
	ours, theirs := tally{}, tally{}
	for _, p := range realPackages {
		r := l.newModuleRepo(ctx, p.module)
		r.salt(".", p.name, 2)
		m := r.againstHead(append(p.allOf(timeForEach), "--layouts=32")...)
		m.Precision = 0 // the verdicts are to have the usual margin
		for _, of := range m.Measurements {
			c := m.in(result.TimeUnit, of)
			widths = append(widths, c.Ratio.HalfWidth())
			ours[c.Verdict]++
		}
		for _, v := range r.theUsualWay(p.folder, result.TimeUnit, timeForEach, "-bench="+p.pattern) {
			spreads = append(spreads, v.spread)
			theirs[v.verdict]++
		}
		if r.err != nil {
			return outcome{}, r.err
		}
	}
	const text = "median interval ±%.2f%%; %d false verdicts in %d"
	return outcome{
		ours:      fmt.Sprintf(text, 100*stats.Median(widths), ours.differences(), ours.total()),
		benchstat: fmt.Sprintf(text, 100*stats.Median(spreads), theirs.differences(), theirs.total()),
		target:    "±3%", holds: stats.Median(widths) <= 0.03,
	}, nil
}
