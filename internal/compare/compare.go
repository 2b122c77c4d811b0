// Package compare checks that engines agree, times them in interleaved rounds
// and profiles them. It writes raw data only; package report draws conclusions.
// docs/measuring.md gives the reasons for the method.
package compare

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"time"

	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/worker"
	"github.com/boardbench/boardbench/internal/ui/progress"
)

// Options say what to compare. docs/measuring.md describes the flags of the same names.
type Options struct {
	Subjects  []*Subject
	Engines   []string       // nil for all
	Workloads *regexp.Regexp // nil for all
	Input     string
	Seed      uint64
	Out       string

	Quick, Worst, Scale, NoProfile bool

	Base      string
	With      []Program
	WallClock bool          // for With
	Limit     time.Duration // for one run of a program in With

	Arguments []string  // to record
	Progress  io.Writer // gets a bar if it is a terminal
	Warn      func(string)
}

// A Disagreement is the error for a wrong result, which has been saved.
type Disagreement struct{ message string }

func (d *Disagreement) Error() string { return d.message }

// A session is one run of Run or Profile.
type session struct {
	Options
	program     string // serves as a worker, and as boardbench solve
	baseProgram string
	scratch     string
	folder      *result.Folder
	record      result.Run
	bar         *progress.Bar
}

// Run makes a comparison and returns the folder that holds it. If it fails after
// a round was saved, it returns the folder as well as the error.
func Run(ctx context.Context, o Options) (dir string, err error) {
	return inSession(o, func(s *session) error { return s.compare(ctx) })
}

func inSession(o Options, work func(*session) error) (dir string, err error) {
	if err := o.validate(); err != nil {
		return "", err
	}
	s := &session{Options: o, record: result.Run{Format: result.Format, Paired: true, Environment: result.Here(o.Seed)}}
	s.record.Environment.Clock, s.record.Environment.Arguments = worker.Clock, o.Arguments
	if o.WallClock {
		s.record.Environment.Clock = "wall"
	}
	if s.program, err = os.Executable(); err != nil {
		return "", fmt.Errorf("cannot find this program to run it again: %w", err)
	}
	if s.scratch, err = os.MkdirTemp("", "boardbench-"); err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(s.scratch) }()
	if s.folder, err = result.Create(o.Out); err != nil {
		return "", err
	}
	s.bar = progress.Start(o.Progress, "preparing", progress.Unknown)
	defer func() { s.bar.Stop() }()

	if err = work(s); err == nil {
		s.record.Complete = true
		err = s.folder.Save(&s.record)
	}
	for _, m := range s.record.Measurements {
		if len(m.Series) > 0 && len(m.Series[0].Samples) > 0 {
			dir = s.folder.Dir
		}
	}
	if err == nil {
		dir = s.folder.Dir
	}
	return dir, errors.Join(err, s.folder.Close(dir != ""))
}

func (s *session) warn(text string) { s.bar.Aside(func() { s.Warn(text) }) }

func (s *session) compare(ctx context.Context) error {
	if s.Base != "" {
		if err := s.buildBoth(ctx); err != nil {
			return err
		}
	}
	started := time.Now()
	trials, err := s.gather(ctx)
	if err != nil {
		return err
	}
	if len(s.With) > 0 {
		if trials, err = s.enterPrograms(ctx, trials); err != nil {
			return err
		}
	} else {
		for _, t := range trials {
			s.enterEngines(t)
		}
	}
	var allowance time.Duration // the worst cases and the sweeps are outside the budget
	for _, t := range trials {
		s.bar.Describe("checking answers on " + t.title())
		began := time.Now()
		if err := t.arena.check(ctx, t); err != nil {
			return err
		}
		s.pair(t)
		for _, warning := range t.Warnings {
			s.warn(fmt.Sprintf("warning: %s: %s", t.title(), warning))
		}
		if !t.budgeted() {
			allowance += time.Since(began)
		}
	}
	return s.measure(ctx, trials, started.Add(allowance))
}

// measure times the checked trials and profiles their engines.
func (s *session) measure(ctx context.Context, trials []*trial, started time.Time) error {
	if err := s.folder.Append(s.record.Environment.Header()); err != nil {
		return err
	}
	recordings := s.chooseRecordings(trials)
	profiling := s.effort(result.Typical).profileLength() * time.Duration((len(recordings)+recorders()-1)/recorders())
	deadline := started.Add(s.budget() - profiling)

	expected, spent := profiling, time.Duration(0)
	for i, t := range trials {
		t.weight = t.cost(s.planFor(t, trials[i:], time.Until(deadline)-spent))
		if t.budgeted() {
			spent += t.weight
		}
		expected += t.weight
	}
	s.bar.Stop()
	s.bar = progress.Start(s.Progress, "timing", int64(expected))

	for i, t := range trials {
		// Planning late lets a slow or busy machine catch up. No plan depends on a verdict.
		p, began := s.planFor(t, trials[i:], time.Until(deadline)), time.Now()
		if err := s.time(ctx, t, p); err != nil {
			return err
		}
		if !t.budgeted() {
			deadline = deadline.Add(time.Since(began))
		}
	}
	return s.recordAll(ctx, recordings, profiling)
}
