package main

import (
	"context"
	"fmt"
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

// allTheTime returns flags with which no benchmark of the package is stopped early.
func (p realPackage) allTheTime() []string {
	return []string{p.folder, "--all", "--bench=" + p.pattern, "--precision=0.01%", fmt.Sprint("--time=", time.Duration(p.count)*timeForEach)}
}

// realInOneLayout compares real benchmarks with themselves. On an idle machine it also holds
// their times to those of go test, which runs for a second three times before and three times after.
func (l *lab) realInOneLayout(ctx context.Context) (outcome, error) {
	var widths, plainWidths, ratios []float64
	within := 0
	for _, p := range realPackages {
		r := l.newModuleRepo(ctx, p.module)
		times := map[string][]float64{}
		goTest := func() {
			if l.isBusy {
				return
			}
			output := r.run("go", "test", p.folder, "-run=^$", "-count=3", "-bench="+p.pattern)
			for lines := benchfmt.NewReader(strings.NewReader(output), ""); lines.Scan(); {
				if line, ok := lines.Result().(*benchfmt.Result); ok {
					name := "Benchmark" + strings.TrimSuffix(line.Name.String(), fmt.Sprint("-", runtime.GOMAXPROCS(0)))
					seconds, _ := line.Value("sec/op")
					times[name] = append(times[name], 1e9*seconds)
				}
			}
		}
		goTest()
		m := r.againstHead(append(p.allTheTime(), "--layouts=1")...)
		goTest()
		if r.err != nil {
			return outcome{}, r.err
		}
		for _, of := range m.Measurements {
			c := m.in(result.TimeUnit, of)
			widths = append(widths, c.Ratio.HalfWidth())
			if m.in(result.BytesUnit, of).Value < 1 {
				plainWidths = append(plainWidths, c.Ratio.HalfWidth())
			}
			if theirs := times[of.Name]; len(theirs) > 0 {
				ratios = append(ratios, c.Value/stats.Median(theirs))
				if slices.Min(theirs) <= c.Value && c.Value <= slices.Max(theirs) {
					within++
				}
				fmt.Fprintf(os.Stderr, "%s: %.4g ns/op; go test %.4g to %.4g\n", of.Name, c.Value, slices.Min(theirs), slices.Max(theirs))
			}
		}
	}
	o := outcome{target: "±1.5%", holds: stats.Median(widths) <= 0.015}
	o.ours = fmt.Sprintf("median interval ±%.2f%% of %d, and ±%.2f%% of the %d that do not allocate",
		100*stats.Median(widths), len(widths), 100*stats.Median(plainWidths), len(plainWidths))
	if len(ratios) > 0 {
		const text = "; %d of the times lie among six runs of go test, and all are %.2f to %.2f times their median"
		o.ours += fmt.Sprintf(text, within, slices.Min(ratios), slices.Max(ratios))
		// A seventh run of go test itself would lie among the other six only five times in seven.
		o.target += "; 5 in 7 among go test's"
		o.holds = o.holds && 7*within >= 5*len(ratios)
	}
	return o, nil
}

// realAcrossAnEdit adds code that nothing times to each real package.
func (l *lab) realAcrossAnEdit(ctx context.Context) (outcome, error) {
	var widths, spreads []float64
	ours, theirs := tally{}, tally{}
	for _, p := range realPackages {
		r := l.newModuleRepo(ctx, p.module)
		r.salt(".", p.name, 2)
		m := r.againstHead(append(p.allTheTime(), "--layouts=32")...)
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
