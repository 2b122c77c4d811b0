package main

import (
	"errors"

	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/judge/faults"
	"github.com/boardbench/boardbench/internal/judge/pack"
	"github.com/boardbench/boardbench/internal/ui"
)

type packCommand struct {
	Game string `arg:"" help:"newgame (17780), newgame2 (17837) or king (1063)."`
	Out  string `required:"" placeholder:"DIR" help:"The folder to write to."`
}

func (*packCommand) Help() string {
	return `Writes NN-name.in and NN-name.out, small cases first, and prints which case catches which mistake.

Example:

	boardbench pack newgame2 --out test`
}

func (c *packCommand) Run(e *env) error {
	if c.Out == "" {
		return errors.New("--out must name a folder")
	}
	return e.games.With(c.Game,
		func(g *game.Stack) error { return runPack(e, c, g, faults.Stack(g.Rule)) },
		func(g *game.King) error { return runPack(e, c, g, faults.King()) })
}

func runPack[C, R any](e *env, c *packCommand, g *game.Game[C, R], set faults.Set[C]) error {
	entries, err := pack.Load(e.ctx, g)
	if err != nil {
		return err
	}
	if err := pack.Write(e.ctx, g, entries, c.Out); err != nil {
		return err
	}
	table, caught := pack.Catches(entries[:pack.Chosen], set)
	e.printf("%s\nWrote %d cases to %s. The first %d catch %d of the %d known mistakes, "+
		"and the others end on every cell of the board.\n",
		table, len(entries), ui.Printable(c.Out), pack.Chosen, caught, len(set.List))
	return nil
}
