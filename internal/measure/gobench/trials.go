package gobench

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/boardbench/boardbench/internal/measure/reach"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/rounds"
)

// Trials returns a trial for each benchmark of the given places. Without places, the revisions are the
// base and the work, and the places are those that the change reaches.
func (s *session) Trials(ctx context.Context, revisions []rounds.Revision, only ...result.Place,
) ([]*rounds.Trial, error) {
	var sides []*side
	for _, r := range revisions {
		sides = append(sides, s.sides[r])
	}
	functions := s.functions(sides...)
	if len(functions) == 0 {
		return nil, s.noBenchmark()
	}
	if len(only) > 0 {
		functions = slices.DeleteFunc(functions, func(f function) bool { return !slices.Contains(only, f.place()) })
	} else {
		functions = s.selectReached(ctx, sides[0], functions)
	}

	all := newTable()
	for _, ofPackage := range byPackage(functions) {
		if err := s.enterPackage(ctx, all, sides, ofPackage); err != nil {
			return nil, err
		}
	}
	if len(all.trials)+len(s.Record.NotReached)+len(only) == 0 {
		return nil, s.noBenchmark()
	}
	return all.trials, ctx.Err()
}

// byPackage groups functions by their package, in the order of each package's first.
func byPackage(functions []function) (groups [][]function) {
	for _, f := range functions {
		i := slices.IndexFunc(groups, func(group []function) bool { return group[0].pkg.key == f.pkg.key })
		if i < 0 {
			i = len(groups)
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], f)
	}
	return groups
}

func namesOf(functions []function) (names []string) {
	for _, f := range functions {
		names = append(names, f.name)
	}
	return names
}

// A play is what one side has of a benchmark function.
type play struct {
	choice
	benchmarks []benchmark // the function itself, or its sub-benchmarks
}

// enterPackage adds the trials of some functions of one package.
func (s *session) enterPackage(ctx context.Context, all *table, sides []*side, functions []function) error {
	plays := make([]map[string]*play, len(sides))
	for i, d := range slices.Backward(sides) { // today's errors come first
		var err error
		if plays[i], err = s.playsOf(ctx, d, functions); err != nil {
			return err
		}
	}
	if sides[0].Label == rounds.Base {
		s.keepDropped(ctx, sides[0], functions[0].pkg.key, plays[0], plays[1])
	}
	for _, f := range functions {
		first := len(all.trials)
		for _, ofSide := range slices.Backward(plays) { // trials go by today's names, in today's order
			for _, b := range ofSide[f.name].benchmarks {
				all.trial(f.pkg, b.Name)
			}
		}
		if len(all.trials) == first && slices.ContainsFunc(plays, func(ofSide map[string]*play) bool {
			return ofSide[f.name].declined.Failed
		}) {
			all.trial(f.pkg, f.name)
		}
		for _, t := range all.trials[first:] {
			t.Revisions = true
			for i, d := range sides {
				plays[i][f.name].enter(all, t, d)
			}
		}
	}
	return ctx.Err()
}

// enter makes the side a contender in one of the function's trials, or records why it is none.
func (p *play) enter(all *table, t *rounds.Trial, d *side) {
	declined := p.declined
	for _, b := range p.benchmarks {
		if b.Name == t.Name {
			all.enter(b.Name, result.Series{Label: d.Label, Commit: d.Commit}, b)
			if b.pkg == p.pkg && p.warning != "" && !slices.Contains(t.Warnings, p.warning) {
				t.Warnings = append(t.Warnings, p.warning)
			}
			return
		}
		if b.Declined != nil && strings.HasPrefix(t.Name, b.Name+"/") { // it never came to its parts
			declined = *b.Declined
		}
	}
	if declined.Reason != "" {
		declined.Label = d.Label
		t.Declined = append(t.Declined, declined)
	}
	markMissing(t, d.Label)
}

// playsOf builds what a side needs for some functions of one package, and discovers their parts.
// An older side that fails to build or to start is no error, since the change may be what mends it.
func (s *session) playsOf(ctx context.Context, d *side, functions []function) (map[string]*play, error) {
	plays := map[string]*play{}
	names := map[*testPackage][]string{}
	for _, f := range functions {
		c := s.choose(d, f.pkg.key, f.name)
		plays[f.name] = &play{choice: c}
		if c.pkg != nil {
			names[c.pkg] = append(names[c.pkg], f.name)
		}
	}
	for p, names := range names {
		found, err := s.discoverFunctions(ctx, p, names)
		if err != nil && (d == s.today || ctx.Err() != nil) {
			return nil, err
		}
		for _, name := range names {
			plays[name].benchmarks = found[name]
			if err != nil {
				plays[name].declined = failure(err)
			}
		}
	}
	return plays, nil
}

// discoverFunctions returns the benchmarks of the named functions, by function. If one fails, all the
// functions are run after all, since it may need what an earlier one leaves behind.
func (s *session) discoverFunctions(ctx context.Context, p *testPackage, names []string,
) (map[string][]benchmark, error) {
	if err := s.compile(ctx, p); err != nil {
		return nil, err
	}
	began := time.Now()
	found, err := s.discover(ctx, p, names)
	mayHaveHung := time.Since(began) > s.options.Limit // and would again
	hasFailed := func(b benchmark) bool { return b.Declined != nil && b.Declined.Failed }
	if slices.ContainsFunc(found, hasFailed) && !mayHaveHung && len(names) < len(s.matching(p)) {
		found, err = s.discover(ctx, p, nil)
	}
	byFunction := map[string][]benchmark{}
	for _, b := range found {
		name, _, _ := strings.Cut(b.Name, "/")
		byFunction[name] = append(byFunction[name], b)
	}
	return byFunction, err
}

// keepDropped gives the base back its own version of each benchmark that the work has dropped or skips.
// With today's test files on both sides, neither would have it, and the gate would not learn of the loss.
func (s *session) keepDropped(ctx context.Context, base *side, key string, before, after map[string]*play) {
	own := findPackage(base.packages, key)
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(before)), func(name string) bool {
		return own.function(name) == nil || before[name].pkg == own
	})
	if len(names) == 0 {
		return
	}
	found, _ := s.discoverFunctions(ctx, own, names) // a base that does not run has lost nothing
	for _, name := range names {
		for _, b := range found[name] {
			isNamesake := func(other benchmark) bool { return other.Name == b.Name }
			runsToday := slices.ContainsFunc(after[name].benchmarks, func(other benchmark) bool {
				return isNamesake(other) && other.Declined == nil
			})
			if b.Declined == nil && !runsToday {
				before[name].benchmarks = append(slices.DeleteFunc(before[name].benchmarks, isNamesake), b)
			}
		}
	}
}

// selectReached returns the functions that the change from the base may affect, and records the others.
// It also records the changed functions that no benchmark executes.
func (s *session) selectReached(ctx context.Context, base *side, functions []function) (reached []function) {
	isReached := func(f function) bool {
		before := findPackage(base.packages, f.pkg.key).function(f.name)
		after := findPackage(s.today.packages, f.pkg.key).function(f.name)
		return s.options.All || before == nil || after == nil || before.Digest != after.Digest ||
			s.choose(base, f.pkg.key, f.name).pkg == nil
	}
	unexecuted := reach.ChangedFunctions(base.Tree, s.today.Tree)
	changed := slices.Clone(unexecuted)
	for _, ofPackage := range byPackage(functions) {
		var chosen, cleared []function
		for _, f := range ofPackage {
			if isReached(f) {
				chosen = append(chosen, f)
			} else {
				cleared = append(cleared, f)
			}
		}
		if p := findPackage(s.today.packages, ofPackage[0].pkg.key); p != nil && len(chosen) > 0 {
			executed, isWrong := s.count(ctx, p, changed, namesOf(chosen), namesOf(cleared))
			unexecuted = without(unexecuted, executed)
			if isWrong {
				s.Caution("A benchmark of " + p.ImportPath + " executes changed code by a way that its source " +
					"does not show, so all of them are measured.")
				chosen, cleared = ofPackage, nil
			}
		}
		reached = append(reached, chosen...)
		for _, f := range cleared {
			s.Record.NotReached = append(s.Record.NotReached, f.place())
		}
	}
	for _, f := range unexecuted {
		s.Record.Unexecuted = append(s.Record.Unexecuted, f.String())
	}
	return reached
}

func without(functions, others []*reach.Function) []*reach.Function {
	return slices.DeleteFunc(functions, func(f *reach.Function) bool { return slices.Contains(others, f) })
}

// countingLimit bounds a run with counters, which is only a second opinion.
const countingLimit = 10 * time.Second

// count runs a package's benchmarks with coverage counters. It returns the changed functions that the
// chosen benchmarks execute, and whether a benchmark that the source has cleared executes one after all.
// Where counting fails, a function is taken to be executed if the source says that it may be.
func (s *session) count(ctx context.Context, p *testPackage, changed []*reach.Function, chosen, cleared []string,
) (executed []*reach.Function, isWrong bool) {
	mayExecute := func(name string, functions ...*reach.Function) bool {
		return p.function(name) != nil && slices.ContainsFunc(functions, p.function(name).MayExecute)
	}
	linked := slices.DeleteFunc(slices.Clone(changed), func(f *reach.Function) bool { return !p.binary.Links(f) })
	open := slices.DeleteFunc(slices.Clone(linked), func(f *reach.Function) bool {
		return !slices.ContainsFunc(chosen, func(name string) bool { return mayExecute(name, f) })
	})
	if len(open) == 0 {
		return nil, false
	}
	s.Describe("finding what the benchmarks of " + p.ImportPath + " execute")
	counter, err := p.binary.BuildCounter(ctx, p.target, linked, s.Scratch)
	if err != nil {
		return open, false
	}
	run := func(names []string, benchtime string) ([]*reach.Function, error) {
		limited, cancel := context.WithTimeout(ctx, min(countingLimit, s.options.Limit))
		defer cancel()
		args := []string{"-test.bench=^(" + strings.Join(names, "|") + ")$", "-test.benchtime=" + benchtime}
		return counter.Run(limited, p.Dir, append(args, s.options.Args...)...)
	}
	if len(cleared) > 0 {
		if strays, _ := run(cleared, "1x"); len(strays) > 0 {
			return linked, true
		}
	}
	// One iteration finds most functions. The longer run is for paths that only later iterations take.
	for _, benchtime := range []string{"1x", "50ms"} {
		names := slices.DeleteFunc(slices.Clone(chosen), func(name string) bool { return !mayExecute(name, open...) })
		if len(names) == 0 {
			break
		}
		found, err := run(names, benchtime)
		if err != nil {
			return append(executed, open...), false
		}
		executed = append(executed, found...)
		open = without(open, found)
	}
	return executed, false
}
