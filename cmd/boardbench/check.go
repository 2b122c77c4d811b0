package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/boardbench/boardbench/internal/fileutil"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/judge/check"
	"github.com/boardbench/boardbench/internal/measure/builds"
	"github.com/boardbench/boardbench/internal/measure/program"
	"github.com/boardbench/boardbench/internal/ui"
	"github.com/boardbench/boardbench/internal/ui/progress"
)

type checkCommand struct {
	Game    string        `arg:"" help:"newgame (17780), newgame2 (17837) or king (1063)."`
	Command []string      `arg:"" help:"After --, the program and its arguments."`
	Time    time.Duration `default:"30s" help:"How long to search; shrinking may take as long again."`
	Seed    uint64        `default:"1" help:"Picks the generated cases."`
	Limit   time.Duration `default:"2s" help:"The time limit of one run."`
	File    string        `placeholder:"NAME" help:"Give the program each case in this file too, such as input.txt."`
	Cases   string        `placeholder:"DIR" help:"Also run the .in files here, against .out or .ans where present."`
	Out     string        `default:"boardbench-check" placeholder:"DIR" help:"Where results go (default: ${default})."`
	Jobs    *int          `placeholder:"N" help:"Runs at a time, each in its own folder (default: one a core)."`
}

func (*checkCommand) Help() string {
	return `Runs the command with one case on standard input each time, and gives the verdict AC, WA, TLE, RE or OLE.
The command runs without a shell and with your rights: this is no sandbox.

Examples:

	boardbench check newgame2 -- python3 solution.py
	boardbench check 1063 --time 5s --cases samples -- ./a.out`
}

func (c *checkCommand) Run(e *env) error {
	switch {
	case c.Time < 0:
		return fmt.Errorf("--time must not be negative, found %s", c.Time)
	case c.Limit <= 0:
		return fmt.Errorf("--limit must be more than zero, found %s", c.Limit)
	case c.Out == "":
		return errors.New("--out must name a folder")
	case c.Out != check.UsualFolder: // a right program can be checked in a folder that is read-only
		if err := fileutil.CanAddFiles(c.Out); err != nil {
			return err
		}
	}
	return e.games.With(c.Game,
		func(g *game.Stack) error { return runCheck(e, c, check.Stack(g)) },
		func(g *game.King) error { return runCheck(e, c, check.King(g)) })
}

func runCheck[C, R any](e *env, c *checkCommand, ch *check.Checker[C, R]) error {
	const mostJobs = 256
	ch.Seed, ch.Time, ch.Jobs = c.Seed, c.Time, runtime.GOMAXPROCS(0)
	if err := takeFlag(&ch.Jobs, c.Jobs, "--jobs", 1, mostJobs); err != nil {
		return err
	}
	solution, err := program.New(c.Command, c.Limit)
	if err != nil {
		return err
	}
	scratch, removeScratch, err := builds.NewScratch()
	if err != nil {
		return err
	}
	defer removeScratch()
	solution.TempDir = scratch
	solution.Guard()
	defer solution.Close()
	if c.File != "" {
		if err := solution.UseFile(c.File); err != nil {
			return fmt.Errorf("--file: %w", err)
		}
	} else if ch.Jobs > 1 {
		if err := solution.Isolate(); err != nil {
			return err
		}
	}
	ch.Solution, ch.Warn = solution, e.warn
	if c.Cases != "" {
		if err := ch.ReadOwn(e.ctx, c.Cases); err != nil {
			return err
		}
	}

	bar := countRuns(e, &ch.Ran, "checking")
	failure, passed, err := ch.Search(e.ctx)
	bar.Stop()
	if e.ctx.Err() != nil {
		e.notef("no verdict yet, after %s", passed)
	}
	if err != nil {
		return err
	}
	if failure == nil {
		e.printf("AC on %s\n", passed)
		return nil
	}

	e.printf("%s", ch.Summary(failure))
	bar = countRuns(e, &ch.Ran, "shrinking")
	explanation, explainErr := ch.Explain(e.ctx, failure)
	bar.Stop()
	e.printf("\n%s", ch.Details(&explanation))

	saved, err := ch.Save(context.WithoutCancel(e.ctx), explanation, c.Out) // Ctrl-C keeps the best so far
	if err == nil {
		printSaved(e, saved)
	}
	return cmp.Or[error](explainErr, err, finding(""))
}

// countRuns starts a line of progress, and sets the hook that feeds it.
func countRuns(e *env, ran *func(), doing string) *progress.Bar {
	bar := progress.Start(e.stderr, doing, progress.Unknown)
	var runs atomic.Int64
	*ran = func() { bar.Describe(fmt.Sprintf("%s: %d runs", doing, runs.Add(1))) }
	return bar
}

func printSaved(e *env, saved check.Saved) {
	saved.Path = ui.Printable(saved.Path)
	if saved.NoPage != nil {
		e.printf("Saved %s.in and .out. There is no replay page: %v\n", saved.Path, saved.NoPage)
	} else {
		e.printf("Saved %s.in and .out; open %[1]s.html for the replay.\n", saved.Path)
	}
	if saved.Earlier != "" {
		e.notef("the counterexample that was there before is now %s.in", saved.Earlier)
	}
}
