package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"

	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/ui"
)

// An env is what a command gets from the process.
type env struct {
	ctx    context.Context // done on Ctrl-C
	games  game.Set
	stdin  *os.File
	stdout *output
	stderr *os.File

	unprintable []string // arguments that no message may show as they are
}

// printf writes a result. A failure is kept in e.stdout and decides the exit status.
func (e *env) printf(format string, args ...any) {
	// Only the names of real files: any other argument may be part of a command to paste.
	isNoFile := func(name string) bool {
		_, err := os.Stat(name)
		return err != nil
	}
	names := slices.DeleteFunc(slices.Clone(e.unprintable), isNoFile)
	_, _ = fmt.Fprint(e.stdout, ui.PrintableNames(fmt.Sprintf(format, args...), names))
}

// notef writes a message to standard error, after the program's name.
func (e *env) notef(format string, args ...any) {
	e.warn("boardbench: " + fmt.Sprintf(format, args...))
}

// warn writes a message to standard error. Every message goes through it, so
// that none has to escape the names of files itself.
func (e *env) warn(message string) {
	_, _ = fmt.Fprintln(e.stderr, ui.PrintableLines(ui.PrintableNames(message, e.unprintable)))
}

// unprintable returns the arguments, and the values in --flag=value, that have control characters.
func unprintable(args []string) (names []string) {
	for _, arg := range args {
		_, value, _ := strings.Cut(arg, "=")
		names = append(names, arg, value)
	}
	return slices.DeleteFunc(names, func(name string) bool {
		return ui.Printable(name) == name || strings.TrimSpace(name) == ""
	})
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
