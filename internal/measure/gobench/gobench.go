// Package gobench makes the ordinary benchmarks of any Go package into contenders.
// It says what is built and which trials there are; package sampler plays them.
package gobench

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/boardbench/boardbench/internal/measure/builds"
	"github.com/boardbench/boardbench/internal/measure/clock"
	"github.com/boardbench/boardbench/internal/measure/profiling"
	"github.com/boardbench/boardbench/internal/measure/rounds"
	"github.com/boardbench/boardbench/internal/measure/sampler"
	"github.com/boardbench/boardbench/internal/ui"
)

// Options say what to compare. docs/bench.md describes the flags of the same names.
type Options struct {
	rounds.Options
	Packages []string // patterns, as go test takes them
	Bench    string
	Tags     string
	Base, By string // exactly one is set
	Limit    time.Duration
	Args     []string // for the test binaries
}

// A session is one run of Run. It is a rounds.Source.
type session struct {
	*rounds.Session
	options Options
	found   map[rounds.Revision][]benchmark
}

// Run makes a comparison and returns the folder that holds it. If it fails after
// a round was saved, it returns the folder as well as the error.
func Run(ctx context.Context, o Options) (dir string, err error) {
	version, err := builds.Tool(ctx, "", nil, "go", "env", "GOVERSION")
	if err != nil {
		return "", fmt.Errorf("bench needs the Go toolchain: %w", err)
	}
	return rounds.Run(o.Options, func(core *rounds.Session) error {
		s := &session{core, o, map[rounds.Revision][]benchmark{}}
		env := &s.Record.Environment
		env.Go = version
		env.Seeds = []uint64{}
		env.Clock = clock.Name
		env.ClockStep = float64(clock.Step(clock.Now))
		if o.Base != "" {
			err = s.MeasureAgainst(ctx, o.Base, s)
		} else {
			err = s.measureByKey(ctx)
		}
		if err != nil {
			return err
		}
		return profiling.Differences(ctx, core, core.Trials)
	})
}

// Build compiles the packages of a revision and runs each benchmark once, to learn their names.
func (s *session) Build(ctx context.Context, r rounds.Revision) error {
	packages, err := s.listPackages(ctx, r)
	if err != nil {
		return err
	}
	for _, p := range packages {
		s.Describe("building " + p.ImportPath)
		target := s.target(p.Dir)
		if err := sampler.Instrument(ctx, target, s.Scratch); err != nil {
			return err
		}
		if p.program, err = builds.Compile(ctx, target, s.Scratch); err != nil {
			return fmt.Errorf("cannot build the benchmarks of %s:\n%w", p.ImportPath, err)
		}
		if s.Layouts > 1 && !p.program.Balanced() && r.Commit == "" {
			s.Note("warning: the layouts of " + p.ImportPath + " have no twins, so its intervals are wider")
		}
		found, err := s.discover(ctx, p)
		if err != nil {
			return fmt.Errorf("cannot run the benchmarks of %s: %w", p.ImportPath, err)
		}
		s.found[r] = append(s.found[r], found...)
	}
	return nil
}

// A benchmark is one of a package in one revision.
type benchmark struct {
	*sampler.Benchmark
	pkg *testPackage
}

// discover returns the benchmarks of a package that has been built.
func (s *session) discover(ctx context.Context, p *testPackage) (benchmarks []benchmark, err error) {
	s.Describe("finding the benchmarks of " + p.ImportPath)
	o := &s.options
	binary := &sampler.Binary{Program: p.program, Dir: p.Dir, Args: o.Args, Pattern: o.Bench, Limit: o.Limit}
	found, err := sampler.Discover(ctx, binary)
	if warning := p.ImportPath + ": " + found.Warning + "."; found.Warning != "" && !slices.Contains(s.Record.Warnings, warning) {
		s.Record.Warnings = append(s.Record.Warnings, warning)
		s.Note("warning: " + ui.Printable(warning))
	}
	for _, unit := range found.HigherIsBetter {
		if !slices.Contains(s.Record.HigherIsBetter, unit) {
			s.Record.HigherIsBetter = append(s.Record.HigherIsBetter, unit)
		}
	}
	for _, b := range found.Benchmarks {
		benchmarks = append(benchmarks, benchmark{b, p})
	}
	return benchmarks, err
}

func (s *session) target(dir string) *builds.Target {
	target := &builds.Target{Dir: dir, Package: ".", Test: true}
	if s.options.Tags != "" {
		target.Flags = []string{"-tags=" + s.options.Tags}
	}
	return target
}

func (s *session) noBenchmark() error {
	return fmt.Errorf("no benchmark in %s matches %q", strings.Join(s.options.Packages, " "), s.options.Bench)
}
