package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/kballard/go-shellquote"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/casefile"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/games/solve"
	"github.com/boardbench/boardbench/internal/ui/progress"
)

type solveCommand struct {
	Game    string        `arg:"" help:"newgame (17780), newgame2 (17837) or king (1063)."`
	Files   []string      `arg:"" optional:"" name:"file" help:"Case files; none, or -, for standard input."`
	Engine  string        `default:"auto" placeholder:"NAME" help:"The engine to use (default: auto)."`
	State   bool          `help:"Print each piece's final row, column, direction and level."`
	Jobs    *int          `placeholder:"N" help:"Use at most this many cores (default: all)."`
	Stack   *int64        `placeholder:"H" help:"End at a stack of this height, whatever the header says."`
	Turns   *int64        `placeholder:"T" help:"Play at most this many turns, whatever the header says."`
	Strict  bool          `help:"Refuse what the judge could not set."`
	Timeout time.Duration `placeholder:"D" help:"Give up after this long, such as 30s."`
	Profile string        `placeholder:"KIND" help:"Profile the whole run: cpu, mem, trace or clock."`
}

func (*solveCommand) Help() string {
	return `Prints exactly what the judge expects, for any number of cases, in order.

Examples:

	boardbench solve newgame2 case.in
	boardbench gen 17780 --family endless --count 1000 | boardbench solve 17780 --state
	boardbench solve king long.in --profile cpu > /dev/null`
}

func (c *solveCommand) Run(e *env) error { return forGame(e, c, c.Game, runSolve, runSolve) }

func runSolve[C, R any](e *env, c *solveCommand, g *game.Game[C, R]) (err error) {
	options, err := solveOptions(c, g)
	if err != nil {
		return err
	}
	delayFirstCollection()
	ctx := e.ctx
	if c.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, c.Timeout, fmt.Errorf("timed out after %s", c.Timeout))
		defer cancel()
	}
	if len(c.Files) == 0 {
		c.Files = []string{"-"}
	}
	progressTo := io.Writer(e.stderr)
	if c.Files[0] == "-" && progress.IsTerminal(e.stdin) {
		progressTo = io.Discard // someone is typing there
	}
	size, err := casefile.TotalSize(c.Files)
	if err != nil {
		return err
	}
	if c.Profile != "" {
		profile, startErr := solve.StartProfile(c.Profile)
		if startErr != nil {
			return startErr
		}
		// A run that fails, times out or is interrupted has a profile too.
		defer func() { err = errors.Join(err, finishProfile(e, profile)) }()
	}
	bar := progress.Start(progressTo, "solving", size)
	defer bar.Stop()
	options.Answers = bar.Around(e.stdout)
	options.Warn = func(warning string) { bar.Aside(func() { e.warn(warning) }) }
	options.Progress = func(bytes int) { bar.Add(int64(bytes)) }

	solver := solve.New(g, options)
	for _, path := range c.Files {
		input, name, err := casefile.Open(path)
		if err != nil {
			return err
		}
		err = solver.Solve(ctx, name, input)
		_ = input.Close() // it was only read
		if err != nil {
			return err
		}
	}
	return nil
}

// delayFirstCollection lets the heap reach 12 MB, and not 4, before the first garbage collection.
// A solver's buffers take a few megabytes and are then reused, so most runs need no collection at
// all, and one would add a twentieth to a short run. Later collections come as usual, so large
// cases take no more memory. A user's own GOGC stands.
func delayFirstCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	usual := debug.SetGCPercent(300)
	garbage := new([64]byte) // large enough to be freed on its own
	runtime.AddCleanup(garbage, func(percent int) { debug.SetGCPercent(percent) }, usual)
}

// finishProfile writes the profile and says where it is.
func finishProfile(e *env, profile *solve.Profile) error {
	hasSamples, err := profile.Stop()
	if err != nil {
		return err
	}
	e.notef("wrote a profile; see it with: %s %s", profile.Viewer, shellquote.Join(profile.Path))
	if !hasSamples {
		e.notef("the profile has no samples: the run was too short, so give it more cases")
	}
	return nil
}

func solveOptions[C, R any](c *solveCommand, g *game.Game[C, R]) (options solve.Options[C, R], err error) {
	const mostJobs = 1024
	options = solve.Options[C, R]{Jobs: runtime.GOMAXPROCS(0), State: c.State, Strict: c.Strict}
	options.Engine, err = g.Engine(c.Engine)
	if err != nil {
		return options, err
	}
	var height, turns int64
	err = errors.Join(
		takeFlag(&options.Jobs, c.Jobs, "--jobs", 1, mostJobs),
		takeFlag(&height, c.Stack, "--stack", stack.MinStack, stack.MaxStack),
		takeFlag(&turns, c.Turns, "--turns", 1, stack.MaxTurns))
	options.Jobs = min(options.Jobs, runtime.GOMAXPROCS(0)) // more would only take memory
	switch {
	case err != nil:
	case c.Timeout < 0:
		err = fmt.Errorf("--timeout must not be negative, found %s", c.Timeout)
	case height == 0 && turns == 0:
	case g.Override == nil:
		err = fmt.Errorf("%s has no --stack or --turns", g.Name)
	case c.Strict && (height != 0 && height != stack.JudgeStack || turns != 0 && turns != stack.JudgeTurns):
		err = fmt.Errorf("--strict allows only --stack %d and --turns %d", stack.JudgeStack, stack.JudgeTurns)
	default:
		options.Adjust = g.Override(int(height), turns)
	}
	return options, err
}
