package program

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"time"
)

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
	family, err := start(cmd)
	if err != nil {
		return Run{}, Times{}, cannotStart(p.command[0], err)
	}
	timedOut, exitErr := p.wait(ctx, cmd, family, nil)
	times := Times{Wall: time.Since(began)}
	if state := cmd.ProcessState; state != nil {
		times.CPU = state.UserTime() + state.SystemTime()
	}
	var run Run
	switch {
	case timedOut:
		run.Ending = TimedOut
	case exitErr != nil && !errors.Is(exitErr, exec.ErrWaitDelay):
		run.Ending, run.Cause = Crashed, exitErr.Error()
	}
	return run, times, ctx.Err()
}
