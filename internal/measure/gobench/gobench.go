// Package gobench makes the ordinary benchmarks of any Go package into contenders.
// It says what is built and which trials there are; package sampler plays them.
package gobench

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/boardbench/boardbench/internal/measure/builds"
	"github.com/boardbench/boardbench/internal/measure/host"
	"github.com/boardbench/boardbench/internal/measure/profiling"
	"github.com/boardbench/boardbench/internal/measure/reach"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/rounds"
	"github.com/boardbench/boardbench/internal/measure/sampler"
)

// Options say what to compare. docs/bench.md describes the flags of the same names.
type Options struct {
	rounds.Options
	Packages []string // patterns or Go files, as go test takes them
	Bench    string
	Tags     string
	Limit    time.Duration
	Args     []string // for the test binaries

	// At most one of these says what the contenders are. With none, each benchmark is profiled alone.
	Base, By string
	Variants []Variant

	All bool // with Base: also measure what the change does not reach
}

// A session is one run of Run. It is a rounds.Source.
type session struct {
	*rounds.Session
	options  Options
	analyzer *reach.Analyzer
	sides    map[rounds.Revision]*side
	today    *side // the newest revision, whose benchmarks all the others run where they can
}

// Run makes a comparison and returns the folder that holds it. If it fails after
// a round was saved, it returns the folder as well as the error.
func Run(ctx context.Context, o Options) (dir string, err error) {
	version, err := builds.Tool(ctx, "", nil, "go", "env", "GOVERSION")
	if err != nil {
		return "", fmt.Errorf("bench needs the Go toolchain: %w", err)
	}
	return rounds.Run(o.Options, func(core *rounds.Session) error {
		s := &session{Session: core, options: o, analyzer: reach.NewAnalyzer(), sides: map[rounds.Revision]*side{}}
		s.analyzer.Arguments = o.Args
		env := &s.Record.Environment
		env.Go = version
		env.Seeds = []uint64{}
		env.Clock = host.ClockName
		env.ClockStep = float64(host.ClockStep(host.Now))
		s.Record.Settings = s.target("", Variant{}).Settings(ctx)
		return s.keepingWorkingTree(ctx, s.measure)
	})
}

func (s *session) measure(ctx context.Context) (err error) {
	switch o := &s.options; {
	case o.Base != "":
		err = s.MeasureAgainst(ctx, o.Base, s)
	case len(o.Variants) > 0:
		err = s.measureVariants(ctx)
	case o.By != "":
		err = s.measureByKey(ctx)
	default:
		return s.profileAlone(ctx)
	}
	if err != nil {
		return err
	}
	return profiling.Differences(ctx, s.Session, s.Session.Trials)
}

// keepingWorkingTree calls measure, and saves the working tree as it was before, so that
// the result folder can be the base of a later run.
func (s *session) keepingWorkingTree(ctx context.Context, measure func(context.Context) error) error {
	repository, err := builds.FindRepository(ctx)
	if err != nil {
		return measure(ctx)
	}
	var snapshot *builds.Snapshot
	checkout, snapshotErr := repository.Inspect(ctx)
	if snapshotErr == nil {
		snapshot, snapshotErr = checkout.Snapshot()
	}
	if err := measure(ctx); err != nil || len(s.Record.History) > 0 {
		return err
	}
	if snapshotErr != nil {
		s.Note("warning: this run cannot be the base of another: " + snapshotErr.Error())
		return nil
	}
	return snapshot.Save(s.Folder.Dir)
}

// discoverHere builds the packages of the working tree in a variant, and returns all their benchmarks.
func (s *session) discoverHere(ctx context.Context, variant Variant) (found []benchmark, err error) {
	here, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	s.Record.Environment.Commit = builds.CommitOf(ctx, here)
	work := rounds.Revision{Label: rounds.Work, Root: here, Dir: here}
	if repository, err := builds.FindRepository(ctx); err == nil {
		work.Root = repository.Root
	}
	packages, err := s.listPackages(ctx, work, variant)
	if err != nil {
		return nil, err
	}
	for _, p := range packages {
		more, err := s.discover(ctx, p, nil)
		if err != nil {
			return nil, err
		}
		found = append(found, more...)
	}
	if len(found) == 0 {
		return nil, s.noBenchmark()
	}
	return found, nil
}

func (s *session) noBenchmark() error {
	return fmt.Errorf("no benchmark in %s matches %q", strings.Join(s.options.Packages, " "), s.options.Bench)
}

// A table holds trials in the order in which they were first named.
type table struct {
	trials []*rounds.Trial
	byName map[[2]string]*rounds.Trial
}

func newTable() *table { return &table{byName: map[[2]string]*rounds.Trial{}} }

// trial returns the named trial of a package, which it adds if it is new.
func (all *table) trial(p *testPackage, name string) *rounds.Trial {
	key := [2]string{p.key, name}
	if all.byName[key] == nil {
		m := &result.Measurement{
			Group: p.ImportPath, Package: p.ImportPath, Benchmark: name,
			Info: result.Info{Name: name, Kind: result.Benchmark}, Cases: 1, Work: 1, PerProcess: 1,
		}
		all.byName[key] = &rounds.Trial{Measurement: m, Arena: new(sampler.Arena)}
		all.trials = append(all.trials, all.byName[key])
	}
	return all.byName[key]
}

// enter makes a benchmark a contender in the named trial of its package, and returns the trial.
func (all *table) enter(name string, series result.Series, b benchmark) *rounds.Trial {
	t := all.trial(b.pkg, name)
	t.Arena.(*sampler.Arena).Enter(t, series, b.Benchmark)
	return t
}

const noSuchBenchmark = "it has no such benchmark"

// markMissing records that a side lacks a trial's benchmark, unless the side plays or has declined.
func markMissing(t *rounds.Trial, label string) {
	hasDeclined := slices.ContainsFunc(t.Declined, func(d result.Declined) bool { return d.Label == label })
	if t.Contender(label) == nil && !hasDeclined {
		t.Declined = append(t.Declined, result.Declined{Label: label, Reason: noSuchBenchmark, Missing: true})
	}
}

// measureByKey compares the benchmarks of the working tree whose names differ only in the part "KEY=value".
func (s *session) measureByKey(ctx context.Context) error {
	found, err := s.discoverHere(ctx, Variant{})
	if err != nil {
		return err
	}
	all, key := newTable(), s.options.By+"="
	for _, b := range found {
		parts := strings.Split(b.Name, "/")
		i := slices.IndexFunc(parts, func(part string) bool { return strings.HasPrefix(part, key) })
		if i >= 0 {
			value := cmp.Or(strings.TrimPrefix(parts[i], key), key)
			t := all.enter(strings.Join(slices.Delete(parts, i, i+1), "/"), result.Series{Label: value}, b)
			t.Axis = s.options.By
		} else if b.Declined != nil && b.Declined.Failed { // perhaps before it reached its sub-benchmarks
			all.enter(b.Name, result.Series{Label: rounds.Work}, b)
		}
	}
	if !slices.ContainsFunc(all.trials, func(t *rounds.Trial) bool { return len(t.Contenders)+len(t.Declined) > 1 }) {
		return fmt.Errorf("--by: no two sub-benchmarks differ only in a part %q of their names, which are like %s",
			key+"VALUE", found[0].Name)
	}
	return s.Measure(ctx, all.trials)
}

// aloneTime is for how long a benchmark is timed if there is nothing to compare it with, and the user gave no time.
// Its time only scales the profiles, and decides no verdict.
const aloneTime = 2 * time.Second

// profileAlone times each benchmark of the working tree by itself, and then finds where its time and memory go.
func (s *session) profileAlone(ctx context.Context) error {
	found, err := s.discoverHere(ctx, Variant{})
	if err != nil {
		return err
	}
	all := newTable()
	for _, b := range found {
		t := all.enter(b.Name, result.Series{Label: rounds.Work}, b)
		t.Arena.(*sampler.Arena).Alone = true
		t.NoControl = true
		t.Processes = max(rounds.FirstProcesses, s.Layouts)
		t.Share = s.Budget / time.Duration(len(found))
		if s.Time == 0 {
			t.Share = min(t.Share, aloneTime)
		}
	}
	if err := s.Measure(ctx, all.trials); err != nil {
		return err
	}
	return profiling.Alone(ctx, s.Session, all.trials)
}
