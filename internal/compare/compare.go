// Package compare brings the games to the measuring core: it makes engines and
// outside programs into contenders, workloads into trials, and checks all answers
// before anything is timed.
package compare

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/boardbench/boardbench/internal/measure/builds"
	"github.com/boardbench/boardbench/internal/measure/host"
	"github.com/boardbench/boardbench/internal/measure/profiling"
	"github.com/boardbench/boardbench/internal/measure/rounds"
	"github.com/boardbench/boardbench/internal/ui"
)

// Options say what to compare. docs/measuring.md describes the flags of the same names.
type Options struct {
	rounds.Options
	Subjects     []*Subject
	AnyGame      bool // the user named none: Subjects that lack the engines are dropped
	Packages     []string
	Engines      []string       // nil for the usual ones
	Workloads    *regexp.Regexp // nil for all
	Input        string
	Worst, Scale bool
	Base         string

	With      []Program
	WallClock bool          // for With
	Limit     time.Duration // for one run of a program in With, or one request to a worker
}

// A session is one run of Run, Profile or WithTimer.
type session struct {
	*rounds.Session
	options  Options
	program  *builds.Program // the worker of the newest revision; for With, this program
	programs map[rounds.Revision]*builds.Program
	pools    []*pool
	examined map[string]bool // by game and engine

	warnOfPrinting sync.Once
}

// quickBudget leaves time within half a minute for building the engines, generating the pools and profiling.
const quickBudget = 14 * time.Second

// inSession calls work with a session whose worker is built, unless that waits for the revisions of Base.
func inSession(ctx context.Context, o Options, work func(*session) error) (dir string, err error) {
	if err := o.validate(); err != nil {
		return "", err
	}
	return rounds.Run(o.Options, func(core *rounds.Session) error {
		s := &session{Session: core, options: o}
		s.programs, s.examined = map[rounds.Revision]*builds.Program{}, map[string]bool{}
		if o.Quick && o.Time == 0 && o.Precision == 0 {
			s.Budget = quickBudget
		}
		env := &s.Record.Environment
		env.Clock, env.ClockStep = host.ClockName, float64(host.ClockStep(host.Now))
		if o.WallClock {
			env.Clock, env.ClockStep = "wall", float64(host.WallClockStep())
		}
		if o.Base == "" {
			if err := s.buildHere(ctx); err != nil {
				return err
			}
		}
		return work(s)
	})
}

// Run makes a comparison and returns the folder that holds it. If it fails after
// a round was saved, it returns the folder as well as the error.
func Run(ctx context.Context, o Options) (dir string, err error) {
	return inSession(ctx, o, func(s *session) (err error) {
		if o.Base != "" {
			if err := s.MeasureAgainst(ctx, o.Base, s); err != nil {
				return err
			}
			return s.profileEngines(ctx)
		}
		var trials []*rounds.Trial
		if len(o.With) == 0 {
			trials, err = s.Trials(ctx, nil)
		} else {
			trials, err = s.programTrials(ctx)
		}
		if err != nil {
			return err
		}
		if err := s.Measure(ctx, trials); err != nil {
			return err
		}
		return s.profileEngines(ctx)
	})
}

// Profile records the one engine of the options, or of their first package, on the named workload, or on the
// first if that is "". The reference is recorded too, for the differential graph.
func Profile(ctx context.Context, o Options, name string, mode profiling.Mode) (dir string, err error) {
	subject := o.Subjects[0]
	if o.Input == "" {
		var names []string
		for _, recipe := range subject.recipes {
			names = append(names, recipe.Name)
		}
		name = cmp.Or(name, names[0])
		if !slices.Contains(names, name) {
			return "", ui.UnknownName(subject.name+" workload", name, names)
		}
		o.Workloads, o.Worst, o.Scale = regexp.MustCompile("^"+regexp.QuoteMeta(name)+"$"), true, true
	}
	return inSession(ctx, o, func(s *session) error {
		engine := append(o.Engines, subject.usableOutside()...)[0]
		s.options.Engines = []string{engine}
		if engine != subject.reference && mode == profiling.CPU {
			s.options.Engines = []string{subject.reference, engine}
		}
		trials, err := s.Trials(ctx, nil)
		if err != nil {
			return err
		}
		t := trials[0]
		if err := s.Prepare(ctx, t, 0); err != nil {
			return err
		}
		if len(t.Declined) > 0 {
			return fmt.Errorf("%s declines %s, at %s", engine, t.Title(), t.Declined[0].Reason)
		}
		return profiling.Untimed(ctx, s.Session, t, mode)
	})
}
