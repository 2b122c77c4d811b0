// Package program runs someone's program on an input, within limits of time and
// output, and leaves none of its processes behind. It is no sandbox.
package program

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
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
	Wall   time.Duration
}

// A Program is a command that can be run any number of times, at once too.
type Program struct {
	// TempDir, if not empty, is the folder for the inputs and the working folders of the runs.
	TempDir string

	path    string
	command []string
	limit   time.Duration

	folders      *folders // nil, unless Isolate or UseFile has been called
	releaseGuard func()   // nil, unless Guard has been called
}

// New finds the program that a command names. Each run may take the given time.
func New(command []string, limit time.Duration) (*Program, error) {
	command = slices.Clone(command)
	command[0] = nativeName(runtime.GOOS, command[0])
	path, err := exec.LookPath(command[0])
	if errors.Is(err, exec.ErrDot) && runtime.GOOS == "windows" {
		err = nil // as the command prompt has it
	}
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return nil, cannotStart(command[0], err)
	}
	return &Program{path: path, command: command, limit: limit}, nil
}

// Limit returns the time that a run may take.
func (p *Program) Limit() time.Duration { return p.limit }

// Guard sees that the runs are killed even if this process is. The caller must call Close.
func (p *Program) Guard() { p.releaseGuard = holdGuard() }

// Close undoes Guard, Isolate and UseFile, once no run is going on.
func (p *Program) Close() {
	p.folders.remove()
	if p.releaseGuard != nil {
		p.releaseGuard()
		p.releaseGuard = nil
	}
}

// Run runs the program with input on its standard input. It returns an error only
// if the program cannot be started or ctx is done.
func (p *Program) Run(ctx context.Context, input []byte) (Run, error) {
	// The input is a file and not a pipe because it is on the judge, where some solutions map it into memory.
	stdin, err := os.CreateTemp(p.TempDir, "boardbench-*.in")
	if err == nil {
		defer func() { _, _ = stdin.Close(), os.Remove(stdin.Name()) }() // it holds nothing to keep
		_, err = stdin.WriteAt(input, 0)
	}
	if err != nil {
		return Run{}, fmt.Errorf("cannot prepare the program's input: %w", err)
	}

	dir, release, err := p.folders.take(input)
	if err != nil {
		return Run{}, err
	}
	defer release()
	return p.capture(ctx, dir, stdin)
}

// capture runs the program in dir, and keeps its output.
func (p *Program) capture(ctx context.Context, dir string, stdin *os.File) (Run, error) {
	untilFlood, stop := context.WithCancel(ctx)
	defer stop()
	stdout, stderr := &Capture{Head: OutputLimit, overflow: stop}, &Capture{Head: 4 << 10, Tail: 4 << 10}
	run, times, err := p.execute(untilFlood, &exec.Cmd{Dir: dir, Stdin: stdin, Stdout: stdout, Stderr: stderr})
	if stdout.dropped {
		run, err = Run{Ending: Flooded}, ctx.Err()
	}
	run.Stdout = stdout.kept
	run.Stderr = p.folders.inUsersTerms(stderr.Bytes(), dir)
	run.Wall = times.Wall
	return run, err
}

// Times is what one run took, from its start to its exit.
type Times struct {
	Wall, CPU time.Duration
	suspended bool // this process was, for part of the run, which Wall leaves out
}

// Time is Run for a race: the input is a file already, and nothing is kept. A
// nil stdout or stderr is discarded at no cost to the program.
func (p *Program) Time(ctx context.Context, stdin *os.File, stdout, stderr io.Writer) (Run, Times, error) {
	run, times, err := p.execute(ctx, &exec.Cmd{Stdin: stdin, Stdout: stdout, Stderr: stderr})
	if err != nil || !times.suspended || stdout != nil || stdin == nil {
		return run, times, err
	}
	// The program went on meanwhile, so nobody saw how long it took.
	if _, err := stdin.Seek(0, io.SeekStart); err != nil {
		return run, times, err
	}
	return p.execute(ctx, &exec.Cmd{Stdin: stdin, Stderr: stderr})
}

// execute runs the program with the files and the folder of cmd. When it returns,
// the program has exited or been killed, and so has all that it started.
func (p *Program) execute(ctx context.Context, cmd *exec.Cmd) (Run, Times, error) {
	if err := ctx.Err(); err != nil {
		return Run{}, Times{}, err
	}
	cmd.Path, cmd.Args, cmd.WaitDelay = p.path, p.command, drainGrace
	group, began, err := start(cmd)
	if err != nil {
		return Run{}, Times{}, cannotStart(p.command[0], err)
	}
	kill := func() { _ = cmd.Process.Kill() } // fails only if it has just exited
	defer context.AfterFunc(ctx, kill)()
	watch := startStopwatch(now, began, p.limit, kill)

	// cmd.Wait also waits for the pipes, which the program's children keep open until they are killed.
	state, err := cmd.Process.Wait()
	times, timedOut := watch.stop()
	group.kill()
	_ = cmd.Wait() // always an error, as the process has been waited for
	if err != nil {
		return Run{}, Times{}, err
	}

	var run Run
	switch {
	case timedOut:
		run.Ending = TimedOut
	case !state.Success():
		run.Ending, run.Cause = Crashed, state.String()
	}
	times.CPU = state.UserTime() + state.SystemTime()
	return run, times, ctx.Err()
}
