// Boardbench is a performance lab for Go code. It tells whether a change made any benchmark
// faster or slower and why, and searches for inputs that make code slow.
//
// It also solves three small board games, Baekjoon 17780 (newgame), 17837 (newgame2) and 1063 (king),
// compares engines for them, and checks solutions in any language. Run "boardbench --help" for the commands.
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
	"slices"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"github.com/boardbench/boardbench/internal/casefile"
	"github.com/boardbench/boardbench/internal/games/game"
)

const (
	exitFine        = 0
	exitFinding     = 1
	exitFailure     = 2
	exitInterrupted = 130
)

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	ctx := watchSignals()
	e := &env{
		ctx: ctx, games: game.Builtin(), unprintable: unprintable(args),
		stdin: os.Stdin, stdout: &output{file: os.Stdout}, stderr: os.Stderr,
	}
	err := execute(e, args)
	if err == nil {
		err = e.stdout.err()
	}
	return report(e, err)
}

func execute(e *env, args []string) error {
	options := append(valueMappers(),
		kong.Writers(e.stdout, e.stderr),
		kong.Exit(func(int) { os.Exit(report(e, e.stdout.err())) }), // after --help and --version
		kong.Name("boardbench"),
		kong.Description(description),
		kong.Vars{"version": "boardbench " + version()},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 100}),
	)
	if len(args) == 0 {
		args = []string{"--help"}
		options = append(options, kong.Writers(e.stderr, e.stderr), kong.Exit(func(int) { os.Exit(exitFailure) }))
	}
	commands := new(cli)
	if end := slices.Index(args, "--"); end > 0 && args[0] == "bench" { // kong would take the rest for packages
		args, commands.Bench.testArgs = args[:end], args[end+1:]
	}
	var parser *kong.Kong
	if args[0] == "solve" {
		parser = kong.Must(new(solveOnly), options...)
	} else {
		parser = kong.Must(commands, options...)
	}
	parsed, err := parser.Parse(args)
	if e.stdout.err() != nil { // of --help
		return e.stdout.err()
	}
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
	badInput, ok := errors.AsType[*casefile.Error](err)
	if ok && badInput.Error() == err.Error() {
		e.warn(err.Error()) // file:line: comes first, where editors look for it
	} else {
		e.notef("%v", err)
	}
	return exitFailure
}

// windDown is how long an interrupted command has to save its work.
const windDown = 10 * time.Second

// watchSignals returns a context that Ctrl-C ends. It also makes a closed pipe a
// write error, so that commands get to clean up.
func watchSignals() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	// Caught and not ignored, since the programs that we start would inherit an ignored signal.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	go func() {
		<-signals
		cancel()
		// A command that is stuck, as in a write to a full pipe, must still end.
		time.Sleep(windDown)
		os.Exit(exitInterrupted)
	}()
	return ctx
}
