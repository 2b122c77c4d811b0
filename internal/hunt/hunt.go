// Package hunt searches for cases that are extreme by some measure.
//
// The goals slowest and gap are about time: package guided searches for them, and the
// measuring core times its finalists. Every other goal has an exact score, and its
// search goes in rounds. Each round is a fixed list of tasks, with their own random
// numbers, whose results are merged in order; so a seed and a number of evaluations
// give the same case on any number of cores.
package hunt

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/ui/progress"
)

// Options describe one hunt. docs/worst-cases.md describes the flags of the same names.
type Options struct {
	Request
	Seed  uint64
	Evals int64         // if positive, the most evaluations to make
	Time  time.Duration // if positive, the longest to search, and to read and score From
	From  []string
	Out   string

	// For the goals about time.
	Packages []string
	Pool     string

	Output   io.Writer // gets the best case
	Progress io.Writer // gets a bar if it is a terminal
	Notef    func(format string, args ...any)
}

// A Finding is the error of a hunt that worked: it missed its goal, or it broke an engine.
type Finding string

func (f Finding) Error() string { return string(f) }

// Run hunts in the named game, and prints the best case even if it returns an error.
// Once ctx is done it returns within a second, with the best case so far.
func Run(ctx context.Context, games game.Set, name string, o Options) error {
	return games.With(name,
		func(g *game.Stack) error { return run(ctx, g, o, ForStack) },
		func(g *game.King) error { return run(ctx, g, o, ForKing) })
}

// A session is what the hunts for every goal have in common.
type session[C, R any] struct {
	Options
	game    *game.Game[C, R]
	out     *outFile[C] // nil without Out
	started time.Time

	bar   *progress.Bar
	shown int64 // the steps that the bar has been given
}

type goalMaker[C, R any] func(*game.Game[C, R], Request) (*Goal[C], error)

func run[C, R any](ctx context.Context, g *game.Game[C, R], o Options, newGoal goalMaker[C, R]) error {
	goal, err := newGoal(g, o.Request)
	switch {
	case err != nil:
		return err
	case goal.timed == nil && (o.Packages != nil || o.Pool != "" || o.Batch != 0):
		return errors.New("--package, --pool and --batch are for the goals slowest and gap")
	}
	s := &session[C, R]{Options: o, game: g, started: time.Now()}
	if o.Out != "" {
		s.out = &outFile[C]{path: o.Out, goal: o.Goal, syntax: g.Syntax}
	}
	s.bar = progress.Start(o.Progress, "searching", max(o.Evals, o.Time.Milliseconds()))
	defer func() { s.bar.Stop() }()
	earlier, err := s.readEarlier(ctx, goal)
	if err != nil {
		return err
	}
	if goal.timed != nil {
		return huntTimed(ctx, s, goal, earlier)
	}
	return huntExact(ctx, s, goal, newGoal, earlier)
}

func (s *session[C, R]) notef(format string, args ...any) {
	s.bar.Aside(func() { s.Notef(format, args...) })
}

// showProgress moves the bar on, by time or by evaluations.
func (s *session[C, R]) showProgress(evals int64) {
	done := evals
	if s.Time > 0 {
		done = time.Since(s.started).Milliseconds()
	}
	s.bar.Add(done - s.shown)
	s.shown = done
}

// saveMeanwhile saves the best case so far. Why the file stays as it is will be said at the end.
func (s *session[C, R]) saveMeanwhile(ctx context.Context, text []byte, beats func([]C) error) error {
	if s.out == nil {
		return nil
	}
	err := s.out.replace(ctx, text, beats)
	_, stays := errors.AsType[notBeaten](err)
	if stays || ctx.Err() != nil {
		return nil
	}
	return err
}

// save saves the result, or says why not.
func (s *session[C, R]) save(interrupt context.Context, text []byte, beats func(context.Context, []C) error) error {
	if s.out == nil {
		return nil
	}
	ctx, cancel := outlasting(interrupt)
	defer cancel()
	err := s.out.replace(ctx, text, func(held []C) error { return beats(ctx, held) })
	if err != nil && ctx.Err() != nil {
		err = leftAlone("there was no time to compare its case")
	}
	reason, stays := errors.AsType[notBeaten](err)
	if stays {
		s.notef("%s %s", s.Out, reason)
		return nil
	}
	return err
}

// outlasting returns a context for one of the two last steps, confirming and saving. It is
// done a moment after ctx is, which lets a short step finish and keeps both within a second.
func outlasting(ctx context.Context) (context.Context, func()) {
	const moment = 300 * time.Millisecond
	longer, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(moment, cancel) })
	return longer, func() { stop(); cancel() }
}
