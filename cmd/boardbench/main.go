// Boardbench is a performance lab for three small board games: Baekjoon 17780
// (newgame), 17837 (newgame2) and 1063 (king).
//
// It solves cases, compares engines, searches for worst cases, and checks
// solutions written in any language. Run "boardbench --help" for the commands.
//
// The exit status is 0 if all is fine, 1 for a finding (a wrong answer, a
// regression, a missed goal), 2 for bad usage, bad input or a failure to run,
// and 130 if interrupted.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"github.com/boardbench/boardbench/internal/casefile"
)

type cli struct {
	Version kong.VersionFlag `help:"Print the version and exit."`

	labCommands
	caseCommands
	huntCommands
	solverCommands
}

const description = `A performance lab for three board games: newgame (17780), newgame2 (17837) and king (1063).

Examples:

	boardbench compare --quick
	boardbench solve 17837 case.in
	boardbench check newgame2 -- python3 solution.py`

const (
	exitFine        = 0
	exitFinding     = 1
	exitFailure     = 2
	exitInterrupted = 130
)

// windDown is how long an interrupted command has to save its work.
const windDown = 10 * time.Second

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// A command that is stuck, as in a write to a full pipe, must still end on Ctrl-C.
	cancelExit := context.AfterFunc(ctx, func() { time.AfterFunc(windDown, func() { os.Exit(exitInterrupted) }) })
	defer cancelExit()
	// With this, a closed pipe is a write error, and commands get to clean up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	e := &env{ctx: ctx, stdin: os.Stdin, stdout: &output{file: os.Stdout}, stderr: os.Stderr}
	err := execute(e, args)
	if err == nil {
		err = e.stdout.err()
	}
	return report(e, err)
}

func execute(e *env, args []string) error {
	parser, err := kong.New(new(cli),
		kong.Name("boardbench"), kong.Description(description),
		kong.Vars{"version": "boardbench " + version()},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 100}))
	if err != nil {
		return err
	}
	if len(args) == 0 {
		args = []string{"--help"}
		parser.Stdout, parser.Exit = e.stderr, func(int) { os.Exit(exitFailure) }
	}
	command, err := parser.Parse(args)
	if err != nil {
		return fmt.Errorf("%w (see boardbench --help)", err)
	}
	return command.Run(e)
}

// report prints what went wrong and returns the exit status.
func report(e *env, err error) int {
	found, isFinding := errors.AsType[finding](err)
	switch {
	case e.ctx.Err() != nil:
		e.notef("interrupted")
		return exitInterrupted
	case err == nil:
		return exitFine
	case isClosedPipe(e.stdout.err()):
		return exitFailure
	case isFinding && e.stdout.err() == nil:
		if found != "" {
			e.notef("%s", found)
		}
		return exitFinding
	case isFinding:
		err = e.stdout.err()
	}
	if badInput, ok := errors.AsType[*casefile.Error](err); ok && badInput.Error() == err.Error() {
		fmt.Fprintln(e.stderr, err) // file:line: comes first, where editors look for it
	} else {
		e.notef("%v", err)
	}
	return exitFailure
}
