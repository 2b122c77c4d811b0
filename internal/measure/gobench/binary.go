package gobench

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"runtime"
	"strings"
	"time"
)

// A starter starts a command. Nil is the plain way.
type starter func(*exec.Cmd) error

// runBinary runs benchmarks as go test does, in their package's folder. It gives up on one that takes
// longer than the limit. It returns an error only for a failure outside any benchmark.
func (s *session) runBinary(ctx context.Context, p *testPackage, binary string, start starter, args ...string,
) (*transcript, error) {
	limited, giveUp := context.WithCancel(ctx)
	defer giveUp()
	watchdog := time.AfterFunc(s.options.Limit, giveUp)
	defer watchdog.Stop()

	procs := runtime.GOMAXPROCS(0)
	common := []string{"-test.run=^$", "-test.v=test2json", "-test.benchmem", fmt.Sprint("-test.cpu=", procs)}
	command := exec.CommandContext(limited, binary, append(common, args...)...)
	reader, writer := io.Pipe()
	command.Dir, command.Stdout, command.Stderr, command.WaitDelay = p.Dir, writer, writer, time.Second
	if start == nil {
		start = (*exec.Cmd).Start
	}
	if err := start(command); err != nil {
		return nil, err
	}
	ended := make(chan error, 1)
	go func() {
		ended <- command.Wait()
		_ = writer.Close() // it cannot fail
	}()
	run := readTranscript(reader, procs, func() { watchdog.Reset(s.options.Limit) })

	err := <-ended
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case limited.Err() != nil:
		return run, run.end(fmt.Sprintf("it hung: no result after %v (--limit allows more)", s.options.Limit))
	case !run.finished:
		run.crash = strings.TrimSpace(fmt.Sprintf("%v %s", command.ProcessState, run.complaint()))
		if len(run.started) == 0 {
			return run, run.end(run.crash)
		}
	case err != nil && len(run.outcomes) == 0:
		return nil, fmt.Errorf("%w: %s", err, run.complaint())
	}
	return run, nil
}
