package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/boardbench/boardbench/internal/games/worker"
	"github.com/boardbench/boardbench/internal/games/workspace"
	"github.com/boardbench/boardbench/internal/measure/builds"
	"github.com/boardbench/boardbench/internal/measure/reach"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/rounds"
)

// workspaceOf returns where the worker of a revision is built.
func (s *session) workspaceOf(ctx context.Context, r rounds.Revision) (w *workspace.Workspace, err error) {
	if len(s.options.Packages) > 0 {
		w, err = workspace.OfPackages(ctx, r.Dir, s.options.Packages, s.Scratch)
	} else if _, err = os.Stat(filepath.Join(r.Root, "cmd", "boardbench")); err == nil {
		w, err = workspace.Own(ctx, r.Root, s.Scratch)
	} else {
		err = errors.New("this is no checkout of boardbench: name your engine with --package, or use boardbench bench")
	}
	return w, err
}

// Examine gives all workloads one digest, that of the worker's code, since every engine is linked into it.
func (s *session) Examine(ctx context.Context, r rounds.Revision) (rounds.Digests, error) {
	w, err := s.workspaceOf(ctx, r)
	if err != nil {
		return nil, err
	}
	digest, err := reach.NewAnalyzer().ProgramDigest(ctx, r.Tree, &w.Target)
	return rounds.Digests{{Package: "engines", Benchmark: "every workload"}: digest}, err
}

// Build makes the worker of a revision. With Examine and Trials, it makes a session a rounds.Source.
func (s *session) Build(ctx context.Context, r rounds.Revision) error {
	w, err := s.workspaceOf(ctx, r)
	if err != nil {
		return err
	}
	program, err := w.Compile(ctx, s.Scratch)
	if err != nil {
		return err
	}
	if err := r.CheckOwnSource(program); err != nil {
		return err
	}
	s.programs[r] = program
	// The newest revision says which engines there are, and holds the reference.
	if r.Commit != "" && (r.Label == rounds.Base || r.Commit != s.Record.Environment.Commit) {
		return nil
	}
	s.program = program
	s.Record.Settings = program.Target.Settings(ctx)
	if len(s.options.Packages) > 0 {
		return s.learnOutsideEngines(ctx, program)
	}
	return nil
}

// buildHere makes the worker for a run without --base. Where our own engines cannot be built
// again, the running program serves, in its one layout.
func (s *session) buildHere(ctx context.Context) error {
	self, err := os.Executable()
	if err != nil {
		return fmt.Errorf("cannot find this program to run it again: %w", err)
	}
	s.program = builds.Prebuilt(self)
	s.Record.Settings = s.program.Target.Settings(ctx)
	s.Describe("building the engines")
	if len(s.options.Packages) > 0 {
		here, err := os.Getwd()
		s.Record.Environment.Commit = builds.CommitOf(ctx, here)
		return cmp.Or(err, s.Build(ctx, rounds.Revision{Root: here, Dir: here}))
	}
	if s.Layouts <= 1 || len(s.options.With) > 0 {
		return nil
	}
	source, err := workspace.OwnSource(ctx)
	if err == nil {
		err = s.Build(ctx, rounds.Revision{Root: source, Dir: source})
	}
	if err != nil && ctx.Err() == nil {
		s.Note("warning: measuring in one code layout, which can pass for a difference of 15%: " + err.Error())
	} else if _, err := os.Stat(filepath.Join(source, ".git")); err == nil {
		s.Record.Environment.Commit = builds.CommitOf(ctx, source) // it may be newer than this program
	}
	return ctx.Err()
}

// Trials has a trial for each workload, in which each engine of each revision plays.
func (s *session) Trials(ctx context.Context, revisions []rounds.Revision, _ ...result.Place,
) (_ []*rounds.Trial, err error) {
	if s.pools == nil {
		if s.pools, err = s.gather(ctx); err != nil {
			return nil, err
		}
	}
	return s.engineTrials(s.pools, revisions...), s.examineOutsideEngines(ctx)
}

// startWorker starts a worker whose requests are held to --limit. If its engines print, the
// first lines become a warning. The caller must Close it.
func (s *session) startWorker(ctx context.Context, binary, game string, cases []byte, heapSeed uint64,
) (*worker.Process, error) {
	printed := func(lines string) {
		s.warnOfPrinting.Do(func() {
			s.Note(fmt.Sprintf("warning: an engine of %s prints, which counts in its time:\n%s", game, lines))
		})
	}
	return worker.Start(ctx, worker.Config{
		Binary: binary, Game: game, Cases: cases, HeapSeed: heapSeed,
		Limit: s.options.Limit, LimitAdvice: "--limit allows more", Printed: printed,
	})
}

// learnOutsideEngines asks a worker what the packages have added to each game.
func (s *session) learnOutsideEngines(ctx context.Context, program *builds.Program) error {
	o := &s.options
	for _, subject := range o.Subjects {
		p, err := s.startWorker(ctx, program.Path, subject.name, nil, 0)
		if err != nil {
			return err
		}
		p.Close()
		subject.outside = p.Outside
	}
	playsNone := func(subject *Subject) bool { return len(subject.usableOutside()) == 0 }
	unplayed := slices.IndexFunc(o.Subjects, playsNone)
	played := slices.DeleteFunc(slices.Clone(o.Subjects), playsNone)
	if len(played) == 0 || unplayed >= 0 && !o.AnyGame {
		subject, reason := o.Subjects[unplayed], ""
		for _, engine := range subject.outside {
			reason += ": " + engine.Unavailable
		}
		return fmt.Errorf("no engine of --package plays %s%s", subject.name, reason)
	}
	o.Subjects = played
	return o.checkEngines()
}
