package main

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/boardbench/boardbench/internal/measure/stats"
)

var (
	//go:embed testdata/slowed.go.txt
	slowedEngine string
	//go:embed testdata/slowed_test.go.txt
	slowedBenchmark string

	compareSlowed = []string{"compare", "king", "--package", "./slowed", "--base", "HEAD", "--workloads", "^random$"}
	benchSlowed   = []string{"bench", "./slowed", "--base", "HEAD"}
)

// plant writes an engine that does so many percent more work than the one that it commits.
func (l *lab) plant(ctx context.Context, percent int) error {
	return cmp.Or(l.writeSlowed(0, 0), l.commit(ctx), l.writeSlowed(percent, 0))
}

func (l *lab) writeSlowed(percent, amountOfSalt int) error {
	source := strings.Replace(slowedEngine, "extraPercent = 0", fmt.Sprint("extraPercent = ", percent), 1)
	return cmp.Or(
		l.write("slowed/slowed.go", source),
		l.write("slowed/slowed_test.go", slowedBenchmark),
		l.write("slowed/salt.go", salt("slowed", amountOfSalt)))
}

func (l *lab) slowdown(percent int, command, flags []string) func(context.Context, *tally) error {
	const runsPerBuild = 5
	return func(ctx context.Context, t *tally) error {
		err := l.plant(ctx, percent)
		for run := 0; err == nil && !t.isFull(); run++ {
			err = cmp.Or(l.writeSlowed(percent, run/runsPerBuild), l.measure(ctx, t, slices.Concat(command, flags)...))
		}
		return err
	}
}

// benchstat is the usual way: ten runs of the old code, ten of the new, and benchstat's verdict.
// Its runs are cut to about the time that boardbench takes without --precision.
func (l *lab) benchstat(percent int) func(context.Context, *tally) error {
	return func(ctx context.Context, t *tally) error {
		for run := 0; !t.isFull(); run++ {
			var spent time.Duration
			for i, name := range []string{"old", "new"} {
				binary := filepath.Join(l.scratch, name+".exe")
				err := l.writeSlowed(i*percent, i*run)
				_, buildErr := l.run(ctx, "go", "test", "-c", "-o", binary, "./slowed")
				began := time.Now()
				output, runErr := l.run(ctx, binary, "-test.bench=.", "-test.count=10", "-test.benchtime=200ms")
				spent += time.Since(began)
				if err := cmp.Or(err, buildErr, runErr, l.write(name+".txt", output+"\n")); err != nil {
					return err
				}
			}
			table, err := l.run(ctx, "go", "tool", "benchstat", "-filter", ".unit:ns/op", "old.txt", "new.txt")
			if err != nil {
				return err
			}
			t.add(benchstatVerdict(table), spent.Seconds())
		}
		return nil
	}
}

func benchstatVerdict(table string) stats.Verdict {
	switch {
	case regexp.MustCompile(`\+[\d.]+% \(p=`).MatchString(table):
		return stats.Slower
	case regexp.MustCompile(`-[\d.]+% \(p=`).MatchString(table):
		return stats.Faster
	}
	return stats.Unclear
}
