package gobench

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/builds"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/rounds"
	"github.com/boardbench/boardbench/internal/measure/sampler"
)

// A table holds trials in the order in which they were first named.
type table struct {
	*session
	trials []*rounds.Trial
	byName map[[2]string]*rounds.Trial
}

func (s *session) newTable() *table { return &table{session: s, byName: map[[2]string]*rounds.Trial{}} }

// enter makes a benchmark a contender in the named trial of its package.
func (all *table) enter(name string, series result.Series, b benchmark) {
	key := [2]string{b.pkg.key, name}
	t := all.byName[key]
	if t == nil {
		m := &result.Measurement{
			Group: b.pkg.ImportPath, Package: b.pkg.ImportPath, Benchmark: name,
			Info: result.Info{Name: name, Kind: result.Benchmark}, Cases: 1, Work: 1, PerProcess: 1,
		}
		t = &rounds.Trial{Measurement: m, Arena: new(sampler.Arena)}
		all.byName[key], all.trials = t, append(all.trials, t)
	}
	t.Arena.(*sampler.Arena).Enter(t, series, b.Benchmark)
}

// Trials has a trial for each benchmark of any of the revisions.
func (s *session) Trials(_ context.Context, revisions []rounds.Revision) ([]*rounds.Trial, error) {
	all := s.newTable()
	for _, r := range revisions {
		for _, b := range s.found[r] {
			all.enter(b.Name, result.Series{Label: r.Label, Commit: r.Commit}, b)
		}
	}
	if len(all.trials) == 0 {
		return nil, s.noBenchmark()
	}
	for _, t := range all.trials {
		t.Revisions = true
		for _, r := range revisions {
			declined := slices.ContainsFunc(t.Declined, func(d result.Declined) bool { return d.Label == r.Label })
			if t.Contender(r.Label) == nil && !declined {
				t.Declined = append(t.Declined, result.Declined{Label: r.Label, Reason: "it has no such benchmark", Missing: true})
			}
		}
	}
	return all.trials, nil
}

// measureByKey compares the benchmarks of the working tree whose names differ only in the part "KEY=value".
func (s *session) measureByKey(ctx context.Context) error {
	here, err := os.Getwd()
	if err != nil {
		return err
	}
	s.Record.Environment.Commit = builds.CommitOf(ctx, here)
	work := rounds.Revision{Label: rounds.Work, Root: here, Dir: here}
	if err := s.Build(ctx, work); err != nil {
		return err
	}
	if len(s.found[work]) == 0 {
		return s.noBenchmark()
	}
	all, key := s.newTable(), s.options.By+"="
	for _, b := range s.found[work] {
		parts := strings.Split(b.Name, "/")
		i := slices.IndexFunc(parts, func(part string) bool { return strings.HasPrefix(part, key) })
		if i >= 0 {
			value := cmp.Or(strings.TrimPrefix(parts[i], key), key)
			all.enter(strings.Join(slices.Delete(parts, i, i+1), "/"), result.Series{Label: value}, b)
		} else if b.Declined != nil && b.Declined.Failed { // perhaps before it reached its sub-benchmarks
			all.enter(b.Name, result.Series{Label: rounds.Work}, b)
		}
	}
	if !slices.ContainsFunc(all.trials, func(t *rounds.Trial) bool { return len(t.Contenders)+len(t.Declined) > 1 }) {
		return fmt.Errorf("--by: no two sub-benchmarks differ only in a part %q of their names, which are like %s",
			key+"VALUE", s.found[work][0].Name)
	}
	return s.Measure(ctx, all.trials)
}
