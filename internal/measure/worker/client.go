package worker

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/boardbench/boardbench/internal/measure/result"
)

// A Process is a running worker.
type Process struct {
	Harness string // how the names of the worker's own functions start
	Outside []Description

	ctx     context.Context
	command *exec.Cmd
	stdin   io.Closer
	stderr  bytes.Buffer
	encoder *json.Encoder
	stdout  *bufio.Reader
}

// Start runs "program worker GAME", which must call Serve, on one thread, and
// hands it the cases. The caller must Close it.
func Start(ctx context.Context, program, game string, cases []byte, layout uint64) (*Process, error) {
	p := &Process{ctx: ctx, command: exec.CommandContext(ctx, program, "worker", game)}
	// On a busy machine the signals for preemption and for profiling arrive
	// together, and runtime.asyncPreempt gets the engine's samples.
	p.command.Env = append(os.Environ(), "GOMAXPROCS=1", "GODEBUG=asyncpreemptoff=1,"+os.Getenv("GODEBUG"))
	p.command.Stderr = &p.stderr
	stdin, err := p.command.StdinPipe()
	if err != nil {
		return nil, err
	}
	// The end of its input lets a worker remove its files; after that it is killed.
	p.command.Cancel, p.command.WaitDelay = stdin.Close, time.Second
	stdout, err := p.command.StdoutPipe()
	if err == nil {
		err = p.command.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot start a measuring process: %w", err)
	}
	p.stdin, p.encoder, p.stdout = stdin, json.NewEncoder(stdin), bufio.NewReader(stdout)
	answer, err := exchange[hello](p, hello{Version: protocolVersion, Cases: cases, Layout: layout})
	if err != nil {
		return nil, err
	}
	if answer.Version != protocolVersion {
		p.Close()
		return nil, fmt.Errorf("the worker speaks version %d, and this build %d", answer.Version, protocolVersion)
	}
	p.Harness, p.Outside = cmp.Or(answer.Harness, result.FirstHarness), answer.Outside
	return p, nil
}

// exchange sends a question and reads the answer, which is one line of JSON.
func exchange[Answer, Question any](p *Process, question Question) (answer Answer, err error) {
	var line []byte
	if p.encoder.Encode(question) == nil {
		line, _ = p.stdout.ReadBytes('\n') // if the line is cut short, the worker has ended and says why below
	}
	if json.Unmarshal(line, &answer) == nil {
		return answer, nil
	}
	stray := bytes.HasSuffix(line, []byte("\n"))
	if stray {
		_ = p.command.Process.Kill() // it may be blocked in printing more
	}
	p.Close()
	switch {
	case p.ctx.Err() != nil:
		return answer, p.ctx.Err()
	case stray:
		printed, _, _ := bytes.Cut(bytes.TrimSpace(line), []byte(`{"`))
		return answer, fmt.Errorf("it printed %.60q to standard output, which carries the measurements: "+
			"print to standard error instead", printed)
	}
	complaint := bytes.TrimSpace(p.stderr.Bytes())
	return answer, fmt.Errorf("the measuring process failed (%v): %s", p.command.ProcessState, complaint)
}

func (p *Process) ask(r request) (Reply, error) {
	reply, err := exchange[Reply](p, r)
	if reply.Failure != "" {
		err = errors.New(reply.Failure)
	}
	if err != nil {
		err = fmt.Errorf("engine %s: %w", r.Job.Engine, err)
	}
	return reply, cmp.Or(p.ctx.Err(), err)
}

// Check has an engine play every case, unless it declines one.
func (p *Process) Check(engine string) (Reply, error) {
	return p.ask(request{Operation: opCheck, Job: Job{Engine: engine}})
}

// Answer has an engine play each of the given cases alone.
func (p *Process) Answer(engine string, cases []byte) ([]string, error) {
	reply, err := p.ask(request{Operation: opAnswer, Job: Job{Engine: engine}, Cases: cases})
	return reply.Answers, err
}

// Play times a job.
func (p *Process) Play(job Job) (Reply, error) { return p.ask(request{Operation: opPlay, Job: job}) }

// Profile records a job, repeated for the given time and at least once.
func (p *Process) Profile(job Job, mode Mode, length time.Duration) (Reply, error) {
	return p.ask(request{Operation: opProfile, Job: job, Mode: mode, Length: length})
}

// Close ends the process. It may be called more than once.
func (p *Process) Close() {
	// Whatever went wrong has been reported by the request that it spoiled.
	_ = p.stdin.Close()
	_ = p.command.Wait()
}
