package hunt

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
)

// An exactHunt is a hunt for a goal whose score is a count.
type exactHunt[C, R any] struct {
	*session[C, R]
	goal *Goal[C]

	// The case that was last found in the file of --out, since scoring it can take long.
	heldText  []byte
	heldScore int64
	heldErr   error
}

func huntExact[C, R any](ctx context.Context, s *session[C, R], goal *Goal[C], newGoal goalMaker[C, R],
	files []earlierFile[C],
) (err error) {
	inTime := ctx
	if s.Time > 0 {
		var cancel context.CancelFunc
		inTime, cancel = context.WithDeadline(ctx, s.started.Add(s.Time))
		defer cancel()
	}
	h := &exactHunt[C, R]{session: s, goal: goal}
	earlier := h.scoreEarlier(ctx, inTime, files)
	// How far a search should look is known only once the earlier cases are scored.
	h.goal, err = newGoal(s.game, withCeiling(s.Options, earlier))
	if err != nil {
		return err
	}

	best, evals, err := h.search(inTime, earlier)
	switch {
	case best == nil && err == nil:
		return Finding(fmt.Sprintf("no case for the goal %s in %d evaluations", s.Goal, evals))
	case err != nil:
		h.out = nil // it could not be written, but the case is still printed
	}
	if best != nil {
		err = errors.Join(err, h.finish(ctx, *best, evals))
	}
	switch {
	case err != nil:
		return err
	case h.goal.Exact && !h.goal.IsPerfect(best.Score):
		return Finding(fmt.Sprintf("missed the goal %s; the case printed is the nearest", s.Goal))
	case !h.goal.Exact && h.goal.IsPerfect(best.Score):
		s.notef("the search looks no further; a higher --turns lets it")
	}
	return nil
}

// scoreEarlier scores the first case of every file, and the others while there is time.
func (h *exactHunt[C, R]) scoreEarlier(ctx, inTime context.Context, files []earlierFile[C]) (earlier []Scored[C]) {
	all, done := 0, 0
	for _, file := range files {
		scored, errs := make([]Scored[C], len(file.cases)), make([]error, len(file.cases))
		inParallel(len(scored), func() func(int) {
			return func(i int) {
				if i == 0 {
					scored[i], errs[i] = h.goal.Assess(ctx, file.cases[i])
				} else {
					scored[i], errs[i] = h.goal.Assess(inTime, file.cases[i])
				}
			}
		})
		unfit := 0
		for i, err := range errs {
			switch {
			case err == nil:
				earlier = append(earlier, scored[i])
				done++
			case errors.Is(err, ErrUnfit):
				unfit++
			}
		}
		all, done = all+len(errs), done+unfit
		switch first := slices.Index(errs, ErrUnfit) + 1; {
		case unfit == 1:
			h.notef("%s: case %d is left out: %v", file.path, first, ErrUnfit)
		case unfit > 1:
			h.notef("%s: case %d is left out, with %d more: %v", file.path, first, unfit-1, ErrUnfit)
		}
	}
	h.noteUnscored(done, all)
	return earlier
}

func (h *exactHunt[C, R]) search(ctx context.Context, earlier []Scored[C]) (*Scored[C], int64, error) {
	var saved *Scored[C]
	report := func(evals int64, best *Scored[C]) error {
		h.showProgress(evals)
		if best == saved {
			return nil
		}
		saved = best
		h.bar.Describe("the best " + h.goal.Describe(best.Score))
		beats := func(held []C) error { return h.beats(ctx, *best, held) }
		return h.saveMeanwhile(ctx, h.game.AppendCase(&best.Case, nil), beats)
	}
	return h.goal.Run(ctx, Search[C]{Seed: h.Seed, Evals: h.Evals, From: earlier, Report: report})
}

// finish confirms, prints and saves the best case.
func (h *exactHunt[C, R]) finish(interrupt context.Context, best Scored[C], evals int64) error {
	h.bar.Describe("confirming that it " + h.goal.Describe(best.Score))
	ctx, cancel := outlasting(interrupt)
	defer cancel()
	err := h.goal.Confirm(ctx, best)
	h.bar.Stop()
	checked := "confirmed by " + h.game.ReferenceName
	switch {
	case err != nil && ctx.Err() != nil:
		checked = "there was no time to confirm it"
	case err != nil:
		return err
	}
	text := h.game.AppendCase(&best.Case, nil)
	fmt.Fprintf(h.Output, "%s", text)
	h.notef("the best case %s (%d evaluations; %s)", h.goal.Describe(best.Score), evals, checked)
	return h.save(interrupt, text, func(ctx context.Context, held []C) error { return h.beats(ctx, best, held) })
}

// beats returns nil if best may replace what the file of --out holds.
func (h *exactHunt[C, R]) beats(ctx context.Context, best Scored[C], held []C) error {
	if len(held) != 1 {
		return leftAlone("it holds %d cases", len(held))
	}
	text := h.game.AppendCase(&held[0], nil)
	if !bytes.Equal(text, h.heldText) {
		scored, err := h.goal.Assess(ctx, held[0])
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			err = leftAlone("%v", err)
		case !bytes.Equal(text, h.game.AppendCase(&scored.Case, nil)):
			err = errOtherTerms
		}
		h.heldText, h.heldScore, h.heldErr = text, scored.Score, err
	}
	switch {
	case h.heldErr != nil:
		return h.heldErr
	case h.heldScore > best.Score:
		return notBeaten("keeps its better case, which " + h.goal.Describe(h.heldScore))
	case h.heldScore == best.Score:
		return notBeaten("keeps its case, which is as good")
	}
	return nil
}

// errOtherTerms is for a case that this hunt could go on from, but would not have printed as it is.
const errOtherTerms = notBeaten("is left alone: its case has another size or turn limit than this hunt gives it")
