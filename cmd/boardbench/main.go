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
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/boardbench/boardbench/internal/games/casefile"
	"github.com/boardbench/boardbench/internal/games/game"
)

type cli struct {
	Version kong.VersionFlag `help:"Print the version and exit."`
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

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	ctx := watchSignals(args)
	e := &env{ctx: ctx, games: game.Builtin(), stdin: os.Stdin, stdout: &output{file: os.Stdout}, stderr: os.Stderr}
	err := execute(e, args)
	if err == nil {
		err = e.stdout.err()
	}
	return report(e, err)
}

func execute(e *env, args []string) error {
	if plain, ok := plainSolve(args); ok {
		return plain.Run(e)
	}
	var onHelp []kong.Option
	if len(args) == 0 {
		args = []string{"--help"}
		onHelp = append(onHelp, kong.Writers(e.stderr, e.stderr), kong.Exit(func(int) { os.Exit(exitFailure) }))
	}
	parser, err := kong.New(new(cli), slices.Concat(commands(args[0]), onHelp, []kong.Option{
		kong.Name("boardbench"), kong.Description(description),
		kong.Vars{"version": "boardbench " + version()},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 100}),
	})...)
	if err != nil {
		return err
	}
	parsed, err := parser.Parse(args)
	if err != nil {
		return fmt.Errorf("%w (see boardbench --help)", err)
	}
	return parsed.Run(e)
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
