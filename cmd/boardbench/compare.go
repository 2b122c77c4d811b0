package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/boardbench/boardbench/internal/compare"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/measure/rounds"
)

type compareCommand struct {
	Games     []string `arg:"" optional:"" name:"game" help:"newgame, newgame2 or king; by default all."`
	Quick     bool     `help:"Take 30 seconds at most, instead of 3 minutes."`
	Engines   []string `placeholder:"A,B" help:"The engines; the first is the baseline. One may be named twice."`
	Workloads string   `placeholder:"REGEX" help:"Only the workloads whose names match."`
	Input     string   `placeholder:"FILE" help:"Use the cases in this file as the workload."`
	Out       string   `placeholder:"DIR" help:"The result folder, new or empty (default: a new one that git ignores)."`
	Worst     bool     `help:"Add each engine's worst known input. Takes longer."`
	Scale     bool     `help:"Add sweeps of stack height, piece count and move count. Takes longer."`
	Seed      uint64   `default:"1" placeholder:"S" help:"The seed of the workloads (default: 1)."`
	NoProfile bool     `help:"Make no profiles."`

	Base     string `placeholder:"REV" help:"Compare this git revision with the working tree. Needs git and go."`
	FailOver string `placeholder:"5%" help:"Exit with status 1 if a slowdown of more than this is shown."`

	With  []string      `sep:"none" placeholder:"NAME=COMMAND" help:"Race an outside program. Repeatable."`
	Many  []string      `sep:"none" placeholder:"NAME" help:"This program reads many cases in one run. Repeatable."`
	Wall  bool          `help:"Time the programs by the wall clock, not by CPU time."`
	Limit time.Duration `default:"1m" placeholder:"D" help:"Give up on a program's run after this long (default: 1m)."`
}

func (*compareCommand) Help() string {
	return `Examples:

	boardbench compare --quick
	boardbench compare newgame2 --engines packed,avx2 --input cases.in
	boardbench compare king --base main --fail-over 5%
	boardbench compare newgame --with "py=python3 solution.py" --with c=./solution --many c`
}

func (c *compareCommand) Run(e *env) error {
	options, err := c.options(e)
	if err != nil {
		return err
	}
	limit, err := c.regressionLimit()
	if err != nil {
		return err
	}
	dir, err := compare.Run(e.ctx, options)
	if err != nil {
		if dir != "" {
			e.notef("the finished rounds are kept; to see them: boardbench report %s", asArgument(dir))
		}
		return asFinding(err)
	}
	r, err := writeReports(e, dir)
	if err != nil {
		return fmt.Errorf("%w; the samples are kept, so try again with: boardbench report %s", err, asArgument(dir))
	}
	printReport(e, r, dir)
	if found := r.Regressions(limit); len(found) > 0 {
		return finding(fmt.Sprintf("slower by more than %s:\n  %s", c.FailOver, strings.Join(found, "\n  ")))
	}
	return nil
}

func (c *compareCommand) options(e *env) (o compare.Options, err error) {
	o = compare.Options{
		Options: runOptions(e, c.Out, c.Seed, c.Quick), Engines: c.Engines, Input: c.Input,
		Base: c.Base, WallClock: c.Wall, Limit: c.Limit, Worst: c.Worst, Scale: c.Scale,
	}
	o.NoProfile = c.NoProfile
	switch {
	case c.Wall && len(c.With) == 0:
		return o, errors.New("--wall is for the programs of --with")
	case c.Limit <= 0:
		return o, fmt.Errorf("expected --limit to be above zero, found %v", c.Limit)
	case c.Workloads != "":
		if o.Workloads, err = regexp.Compile(c.Workloads); err != nil {
			return o, fmt.Errorf("--workloads: %w", err)
		}
	}
	if o.With, err = compare.ParsePrograms(c.With, c.Many); err != nil {
		return o, err
	}
	if len(c.Games) > 0 {
		o.Subjects, err = compare.Subjects(e.games, c.Games)
	} else if o.Subjects, err = compare.Subjects(e.games, game.Names()); err == nil {
		o.Subjects = compare.Having(o.Subjects, c.Engines)
	}
	return o, err
}

func runOptions(e *env, out string, seed uint64, quick bool) rounds.Options {
	warn := func(text string) { e.notef("%s", text) }
	return rounds.Options{Out: out, Seed: seed, Quick: quick, Arguments: os.Args[1:], Progress: e.stderr, Warn: warn}
}

// regressionLimit returns --fail-over as a fraction. Without the sign, 0.05 might mean either.
func (c *compareCommand) regressionLimit() (float64, error) {
	if c.FailOver == "" {
		return math.Inf(1), nil
	}
	number, isPercent := strings.CutSuffix(c.FailOver, "%")
	limit, err := strconv.ParseFloat(number, 64)
	if err != nil || !isPercent || limit < 0 || math.IsNaN(limit) {
		return 0, fmt.Errorf("expected --fail-over to be a percentage such as 5%%, found %q", c.FailOver)
	}
	return limit / 100, nil
}

func asFinding(err error) error {
	if _, ok := errors.AsType[*compare.Disagreement](err); ok {
		return finding(err.Error())
	}
	return err
}
