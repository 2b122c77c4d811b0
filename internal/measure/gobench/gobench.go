// Package gobench makes the ordinary benchmarks of any Go package into contenders.
// Each sample is one run of the package's test binary, so their code needs no change.
package gobench

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/boardbench/boardbench/internal/measure/builds"
	"github.com/boardbench/boardbench/internal/measure/clock"
	"github.com/boardbench/boardbench/internal/measure/profiling"
	"github.com/boardbench/boardbench/internal/measure/rounds"
)

// Options say what to compare. docs/bench.md describes the flags of the same names.
type Options struct {
	rounds.Options
	Packages []string // patterns, as go test takes them
	Bench    string
	Tags     string
	Base, By string // exactly one is set
	Limit    time.Duration
}

// A session is one run of Run. It is a rounds.Source.
type session struct {
	*rounds.Session
	options Options
	found   map[rounds.Revision][]*benchmark
}

// Run makes a comparison and returns the folder that holds it. If it fails after
// a round was saved, it returns the folder as well as the error.
func Run(ctx context.Context, o Options) (dir string, err error) {
	version, err := builds.Tool(ctx, "", nil, "go", "env", "GOVERSION")
	if err != nil {
		return "", fmt.Errorf("bench needs the Go toolchain: %w", err)
	}
	return rounds.Run(o.Options, func(core *rounds.Session) error {
		s := &session{core, o, map[rounds.Revision][]*benchmark{}}
		env := &s.Record.Environment
		env.Go, env.Clock, env.ClockStep, env.Seeds = version, "wall", float64(clock.WallStep()), []uint64{}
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
		if p.program, err = builds.Compile(ctx, s.target(p.Dir), s.Scratch); err != nil {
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
