// Package program runs someone's program on an input, within limits of time and
// output, and leaves none of its processes behind. It is no sandbox.
package program

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"runtime"
	"sync"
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
	if err := ctx.Err(); err != nil {
		return Run{}, err
	}
	var files openFiles
	defer files.close()
	stdin, inputErr := files.holding(input)
	stdout, stdoutEnd, stdoutErr := files.pipe()
	stderr, stderrEnd, stderrErr := files.pipe()
	if err := errors.Join(inputErr, stdoutErr, stderrErr); err != nil {
		return Run{}, fmt.Errorf("cannot prepare the program's input and output: %w", err)
	}

	cmd := &exec.Cmd{Path: p.path, Args: p.command, Stdin: stdin, Stdout: stdoutEnd, Stderr: stderrEnd}
	family, err := start(cmd)
	if err != nil {
		return Run{}, cannotStart(p.command[0], err)
	}
	_, _ = stdoutEnd.Close(), stderrEnd.Close() // the program has its own

	var run Run
	var readers sync.WaitGroup
	flood := make(chan struct{})
	readers.Go(func() {
		// A read fails only when the pipe is closed after drainGrace; what came before stands.
		if run.Stdout, _ = io.ReadAll(io.LimitReader(stdout, OutputLimit+1)); len(run.Stdout) > OutputLimit {
			close(flood)
		}
	})
	readers.Go(func() { run.Stderr = readEnds(stderr) })

	timedOut, exitErr := p.wait(ctx, cmd, family, flood)
	giveUp := time.AfterFunc(drainGrace, func() { _, _ = stdout.Close(), stderr.Close() })
	readers.Wait()
	giveUp.Stop()

	switch {
	case len(run.Stdout) > OutputLimit:
		run.Ending = Flooded
	case timedOut:
		run.Ending = TimedOut
	case exitErr != nil:
		run.Ending, run.Cause = Crashed, exitErr.Error()
	}
	return run, ctx.Err()
}

// wait returns when the program has exited or been killed, and so has all that it started.
func (p *Program) wait(ctx context.Context, cmd *exec.Cmd, f family, flood <-chan struct{}) (timedOut bool, err error) {
	defer f.bury()
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	timer := time.NewTimer(p.limit)
	defer timer.Stop()
	select {
	case err := <-exited:
		return false, err
	case <-timer.C:
		timedOut = true
	case <-flood:
	case <-ctx.Done():
	}
	_ = cmd.Process.Kill() // fails only if it has just exited
	return timedOut, <-exited
}

// readEnds reads r to its end and keeps the first and the last few kilobytes.
func readEnds(r io.Reader) []byte {
	const keep = 4 << 10
	var head, tail []byte
	skipped := false
	for chunk := make([]byte, 4*keep); ; {
		n, err := r.Read(chunk)
		first := min(n, keep-len(head))
		head, tail = append(head, chunk[:first]...), append(tail, chunk[first:n]...)
		if len(tail) > keep {
			tail, skipped = append(tail[:0], tail[len(tail)-keep:]...), true
		}
		if err != nil {
			break
		}
	}
	if skipped {
		head = append(head, "\n...\n"...)
	}
	return append(head, tail...)
}
