// Package hunt searches for cases that are extreme by some measure.
//
// A search goes in rounds. Each round is a fixed list of tasks, with their own
// random numbers, whose results are merged in order; so a seed and a number of
// evaluations give the same case on any number of cores.
package hunt

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/ui/progress"
)

// Options describe one hunt. docs/worst-cases.md describes the flags of the same names.
type Options struct {
	Request
	Seed  uint64
	Evals int64         // if positive, the most evaluations to make
	Time  time.Duration // if positive, the longest to search
	From  []string
	Out   string

	Output   io.Writer // gets the best case
	Progress io.Writer // gets a bar if it is a terminal
	Notef    func(format string, args ...any)
}

// A Miss is the error of a hunt that worked, but did not reach its goal.
type Miss string

func (m Miss) Error() string { return string(m) }

// Run hunts in the named game, and prints the best case even if it returns an error.
func Run(ctx context.Context, games game.Set, name string, o Options) error {
	return games.With(name,
		func(g *game.Stack) error { return run(ctx, g, o, ForStack) },
		func(g *game.King) error { return run(ctx, g, o, ForKing) })
}

type session[C, R any] struct {
	Options
	game *game.Game[C, R]
	goal *Goal[C]
	out  *outFile[C, R] // nil without Out
}

func run[C, R any](ctx context.Context, g *game.Game[C, R], o Options,
	newGoal func(*game.Game[C, R], Request) (*Goal[C], error),
) error {
	goal, err := newGoal(g, o.Request)
	if err != nil {
		return err
	}
	s := session[C, R]{Options: o, game: g, goal: goal}
	search := Search[C]{Seed: o.Seed, Evals: o.Evals, Time: o.Time}
	search.From, err = s.readEarlier(ctx)
	if err != nil {
		return err
	}

	// How far a search should look is known only once the earlier cases are scored.
	s.goal, err = newGoal(g, withCeiling(o.Request, search))
	if err != nil {
		return err
	}
	if o.Out != "" {
		s.out = &outFile[C, R]{path: o.Out, game: g, goal: s.goal}
	}

	best, evals, err := s.search(ctx, search)
	switch {
	case best == nil && err == nil:
		return Miss(fmt.Sprintf("no case for the goal %s in %d evaluations", o.Goal, evals))
	case best != nil: // even if the file could not be written, the case is printed
		err = errors.Join(err, s.finish(ctx, *best, evals, err == nil))
	}
	switch {
	case err != nil:
		return err
	case s.goal.Exact && !s.goal.IsPerfect(best.Score):
		return Miss(fmt.Sprintf("missed the goal %s; the case printed is the nearest", o.Goal))
	case !s.goal.Exact && s.goal.IsPerfect(best.Score):
		o.Notef("the search looks no further; a higher --turns lets it")
	}
	return nil
}

func (s *session[C, R]) readEarlier(ctx context.Context) (earlier []Scored[C], _ error) {
	for _, path := range s.From {
		cases, err := s.game.Read(ctx, path, func(warning string) { s.Notef("%s", warning) })
		if err != nil {
			return nil, err
		}
		for i, c := range cases {
			scored, err := s.goal.Assess(ctx, c)
			switch {
			case errors.Is(err, ErrUnfit):
				s.Notef("%s: case %d is left out: %v", path, i+1, err)
			case err != nil:
				return nil, fmt.Errorf("%s: case %d: %w", path, i+1, err)
			default:
				earlier = append(earlier, scored)
			}
		}
	}
	return earlier, nil
}

func (s *session[C, R]) search(ctx context.Context, search Search[C]) (*Scored[C], int64, error) {
	bar := progress.Start(s.Progress, "searching", max(search.Evals, search.Time.Milliseconds()))
	defer bar.Stop()
	started, shown := time.Now(), int64(0)
	var saved *Scored[C]
	search.Report = func(evals int64, best *Scored[C]) (err error) {
		done := evals
		if search.Time > 0 {
			done = time.Since(started).Milliseconds()
		}
		bar.Add(done - shown)
		shown = done
		if best == saved {
			return nil
		}
		saved = best
		bar.Describe("the best " + s.goal.Describe(best.Score))
		if s.out != nil {
			_, err = s.out.save(ctx, *best)
		}
		if ctx.Err() != nil {
			return nil
		}
		return err
	}
	return s.goal.Run(ctx, search)
}

// finish confirms and prints the best case. It outlasts one Ctrl-C, but not a second.
func (s *session[C, R]) finish(interrupt context.Context, best Scored[C], evals int64, save bool) error {
	ctx, cancel := context.WithCancel(context.WithoutCancel(interrupt))
	defer cancel()
	bar := progress.Start(s.Progress, "confirming that it "+s.goal.Describe(best.Score), progress.Unknown)
	defer context.AfterFunc(interrupt, func() {
		again, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
		defer stop()
		bar.Describe("confirming the best so far; Ctrl-C again to give up")
		<-again.Done()
		cancel()
	})()
	best, err := s.goal.Confirm(ctx, best)
	bar.Stop()
	if err != nil {
		return err
	}
	fmt.Fprintf(s.Output, "%s", s.game.AppendCase(&best.Case, nil))
	s.Notef("the best case %s (%d evaluations; confirmed by %s)",
		s.goal.Describe(best.Score), evals, s.game.ReferenceName)
	if s.out == nil || !save {
		return nil
	}
	better, err := s.out.save(ctx, best)
	if better != nil {
		s.Notef("%s keeps its better case, which %s", s.Out, s.goal.Describe(better.Score))
	}
	return err
}
