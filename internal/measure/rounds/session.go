// Package rounds times contenders in interleaved rounds, and saves
// the raw data in a result folder. It does not know what they do: an Arena builds
// them and plays them. docs/measuring.md gives the reasons for the method.
package rounds

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/ui/progress"
)

// Options are what every kind of comparison takes. docs/measuring.md describes the flags of the same names.
type Options struct {
	Out              string
	Seed             uint64
	Quick, NoProfile bool
	Time             time.Duration // 0 for the usual budget
	Precision        float64       // the half-width of an interval at which to stop; 0 for none
	Layouts          int           // the most code layouts: 0 or 1 for one, or else an even number such as UsualLayouts
	Limits           result.Limits // those of the gate, if there is one

	Arguments []string  // to record
	Progress  io.Writer // gets a bar if it is a terminal
	Warn      func(string)
}

// trialWeight is a trial's part of the progress bar: about how long one takes.
const trialWeight = 5 * time.Second

// A Session is one run, which fills one result folder.
type Session struct {
	Options
	Record  result.Run
	Folder  *result.Folder
	Scratch string   // a folder that is removed at the end
	Trials  []*Trial // all that Measure was given

	bar   *progress.Bar
	trees []string // copies of revisions, to remove at the end
}

// Run calls work with a new session, and returns the result folder. If work fails
// after a round was saved, Run returns the folder as well as the error.
func Run(o Options, work func(*Session) error) (dir string, err error) {
	s := &Session{Options: o, Record: result.Run{Format: result.Format, Paired: true, Environment: result.Here(o.Seed)}}
	s.Record.Environment.Arguments, s.Record.Precision = o.Arguments, o.Precision
	if s.Scratch, err = os.MkdirTemp("", "boardbench-"); err != nil {
		return "", err
	}
	defer func() {
		for _, dir := range append(s.trees, s.Scratch) {
			_ = os.RemoveAll(dir)
		}
	}()
	if s.Folder, err = result.Create(o.Out); err != nil {
		return "", err
	}
	s.bar = progress.Start(o.Progress, "preparing", progress.Unknown)
	defer func() { s.bar.Stop() }()

	if err = work(s); err == nil {
		s.Record.Complete = true
		err = s.Folder.Save(&s.Record)
	}
	hasRounds := func(m *result.Measurement) bool { return len(m.Series) > 0 && len(m.Series[0].Samples) > 0 }
	if err == nil || slices.ContainsFunc(s.Record.Measurements, hasRounds) {
		dir = s.Folder.Dir
	}
	return dir, errors.Join(err, s.Folder.Close(dir != ""))
}

// Describe says on the progress bar what is going on.
func (s *Session) Describe(activity string) { s.bar.Describe(activity) }

// Note gives the user a warning, clear of the progress bar.
func (s *Session) Note(text string) { s.bar.Aside(func() { s.Warn(text) }) }

// Measure checks the trials and times them, within a
// budget that counts from started.
func (s *Session) Measure(ctx context.Context, trials []*Trial, started time.Time) error {
	return s.measureUntil(ctx, trials, started.Add(s.budget()))
}

func (s *Session) measureUntil(ctx context.Context, trials []*Trial, deadline time.Time) error {
	// Linking, the worst cases and the sweeps are outside the budget.
	for _, t := range trials {
		began := time.Now()
		if err := s.Check(ctx, t); err != nil {
			return err
		}
		t.pair()
		if t.budgeted() {
			began = time.Now()
		}
		if err := s.link(ctx, t, s.effort(t).processes); err != nil {
			return err
		}
		deadline = deadline.Add(time.Since(began))
	}
	s.Trials = append(s.Trials, trials...)
	s.bar.Stop()
	s.bar = progress.Start(s.Progress, "timing", int64(time.Duration(len(trials))*trialWeight))

	for i, t := range trials {
		// Planning late lets a slow or busy machine catch up. No plan depends on a verdict.
		began, share := time.Now(), s.shareOf(t, trials[i:], time.Until(deadline))
		if err := s.time(ctx, t, s.planFor(t, share), began.Add(share)); err != nil {
			return err
		}
		if !t.budgeted() {
			deadline = deadline.Add(time.Since(began))
		}
	}
	return nil
}

// Check has the trial's arena check its contenders, and passes on the warnings.
func (s *Session) Check(ctx context.Context, t *Trial) error {
	s.Describe("checking " + t.Title())
	if err := t.Arena.Check(ctx, t); err != nil {
		return err
	}
	for _, warning := range t.Warnings {
		s.Note(fmt.Sprintf("warning: %s: %s", t.Title(), warning))
	}
	return nil
}
