// Package exact searches for the cases that are extreme by a count: the turn on which a game
// ends, the length of its cycle, or the work that its rules demand.
//
// A search goes in rounds. Each round is a fixed list of tasks with their own random numbers, and
// their results are merged in order. So a seed and a number of evaluations give the same case on
// any number of cores.
package exact

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/hunt"
)

// Run hunts in the named game, and prints the best case even if it returns an error.
// Once ctx is done it returns within a second, with the best case so far.
func Run(ctx context.Context, games game.Set, name string, o hunt.Options) error {
	return games.With(name,
		func(g *game.Stack) error { return run(ctx, g, o, ForStack) },
		func(g *game.King) error { return run(ctx, g, o, ForKing) })
}

type exactHunt[C, R any] struct {
	*hunt.Session[C, R]
	goal *Goal[C]

	// The case that was last found in the file of --out, since scoring it can take long.
	heldText  []byte
	heldScore int64
	heldErr   error
}

func run[C, R any](ctx context.Context, g *game.Game[C, R], o hunt.Options,
	newGoal func(g *game.Game[C, R], request hunt.Request, ceiling int64) (*Goal[C], error),
) error {
	goal, err := newGoal(g, o.Request, 0)
	if err != nil {
		return err
	}
	s, err := hunt.Start(ctx, g, o, goal.dimensions)
	if err != nil {
		return err
	}
	defer s.Bar.Stop()
	inTime := ctx
	if s.Time > 0 {
		var cancel context.CancelFunc
		inTime, cancel = context.WithDeadline(ctx, s.Started.Add(s.Time))
		defer cancel()
	}
	h := &exactHunt[C, R]{Session: s, goal: goal}
	earlier := h.scoreEarlier(ctx, inTime)
	// How far a search should look is known only once the earlier cases are scored.
	h.goal, err = newGoal(g, o.Request, h.ceiling(earlier))
	if err != nil {
		return err
	}

	best, evals, err := h.search(inTime, earlier)
	switch {
	case best == nil && err == nil:
		return h.NothingFound(evals)
	case err != nil && best != nil: // the file could not be written, but the case is still printed
		_, printErr := h.confirmAndPrint(ctx, *best, evals)
		err = errors.Join(err, printErr)
	case err == nil:
		err = h.finish(ctx, *best, evals)
	}
	switch {
	case err != nil:
		return err
	case h.goal.isAllOrNothing && !h.goal.IsPerfect(best.Score):
		return hunt.Finding(fmt.Sprintf("missed the goal %s; the case printed is the nearest", s.Goal))
	case !h.goal.isAllOrNothing && h.goal.IsPerfect(best.Score):
		s.Notef("the search looks no further; a higher --turns lets it")
	}
	return nil
}

// ceiling returns how far the goal longest looks unless --turns says. The reference engine has to
// play that far to confirm a score, which should take a small share of the time.
func (h *exactHunt[C, R]) ceiling(earlier []Scored[C]) int64 {
	const turnsPerMillisecond, turnsPerEval = 1000, 100
	evals := min(h.Evals, stack.MaxTurns/turnsPerEval)
	ceiling := max(h.Time.Milliseconds()*turnsPerMillisecond, evals*turnsPerEval)
	for _, e := range earlier {
		ceiling = max(ceiling, 2*min(e.Score, stack.MaxTurns/2))
	}
	return ceiling
}

// scoreEarlier scores the first case of every file, and the others while there is time.
func (h *exactHunt[C, R]) scoreEarlier(ctx, inTime context.Context) (earlier []Scored[C]) {
	all, done := 0, 0
	for _, file := range h.Earlier {
		scored, errs := make([]Scored[C], len(file.Cases)), make([]error, len(file.Cases))
		inParallel(len(scored), func() func(int) {
			return func(i int) {
				if i == 0 {
					scored[i], errs[i] = h.goal.Assess(ctx, file.Cases[i])
				} else {
					scored[i], errs[i] = h.goal.Assess(inTime, file.Cases[i])
				}
			}
		})
		unfit := 0
		for i, err := range errs {
			switch {
			case err == nil:
				earlier = append(earlier, scored[i])
				done++
			case errors.Is(err, hunt.ErrUnfit):
				unfit++
			}
		}
		all, done = all+len(errs), done+unfit
		switch first := slices.Index(errs, hunt.ErrUnfit) + 1; {
		case unfit == 1:
			h.Notef("%s: case %d is left out: %v", file.Path, first, hunt.ErrUnfit)
		case unfit > 1:
			h.Notef("%s: case %d is left out, with %d more: %v", file.Path, first, unfit-1, hunt.ErrUnfit)
		}
	}
	h.NoteUnscored(done, all)
	return earlier
}

func (h *exactHunt[C, R]) search(ctx context.Context, earlier []Scored[C]) (*Scored[C], int64, error) {
	var saved *Scored[C]
	report := func(evals int64, best *Scored[C]) error {
		h.ShowProgress(evals)
		if best == saved {
			return nil
		}
		saved = best
		h.Bar.Describe("the best " + h.goal.Describe(best.Score))
		return h.SaveMeanwhile(ctx, h.Text(best.Case), h.challengeBy(*best))
	}
	return h.goal.Run(ctx, Search[C]{Seed: h.Seed, Evals: h.Evals, From: earlier, Report: report})
}

func (h *exactHunt[C, R]) finish(ctx context.Context, best Scored[C], evals int64) error {
	text, err := h.confirmAndPrint(ctx, best, evals)
	if err != nil {
		return err
	}
	return h.Save(ctx, text, h.challengeBy(best))
}

// confirmAndPrint has the reference engine check the best case's score, unless an interrupt leaves no time for that.
func (h *exactHunt[C, R]) confirmAndPrint(interrupt context.Context, best Scored[C], evals int64) ([]byte, error) {
	h.Bar.Describe("confirming that it " + h.goal.Describe(best.Score))
	ctx, cancel := hunt.Outlasting(interrupt)
	defer cancel()
	err := h.goal.Confirm(ctx, best)
	h.Bar.Stop()
	checked := "confirmed by " + h.Game.ReferenceName
	switch {
	case err != nil && ctx.Err() != nil:
		checked = "there was no time to confirm it"
	case err != nil:
		return nil, err
	}
	text := h.Text(best.Case)
	fmt.Fprintf(h.Output, "%s", text)
	h.Notef("the best case %s (%d evaluations; %s)", h.goal.Describe(best.Score), evals, checked)
	return text, nil
}

func (h *exactHunt[C, R]) challengeBy(best Scored[C]) hunt.Challenge[C] {
	return func(ctx context.Context, held []C) error { return h.beats(ctx, best, held) }
}

// beats returns nil if best may replace what the file of --out holds.
func (h *exactHunt[C, R]) beats(ctx context.Context, best Scored[C], held []C) error {
	if len(held) != 1 {
		return hunt.LeftAlone("it holds %d cases", len(held))
	}
	text := h.Text(held[0])
	if !bytes.Equal(text, h.heldText) {
		scored, err := h.goal.Assess(ctx, held[0])
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			err = hunt.LeftAlone("%v", err)
		case !bytes.Equal(text, h.Text(scored.Case)):
			err = hunt.ErrOtherTerms
		}
		h.heldText, h.heldScore, h.heldErr = text, scored.Score, err
	}
	switch {
	case h.heldErr != nil:
		return h.heldErr
	case h.heldScore > best.Score:
		return hunt.NotBeaten("keeps its better case, which " + h.goal.Describe(h.heldScore))
	case h.heldScore == best.Score:
		return hunt.NotBeaten("keeps its case, which is as good")
	}
	return nil
}
