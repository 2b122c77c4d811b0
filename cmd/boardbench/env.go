package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync/atomic"
	"syscall"

	"github.com/boardbench/boardbench/internal/games/game"
)

// An env is what a command gets from the process.
type env struct {
	ctx    context.Context // done on Ctrl-C
	games  game.Set
	stdin  *os.File
	stdout *output
	stderr *os.File
}

// printf writes a result. A failure is kept in e.stdout and decides the exit status.
func (e *env) printf(format string, args ...any) { _, _ = fmt.Fprintf(e.stdout, format, args...) }

// notef writes a line to standard error.
func (e *env) notef(format string, args ...any) {
	_, _ = fmt.Fprintf(e.stderr, "boardbench: "+format+"\n", args...)
}

// A finding is an error that means the command worked and found something wrong:
// exit status 1. It is empty if the output has already said what.
type finding string

func (f finding) Error() string { return string(f) }

// An output is standard output, and remembers the first write that failed.
type output struct {
	file    *os.File
	failure atomic.Pointer[error]
}

func (o *output) err() error {
	if err := o.failure.Load(); err != nil {
		return *err
	}
	return nil
}

func (o *output) Write(data []byte) (int, error) {
	if err := o.err(); err != nil {
		return 0, err
	}
	n, err := o.file.Write(data)
	if err != nil {
		// A file's errors are PathErrors, and the path /dev/stdout would only mislead.
		err = fmt.Errorf("cannot write to standard output: %w", errors.Unwrap(err))
		o.failure.Store(&err)
	}
	return n, err
}

// Fd lets callers ask whether the output is a terminal.
func (o *output) Fd() uintptr { return o.file.Fd() }

func isClosedPipe(err error) bool {
	const brokenPipe, noData = syscall.Errno(109), syscall.Errno(232) // as Windows reports it
	return errors.Is(err, syscall.EPIPE) ||
		runtime.GOOS == "windows" && (errors.Is(err, brokenPipe) || errors.Is(err, noData))
}

// forGame runs a command on the named game. A generic command is passed twice,
// once for each kind of game.
func forGame[Command any](e *env, command Command, name string,
	onStack func(*env, Command, *game.Stack) error, onKing func(*env, Command, *game.King) error,
) error {
	return e.games.With(name,
		func(g *game.Stack) error { return onStack(e, command, g) },
		func(g *game.King) error { return onKing(e, command, g) })
}
