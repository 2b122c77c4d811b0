// Package program runs someone's program on an input, within limits of time and
// output, and leaves none of its processes behind. It is no sandbox.
package program

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"runtime"
	"time"
)

// OutputLimit is the most that a run may write to standard output.
const OutputLimit = 8 << 20

// drainGrace bounds the wait for a pipe that some process beyond our reach keeps open.
const drainGrace = time.Second

// An Ending says how a run stopped.
type Ending uint8

// The endings.
const (
	Finished Ending = iota // with exit status 0
	Crashed
	TimedOut
	Flooded
)

// A Run is what a program did with one input.
type Run struct {
	Ending Ending
	Cause  string // of a crash, such as "exit status 1"
	Stdout []byte
	Stderr []byte // the beginning and the end, if there was much
}

// A Program is a command that can be run any number of times, at once too.
type Program struct {
	path    string
	command []string
	limit   time.Duration
}

// New finds the program that a command names. Each run may take the given time.
func New(command []string, limit time.Duration) (*Program, error) {
	path, err := exec.LookPath(command[0])
	if errors.Is(err, exec.ErrDot) && runtime.GOOS == "windows" {
		path, err = `.\`+path, nil // as the command prompt has it
	}
	if err != nil {
		return nil, cannotStart(command[0], err)
	}
	return &Program{path: path, command: command, limit: limit}, nil
}

func cannotStart(name string, err error) error {
	if execErr, ok := errors.AsType[*exec.Error](err); ok {
		err = execErr.Err
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot start %q: %w%s", name, err, advice(name, err))
}

// Run runs the program with input on its standard input. It returns an error only
// if the program cannot be started or ctx is done.
func (p *Program) Run(ctx context.Context, input []byte) (Run, error) {
	// The input is a file and not a pipe because it is on the judge, where some solutions map it into memory.
	stdin, err := os.CreateTemp("", "boardbench-*.in")
	if err == nil {
		defer func() { _, _ = stdin.Close(), os.Remove(stdin.Name()) }() // it holds nothing to keep
		_, err = stdin.WriteAt(input, 0)
	}
	if err != nil {
		return Run{}, fmt.Errorf("cannot prepare the program's input: %w", err)
	}

	untilFlood, stop := context.WithCancel(ctx)
	defer stop()
	stdout, stderr := &capture{head: OutputLimit, overflow: stop}, &capture{head: 4 << 10, tail: 4 << 10}
	run, _, err := p.Time(untilFlood, stdin, stdout, stderr)
	if stdout.dropped {
		run, err = Run{Ending: Flooded}, ctx.Err()
	}
	run.Stdout, run.Stderr = stdout.kept, stderr.ends()
	return run, err
}

// Times is what one run took.
type Times struct{ Wall, CPU time.Duration }

// Time is Run for a race: the input is a file already, and nothing is kept. A
// nil stdout or stderr is discarded at no cost to the program.
func (p *Program) Time(ctx context.Context, stdin *os.File, stdout, stderr io.Writer) (Run, Times, error) {
	if err := ctx.Err(); err != nil {
		return Run{}, Times{}, err
	}
	cmd := &exec.Cmd{Path: p.path, Args: p.command, Stdin: stdin, Stdout: stdout, Stderr: stderr, WaitDelay: drainGrace}
	began := time.Now()
	group, err := start(cmd)
	if err != nil {
		return Run{}, Times{}, cannotStart(p.command[0], err)
	}
	limited, cancel := context.WithTimeout(ctx, p.limit)
	defer cancel()
	spare := context.AfterFunc(limited, func() { _ = cmd.Process.Kill() }) // fails only if it has just exited

	// cmd.Wait also waits for the pipes, which the program's children keep open until they are killed.
	state, err := cmd.Process.Wait()
	wall, killed := time.Since(began), !spare()
	group.kill()
	_ = cmd.Wait() // always an error, as the process has been waited for
	if err != nil {
		return Run{}, Times{}, err
	}

	var run Run
	switch {
	case killed:
		run.Ending = TimedOut
	case !state.Success():
		run.Ending, run.Cause = Crashed, state.String()
	}
	return run, Times{Wall: wall, CPU: state.UserTime() + state.SystemTime()}, ctx.Err()
}
