// Package rounds times contenders in interleaved rounds, and saves
// the raw data in a result folder. It does not know what they do: an Arena builds
// them and plays them. docs/measuring.md gives the reasons for the method.
package rounds

import (
	"errors"
	"io"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/measure/builds"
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
	Limits           result.Limits // of the gate, which are questions to settle too

	RevisionOptions

	Arguments []string  // to record
	Progress  io.Writer // gets a bar if it is a terminal
	Warn      func(string)
}

// The budgets leave time for building and profiling, within the half minute and the three minutes that --quick promises.
const (
	quickBudget     = 20 * time.Second
	usualBudget     = 110 * time.Second
	precisionBudget = 10 * time.Minute
)

func (o *Options) budget() time.Duration {
	switch {
	case o.Time > 0:
		return o.Time
	case o.Precision > 0:
		return precisionBudget
	case o.Quick:
		return quickBudget
	}
	return usualBudget
}

// UsualLayouts returns the most layouts that suit the other options. Layouts are linked only as they are needed.
func (o *Options) UsualLayouts() int {
	switch {
	case o.Time > 0 || o.Precision > 0:
		return 96
	case o.Quick:
		return layoutsForSmall
	}
	return 48
}

// A Session is one run, which fills one result folder.
type Session struct {
	Options
	Budget  time.Duration // for one call of Measure; a source may lower it if the user has set no time
	Record  result.Run
	Folder  *result.Folder
	Trials  []*Trial // all that Measure has begun
	Scratch string   // a folder that is removed at the end

	bar   *progress.Bar
	now   func() time.Time // by which the budget is spent
	trees []*builds.Tree   // copies of revisions, to remove at the end
}

// Run calls work with a new session, and returns the result folder. If work fails
// after a round was saved, Run returns the folder as well as the error.
func Run(o Options, work func(*Session) error) (dir string, err error) {
	s := &Session{Options: o, Record: result.Run{Format: result.Format, Paired: true, Environment: result.Here(o.Seed)}}
	s.Budget = o.budget()
	s.now = time.Now
	s.Record.Environment.Arguments = o.Arguments
	s.Record.Precision = o.Precision
	var removeScratch func()
	if s.Scratch, removeScratch, err = builds.NewScratch(); err != nil {
		return "", err
	}
	defer func() {
		for _, tree := range s.trees {
			tree.Close()
		}
		removeScratch()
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
	if err == nil || slices.ContainsFunc(s.Record.Measurements, hasRounds) || len(s.Record.Searches) > 0 {
		dir = s.Folder.Dir
	}
	return dir, errors.Join(err, s.Folder.Close(dir != ""))
}

// Describe says on the progress bar what is going on.
func (s *Session) Describe(activity string) { s.bar.Describe(activity) }

// Note gives the user a warning, clear of the progress bar.
func (s *Session) Note(text string) { s.bar.Aside(func() { s.Warn(text) }) }
