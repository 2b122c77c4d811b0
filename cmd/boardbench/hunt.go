package main

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/hunt"
	"github.com/boardbench/boardbench/internal/hunt/exact"
	"github.com/boardbench/boardbench/internal/hunt/timed"
)

type huntCommand struct {
	Game string   `arg:"" help:"newgame (17780), newgame2 (17837) or king (1063)."`
	More []string `arg:"" optional:"" name:"file" help:"More files for --from."`

	Goal string `required:"" placeholder:"GOAL" help:"ends-at=T, longest, period, work=COUNTER, slowest=E or gap=A,B."`
	Seed uint64 `default:"1" placeholder:"S" help:"With --evals, one seed gives one case (default: 1)."`

	Time  *time.Duration `xor:"budget" placeholder:"D" help:"How long to search (default: 30s)."`
	Evals *int64         `xor:"budget" placeholder:"N" help:"How many cases to score, in place of --time."`

	Out  string   `placeholder:"FILE" help:"Keep the best case here, over only a beaten one of the same goal."`
	From []string `sep:"none" placeholder:"FILE" help:"Go on from the cases in these files."`

	Size   *int   `placeholder:"N" help:"The board's size (default: 12)."`
	Pieces *int   `placeholder:"K" help:"The number of pieces (default: 4 to 10)."`
	Turns  *int64 `placeholder:"T" help:"The turn limit, or how far longest and period look."`
	Moves  *int   `placeholder:"M" help:"The number of king moves (default: 50)."`

	Package []string `sep:"none" placeholder:"PATH" help:"For slowest and gap: add the engine of this Go package."`
	Batch   *int     `placeholder:"N" help:"For slowest and gap: search only batches of N cases."`
	Pool    string   `placeholder:"FILE" help:"For slowest and gap: also write the cases that were timed."`
}

func (*huntCommand) Help() string {
	return `Goals:

	ends-at=T      the stack forms on exactly turn T; exit status 1 if none is found
	longest        the latest finish, with the turn limit lifted
	period         the longest cycle
	work=COUNTER   the most carried, reversals or bounces; for the king, pushes or blocked
	slowest=E      engine E takes longest; names the source lines to blame. Needs Go
	gap=A,B        engine A does worst against engine B. Needs Go

Examples:

	boardbench hunt newgame2 --goal ends-at=1000
	boardbench hunt newgame --goal longest --time 10s --out best.in
	boardbench hunt newgame --goal longest --seed 2 --from best.in other.in
	boardbench hunt king --goal work=pushes
	boardbench hunt king --goal slowest=mine --package ./mine`
}

func (c *huntCommand) Run(e *env) error {
	o := timed.Options{Packages: c.Package, Pool: c.Pool}
	o.Options = hunt.Options{
		Request: hunt.Request{Goal: c.Goal}, Seed: c.Seed, From: append(c.From, c.More...), Out: c.Out,
		Output: e.stdout, Progress: e.stderr, Warnf: e.notef,
	}
	err := errors.Join(
		takeFlag(&o.Evals, c.Evals, "--evals", 1, math.MaxInt64),
		takeFlag(&o.Size, c.Size, "--size", 1, hunt.MaxSize),
		takeFlag(&o.Pieces, c.Pieces, "--pieces", 1, hunt.MaxPieces),
		takeFlag(&o.Turns, c.Turns, "--turns", 1, stack.MaxTurns),
		takeFlag(&o.Batch, c.Batch, "--batch", 2, hunt.MaxBatch),
		takeFlag(&o.Moves, c.Moves, "--moves", 1, hunt.MaxMoves))
	switch {
	case err != nil:
		return err
	case c.Time != nil && *c.Time <= 0:
		return fmt.Errorf("--time must be more than 0, found %s", *c.Time)
	case len(c.More) > 0 && len(c.From) == 0:
		return fmt.Errorf("unexpected argument %q: files to go on from follow --from", c.More[0])
	case c.Time != nil:
		o.Time = *c.Time
	case c.Evals == nil:
		o.Time = 30 * time.Second
	}
	switch {
	case o.IsTimed():
		err = timed.Run(e.ctx, e.games, c.Game, o)
	case o.Packages != nil || o.Pool != "" || o.Batch != 0:
		err = fmt.Errorf("--package, --pool and --batch are for the goals slowest and gap, found --goal %s", c.Goal)
	default:
		err = exact.Run(e.ctx, e.games, c.Game, o.Options)
	}
	found, isFinding := errors.AsType[hunt.Finding](err)
	if isFinding {
		return finding(found)
	}
	return err
}
