package main

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/boardbench/boardbench/internal/measure/reach/planted"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/stats"
)

// onSuite edits a repository with hundreds of benchmarks, and gates the edit as CI would. Go's build cache is warm
// in the way that it is after a run on an earlier edit.
func (l *lab) onSuite(ctx context.Context, addition string) (measured, error) {
	const file, function = "floats/floats.go", "func MinIdx(s []float64) int {\n"
	suite := []string{"./floats", "./internal/asm/f64"}
	r := l.newModuleRepo(ctx, "gonum.org/v1/gonum@v0.17.0")
	r.replace(file, function, function+"\tSum(s)\n")
	r.againstHead(append(suite, "--bench=MinSmall", "--time=1ms", "--layouts=1")...)
	r.run("git", "checkout", file)
	r.replace(file, function, function+addition)
	m := r.measure("bench", append(suite, "--base=HEAD", "--fail-over=5%")...)
	return m, r.err
}

func (l *lab) suiteWithOneChange(ctx context.Context) (outcome, error) {
	m, err := l.onSuite(ctx, "\tMaxIdx(s)\n")
	verdicts := tally{}
	for _, of := range m.Measurements {
		verdicts[m.in(result.TimeUnit, of).Verdict]++
	}
	const text = "%.0f s: %d slower, %d faster, %d the same, %d unclear, %d not reached"
	return outcome{
		ours: fmt.Sprintf(text, m.took.Seconds(), verdicts[stats.Slower], verdicts[stats.Faster],
			verdicts[stats.Same], verdicts[stats.Unclear], len(m.NotReached)),
		target: "3 minutes", holds: m.took <= 3*time.Minute && m.status == 1 && verdicts[stats.Slower] > 0,
	}, err
}

func (l *lab) suiteWithAComment(ctx context.Context) (outcome, error) {
	m, err := l.onSuite(ctx, "\t// This comment moves every line below it.\n")
	return outcome{
		ours:   fmt.Sprintf("%.0f s: %d measured, %d not reached", m.took.Seconds(), len(m.Measurements), len(m.NotReached)),
		target: "20 s", holds: m.took <= 20*time.Second && m.status == 0 && len(m.NotReached) >= 200,
	}, err
}

// variants ranks a package that allocates heavily under a lazier collector, and built with its own profile.
func (l *lab) variants(ctx context.Context) (outcome, error) {
	const pattern = "^BenchmarkUnmarshal$/ReferenceFile/map"
	r := l.newModuleRepo(ctx, tomlModule)
	profile := filepath.Join(l.scratch, "toml.pgo")
	r.run("go", "test", "./benchmark", "-run=^$", "-bench="+pattern, "-benchtime=3s", "-cpuprofile="+profile,
		"-o="+filepath.Join(l.scratch, "toml.test"))
	m := r.measure("bench", "./benchmark", "--bench="+pattern, "--time=15s", "--no-profile",
		"--variant=plain=", "--variant=gogc400=GOGC=400", "--variant=pgo=-pgo="+profile)
	if r.err != nil {
		return outcome{}, r.err
	}
	of := m.Measurements[0]
	var parts []string
	isRanked := true
	for _, s := range of.Series[:3] {
		c := m.Compare(of, s, of.Series[0])
		isRanked = isRanked && c.Ratio.HalfWidth() < 0.05
		parts = append(parts, fmt.Sprintf("%s %.2f× the time, %d MiB", s.Label, c.Ratio.Value, s.PeakBytes>>20))
	}
	plain, lazy := of.Series[0], of.Series[1]
	lacksMemory := slices.ContainsFunc(of.Series, func(s *result.Series) bool { return s.PeakBytes == 0 })
	return outcome{
		ours: strings.Join(parts, "; "), target: "within ±5%, with memory",
		holds: isRanked && !lacksMemory && lazy.PeakBytes > plain.PeakBytes,
	}, nil
}

// everyKindOfChange slows one benchmark by a tenth, in each way in which a change can reach it.
func (l *lab) everyKindOfChange(ctx context.Context) (outcome, error) {
	module := filepath.Join(l.scratch, "planted")
	if err := planted.Write(module); err != nil {
		return outcome{}, err
	}
	r := l.newRepo(ctx, module)
	changes := planted.Changes()
	var skipped int
	var missed []string
	for _, change := range changes {
		r.run("git", "checkout", ".")
		r.err = cmp.Or(r.err, change.Apply(r.dir))
		m := r.againstHead("./...", "--time=5s", "--bench=^"+change.Benchmark+"$")
		if len(m.Measurements) == 0 {
			skipped++
		} else if m.in(result.TimeUnit, m.Measurements[0]).Verdict != stats.Slower {
			missed = append(missed, change.Name)
		}
	}
	found := len(changes) - skipped - len(missed)
	o := outcome{target: "none skipped; 19 in 20", holds: skipped == 0 && 20*found >= 19*len(changes)}
	o.ours = fmt.Sprintf("%d skipped; found %d of %d", skipped, found, len(changes))
	if len(missed) > 0 {
		o.ours += "; not " + strings.Join(missed, ", ")
	}
	return o, r.err
}
