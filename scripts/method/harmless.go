package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/stats"
)

// movedCode compares a package of small hot loops with itself, after its functions were shuffled.
// Half of the repeats are made on each kind of machine.
func (l *lab) movedCode(ctx context.Context) (outcome, error) {
	const kernels, budget = "scripts/method/testdata/kernels", time.Minute
	r := l.newRepo(ctx, kernels)
	source, err := os.ReadFile(filepath.Join(kernels, "kernels.go"))
	if err != nil {
		return outcome{}, err
	}
	ours, alone, theirs := tally{}, tally{}, tally{}
	var recorded []*result.Measurement
	runs, alarms := (*repeats+1)/2, 0
	for range runs {
		parts := strings.Split(string(source), "\n\n")
		functions := parts[1:]
		rand.New(rand.NewPCG(uint64(l.runs), uint64(time.Now().Unix()))).Shuffle(len(functions), reflect.Swapper(functions))
		r.write("kernels.go", strings.Join(parts, "\n\n"))
		m := r.againstHead("--all", fmt.Sprint("--time=", budget))
		if raisesAlarm(m) {
			alarms++
		}
		for _, of := range m.Measurements {
			ours[m.in(result.TimeUnit, of).Verdict]++
			asAlone := *of
			asAlone.Risk *= float64(len(m.Measurements))
			alone[m.in(result.TimeUnit, &asAlone).Verdict]++
		}
		recorded = append(recorded, m.Measurements...)
	}
	for _, v := range r.theUsualWay(".", result.TimeUnit, budget/100, "-bench=.") {
		theirs[v.verdict]++
	}
	if r.err != nil {
		return outcome{}, r.err
	}
	const simulations = 1000
	simulated := simulateAlarms(recorded, simulations)
	const text = "an alarm in %d of %d runs, and in %d of %d simulated ones; %d of %d `same`; " +
		"judged as if each ran alone, %d false verdicts"
	return outcome{
		ours:      fmt.Sprintf(text, alarms, runs, simulated, simulations, ours[stats.Same], ours.total(), alone.differences()),
		benchstat: fmt.Sprintf("%d false verdicts in %d", theirs.differences(), theirs.total()),
		target:    "no alarm; 1 in 100",
		holds:     alarms == 0 && 100*simulated <= simulations && 100*alone.differences() <= alone.total(),
	}, nil
}

// raisesAlarm reports whether any benchmark of a run differs from its base, in time or in allocations.
func raisesAlarm(m measured) bool {
	return slices.ContainsFunc(m.Measurements, func(of *result.Measurement) bool {
		differs := func(unit string) bool { return m.in(unit, of).Verdict.Differs() }
		return slices.ContainsFunc([]string{result.TimeUnit, result.BytesUnit, result.AllocsUnit}, differs)
	})
}

// simulateAlarms returns how many of the given number of suites get a verdict of faster or slower. A suite is
// 100 of the recorded measurements, in each of which every pair of layouts may have its two sides swapped:
// where the code is the same, it was chance which side had which luck.
func simulateAlarms(recorded []*result.Measurement, suites int) (alarms int) {
	random := rand.New(rand.NewPCG(1, 1))
	run := measured{Run: &result.Run{Paired: true}}
	for range suites {
		for range 100 {
			m := *recorded[random.IntN(len(recorded))]
			if m.Layouts < result.FewestLayouts { // which gives no small difference a verdict
				continue
			}
			base, work := *m.Series[0], *m.Series[1]
			base.Samples, work.Samples = slices.Clone(base.Samples), slices.Clone(work.Samples)
			swapped := random.Uint64()
			for round := range base.Samples {
				if pair := m.ProcessLayouts[round/m.PerProcess] / 2; swapped>>pair&1 == 1 {
					base.Samples[round], work.Samples[round] = work.Samples[round], base.Samples[round]
				}
			}
			m.Series = []*result.Series{&base, &work} // without the control, whose floor would only prevent alarms
			if run.in(result.TimeUnit, &m).Verdict.Differs() {
				alarms++
				break
			}
		}
	}
	return alarms
}

// copiedEngines sets each portable king engine against an exact copy, two at a time: with more,
// the correction for their number would widen the intervals and make the check easier.
func (l *lab) copiedEngines(ctx context.Context) (outcome, error) {
	r := l.newClone(ctx)
	originals := []string{"grid", "bitboard", "table"}
	args := []string{"king", "--workloads=.", "--quick", "--time=6s", "--no-profile"}
	for _, name := range originals {
		folder := filepath.Join(r.dir, "engines", "king", name)
		if err := os.CopyFS(folder+"copy", os.DirFS(folder)); err != nil {
			return outcome{}, err
		}
		args = append(args, "--package", folder+"copy")
	}
	verdicts := tally{}
	for run := 0; r.err == nil && verdicts.total() < 10**repeats; run++ {
		r.salt("engines/king/gridcopy", "grid", run/len(originals))
		name := originals[run%len(originals)]
		m := r.measure("compare", append(args, "--engines", name+","+name+"."+name, fmt.Sprint("--seed=", run+1))...)
		for _, of := range m.Measurements {
			verdicts[m.in(result.TimeUnit, of).Verdict]++
		}
	}
	return outcome{
		ours:   fmt.Sprintf("%d false verdicts in %d; %d `same`", verdicts.differences(), verdicts.total(), verdicts[stats.Same]),
		target: "1 in 100", holds: 100*verdicts.differences() <= verdicts.total(),
	}, r.err
}
