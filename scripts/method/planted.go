package main

import (
	"context"
	_ "embed"
	"fmt"
	"strings"
	"time"

	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/stats"
)

// chain is a module whose benchmarks are one chain of dependent multiplications, which no layout speeds up.
const chain = "scripts/method/testdata/chain"

// moreWork makes a benchmark do so many percent more work, and counts the runs that find it within the limit.
// A run that uses all its time may end a little late, so it is asked to take a tenth less.
func moreWork(percent int, limit time.Duration, flags ...string) func(*lab, context.Context) (outcome, error) {
	return func(l *lab, ctx context.Context) (outcome, error) {
		r := l.newRepo(ctx, chain)
		r.replace("chain.go", "steps = 200", fmt.Sprint("steps = ", 200+2*percent))
		ours, theirs := tally{}, tally{}
		var seconds []float64
		for run := range *repeats {
			r.salt(".", "chain", run/5)
			m := r.againstHead(append(flags, "--bench=Chain", fmt.Sprint("--time=", limit*9/10))...)
			for _, of := range m.Measurements {
				if of.Seconds <= limit.Seconds() {
					ours[m.in(result.TimeUnit, of).Verdict]++
				}
				seconds = append(seconds, of.Seconds)
			}
			// benchstat cannot stop early, so its long runs are repeated less.
			if time.Duration(run)*limit < 41*time.Second {
				theirs[r.theUsualWay(".", result.TimeUnit, limit, "-bench=Chain")["Chain"].verdict]++
			}
		}
		if r.err != nil {
			return outcome{}, r.err
		}
		return outcome{
			ours:      fmt.Sprintf("found %d of %d, in a median of %.1f s", ours[stats.Slower], *repeats, stats.Median(seconds)),
			benchstat: fmt.Sprintf("%d of %d", theirs[stats.Slower], theirs.total()),
			target:    "9 in 10", holds: 10*ours[stats.Slower] >= 9**repeats,
		}, nil
	}
}

// rareAllocation holds a benchmark that allocates, and one that does not, to a gate that allows no further allocation.
func (l *lab) rareAllocation(ctx context.Context) (outcome, error) {
	r := l.newRepo(ctx, chain)
	gate := []string{"--all", "--layouts=1", "--time=1ms", "--fail-over=allocs/op=0"}
	names := []string{"Chain", "Allocating"}
	alarms, found := 0, 0
	unchanged := 10 * *repeats
	for run := range unchanged {
		alarms += r.againstHead(append(gate, "--bench="+names[run%2])...).status
	}
	r.replace("chain.go", "allocatesRarely = false", "allocatesRarely = true")
	for run := range *repeats {
		m := r.againstHead(append(gate, "--bench="+names[run%2])...)
		if m.status == 1 && m.in(result.AllocsUnit, m.Measurements[0]).Verdict == stats.Slower {
			found++
		}
	}
	theirs := tally{}
	for _, v := range r.theUsualWay(".", result.AllocsUnit, time.Second, "-bench=.") {
		theirs[v.verdict]++
	}
	return outcome{
		ours:      fmt.Sprintf("found %d of %d; %d alarms in %d unchanged runs", found, *repeats, alarms, unchanged),
		benchstat: fmt.Sprintf("%d of %d", theirs[stats.Slower], theirs.total()),
		target:    "always, and no alarm", holds: found == *repeats && alarms == 0,
	}, r.err
}

//go:embed testdata/slowed.go.txt
var slowedEngine string

// slowedEngine has the king's reference play one case in twenty twice.
func (l *lab) slowedEngine(ctx context.Context) (outcome, error) {
	r := l.newClone(ctx)
	r.write("slowed/slowed.go", slowedEngine)
	r.commit()
	r.write("slowed/slowed.go", strings.Replace(slowedEngine, "extraPercent = 0", "extraPercent = 5", 1))
	found := 0
	for run := range *repeats {
		r.salt("slowed", "slowed", run/5)
		m := r.measure("compare", "king", "--package=./slowed", "--base=HEAD", "--workloads=^random$", "--time=5s", "--no-profile")
		if r.err == nil && m.in(result.TimeUnit, m.Measurements[0]).Verdict == stats.Slower {
			found++
		}
	}
	return outcome{
		ours: fmt.Sprintf("found %d of %d, within 5 s", found, *repeats), target: "9 in 10", holds: 10*found >= 9**repeats,
	}, r.err
}
