package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/hunt"
	"github.com/boardbench/boardbench/internal/ui/progress"
)

type huntCommand struct {
	Game string   `arg:"" help:"newgame (17780), newgame2 (17837) or king (1063)."`
	More []string `arg:"" optional:"" name:"file" help:"More files for --from."`

	Goal   string         `required:"" placeholder:"GOAL" help:"ends-at=T, longest, period, work=COUNTER or gap=A,B."`
	Seed   uint64         `default:"1" placeholder:"S" help:"With --evals, a seed gives the same case on any number of cores (default: 1)."`
	Time   *time.Duration `xor:"budget" placeholder:"D" help:"How long to search (default: 30s)."`
	Evals  *int64         `xor:"budget" placeholder:"N" help:"How many cases to score, in place of --time."`
	Out    string         `placeholder:"FILE" help:"Keep the best case so far in this file. A better one there stays."`
	From   []string       `sep:"none" placeholder:"FILE" help:"Go on from the champions in these files."`
	Size   *int           `placeholder:"N" help:"The board's size (default: 12)."`
	Pieces *int           `placeholder:"K" help:"The number of pieces (default: 4 to 10)."`
	Turns  *int64         `placeholder:"T" help:"The turn limit for work and gap; how far longest and period look."`
	Moves  *int           `placeholder:"M" help:"The number of king moves (default: 50)."`
}

func (*huntCommand) Help() string {
	return `Goals:

	ends-at=T      the stack forms on exactly turn T; exit status 1 if none is found
	longest        the latest finish, with the turn limit lifted
	period         the longest cycle
	work=COUNTER   the most carried, reversals or bounces; for the king, pushes or blocked
	gap=A,B        engine A does worst against engine B

Examples:

	boardbench hunt newgame2 --goal ends-at=1000
	boardbench hunt newgame --goal longest --time 10s --out best.in
	boardbench hunt newgame --goal longest --seed 2 --from best.in other.in
	boardbench hunt king --goal work=pushes`
}

func (c *huntCommand) Run(e *env) error {
	request := hunt.Request{Goal: c.Goal}
	err := errors.Join(
		takeFlag(new(int64), c.Evals, "--evals", 1, math.MaxInt64),
		takeFlag(&request.Size, c.Size, "--size", 1, hunt.MaxSize),
		takeFlag(&request.Pieces, c.Pieces, "--pieces", 1, hunt.MaxPieces),
		takeFlag(&request.Turns, c.Turns, "--turns", 1, stack.MaxTurns),
		takeFlag(&request.Moves, c.Moves, "--moves", 1, hunt.MaxMoves))
	switch {
	case err != nil:
		return err
	case c.Time != nil && *c.Time <= 0:
		return fmt.Errorf("--time must be more than 0, found %s", *c.Time)
	case len(c.More) > 0 && len(c.From) == 0:
		return fmt.Errorf("unexpected argument %q: files to go on from follow --from", c.More[0])
	}
	return e.games.With(c.Game,
		func(g *game.Stack) error { return runHunt(e, c, g, request, hunt.ForStack) },
		func(g *game.King) error { return runHunt(e, c, g, request, hunt.ForKing) })
}

func runHunt[C, R any](e *env, c *huntCommand, g *game.Game[C, R], request hunt.Request,
	newGoal func(*game.Game[C, R], hunt.Request) (*hunt.Goal[C], error),
) error {
	goal, err := newGoal(g, request)
	if err != nil {
		return err
	}
	h := huntRun[C, R]{env: e, game: g, goal: goal}
	search := hunt.Search[C]{Seed: c.Seed, Time: 30 * time.Second}
	if c.Evals != nil {
		search.Time, search.Evals = 0, *c.Evals
	} else if c.Time != nil {
		search.Time = *c.Time
	}
	if search.From, err = h.champions(append(c.From, c.More...)); err != nil {
		return err
	}

	// How far a search should look is known only once its champions are scored.
	if goal, err = newGoal(g, hunt.SuitedTo(request, search)); err != nil {
		return err
	}
	if h.goal = goal; c.Out != "" {
		h.keeper = &hunt.Keeper[C, R]{Path: c.Out, Game: g, Goal: goal}
	}

	best, evals, err := h.search(search)
	if best == nil {
		if err == nil {
			err = finding(fmt.Sprintf("no case for the goal %s in %d evaluations", c.Goal, evals))
		}
		return err
	}
	// Even if the file could not be written, the case is printed.
	switch err = errors.Join(err, h.finish(*best, evals, err == nil)); {
	case err != nil:
		return err
	case goal.Exact && !goal.IsPerfect(best.Score):
		return finding(fmt.Sprintf("missed the goal %s; the case printed is the nearest", c.Goal))
	case !goal.Exact && goal.IsPerfect(best.Score):
		e.notef("the search looks no further; a higher --turns lets it")
	}
	return nil
}

type huntRun[C, R any] struct {
	*env
	game   *game.Game[C, R]
	goal   *hunt.Goal[C]
	keeper *hunt.Keeper[C, R] // nil without --out
}

func (h *huntRun[C, R]) champions(paths []string) (champions []hunt.Scored[C], _ error) {
	for _, path := range paths {
		cases, err := h.game.Read(h.ctx, path, func(warning string) { h.notef("%s", warning) })
		if err != nil {
			return nil, err
		}
		for i, c := range cases {
			switch champion, err := h.goal.Assess(h.ctx, c); {
			case errors.Is(err, hunt.ErrUnfit):
				h.notef("%s: case %d is left out: %v", path, i+1, err)
			case err != nil:
				return nil, fmt.Errorf("%s: case %d: %w", path, i+1, err)
			default:
				champions = append(champions, champion)
			}
		}
	}
	return champions, nil
}

func (h *huntRun[C, R]) search(search hunt.Search[C]) (*hunt.Scored[C], int64, error) {
	bar := progress.Start(h.stderr, "searching", max(search.Evals, search.Time.Milliseconds()))
	defer bar.Stop()
	started, shown := time.Now(), int64(0)
	var saved *hunt.Scored[C]
	search.Report = func(evals int64, best *hunt.Scored[C]) error {
		done := evals
		if search.Time > 0 {
			done = time.Since(started).Milliseconds()
		}
		bar.Add(done - shown)
		if shown = done; best == saved {
			return nil
		}
		saved = best
		bar.Describe("the best " + h.goal.Describe(best.Score))
		if h.keeper == nil {
			return nil
		}
		if _, err := h.keeper.Save(h.ctx, *best); h.ctx.Err() == nil {
			return err
		}
		return nil
	}
	return h.goal.Run(h.ctx, search)
}

// finish confirms and prints the best case. It outlasts one Ctrl-C, but not a second.
func (h *huntRun[C, R]) finish(best hunt.Scored[C], evals int64, save bool) error {
	ctx, cancel := context.WithCancel(context.WithoutCancel(h.ctx))
	defer cancel()
	bar := progress.Start(h.stderr, "confirming that it "+h.goal.Describe(best.Score), progress.Unknown)
	defer context.AfterFunc(h.ctx, func() {
		again, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
		defer stop()
		bar.Describe("confirming the best so far; Ctrl-C again to give up")
		<-again.Done()
		cancel()
	})()
	best, err := h.goal.Confirm(ctx, best)
	bar.Stop()
	if err != nil {
		return err
	}
	h.printf("%s", h.game.AppendCase(&best.Case, nil))
	h.notef("the best case %s (%d evaluations; confirmed by %s)", h.goal.Describe(best.Score), evals, h.game.Reference().Name)
	if h.keeper == nil || !save {
		return nil
	}
	better, err := h.keeper.Save(ctx, best)
	if better != nil {
		h.notef("%s keeps its better case, which %s", h.keeper.Path, h.goal.Describe(better.Score))
	}
	return err
}
