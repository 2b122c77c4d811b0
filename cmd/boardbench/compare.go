package main

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/boardbench/boardbench/internal/compare"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/measure/rounds"
)

type compareCommand struct {
	Games     []string `arg:"" optional:"" name:"game" help:"newgame, newgame2 or king; by default all."`
	Packages  []string `name:"package" sep:"none" placeholder:"PATH" help:"Add this Go package's engine. Repeatable."`
	Engines   []string `placeholder:"A,B" help:"The engines; the first is the baseline. One may be named twice."`
	Workloads string   `placeholder:"REGEX" help:"Only the workloads whose names match."`
	Input     string   `placeholder:"FILE" help:"Use the cases in this file as the workload."`
	Worst     bool     `help:"Add each engine's worst known input. Takes longer."`
	Scale     bool     `help:"Add sweeps of stack height, piece count and move count. Takes longer."`
	Seed      uint64   `default:"1" placeholder:"S" help:"The seed of the workloads (default: 1)."`

	measuringFlags

	With []string `sep:"none" placeholder:"NAME=COMMAND" help:"Race an outside program. Repeatable."`
	Many []string `sep:"none" placeholder:"NAME" help:"This program reads many cases in one run. Repeatable."`
	Wall bool     `help:"Time the programs by the wall clock, not by CPU time."`
}

func (*compareCommand) Help() string {
	return `Examples:

	boardbench compare --quick
	boardbench compare king --package ./myengine
	boardbench compare newgame2 --engines packed,avx2 --input cases.in
	boardbench compare king --base main --fail-over 5%
	boardbench compare newgame --with "py=python3 solution.py" --with c=./solution --many c`
}

func (c *compareCommand) Run(e *env) (err error) {
	o := compare.Options{
		Packages: c.Packages, Engines: c.Engines, AnyGame: len(c.Games) == 0, Input: c.Input,
		Base: c.Base, WallClock: c.Wall, Limit: c.Limit, Worst: c.Worst, Scale: c.Scale,
	}
	if c.Wall && len(c.With) == 0 {
		return errors.New("--wall is for the programs of --with")
	}
	if c.Workloads != "" {
		if o.Workloads, err = regexp.Compile(c.Workloads); err != nil {
			return fmt.Errorf("--workloads: %w", err)
		}
	}
	if o.With, err = compare.ParsePrograms(c.With, c.Many); err != nil {
		return err
	}
	if o.AnyGame {
		c.Games = game.Names()
	}
	if o.Subjects, err = compare.Subjects(e.games, c.Games); err != nil {
		return err
	}
	return c.measure(e, func(core rounds.Options) (string, error) {
		o.Options, o.Seed = core, c.Seed
		return compare.Run(e.ctx, o)
	})
}
