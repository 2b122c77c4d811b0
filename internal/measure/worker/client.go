package worker

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"
)

// A Process is a running worker.
type Process struct {
	ctx     context.Context
	command *exec.Cmd
	stdin   io.Closer
	stderr  bytes.Buffer
	encoder *json.Encoder
	decoder *json.Decoder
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
	p.stdin, p.encoder, p.decoder = stdin, json.NewEncoder(stdin), json.NewDecoder(stdout)
	answer, err := exchange[hello](p, hello{Version: protocolVersion, Cases: cases, Layout: layout})
	if err != nil {
		return nil, err
	}
	if answer.Version != protocolVersion {
		p.Close()
		return nil, fmt.Errorf("the measuring process speaks version %d, and this build version %d", answer.Version, protocolVersion)
	}
	return p, nil
}

func exchange[Answer, Question any](p *Process, question Question) (answer Answer, err error) {
	if err = p.encoder.Encode(question); err == nil {
		err = p.decoder.Decode(&answer)
	}
	if err == nil {
		return answer, nil
	}
	p.Close()
	if p.ctx.Err() != nil {
		return answer, p.ctx.Err()
	}
	return answer, fmt.Errorf("the measuring process failed (%v): %s", p.command.ProcessState, strings.TrimSpace(p.stderr.String()))
}

func (p *Process) ask(r request) (Reply, error) {
	reply, err := exchange[Reply](p, r)
	switch {
	case p.ctx.Err() != nil:
		return reply, p.ctx.Err()
	case err == nil && reply.Failure != "":
		err = errors.New(reply.Failure)
	}
	if err != nil {
		err = fmt.Errorf("engine %s: %w", r.Job.Engine, err)
	}
	return reply, err
}

// Check has an engine play every case, unless it declines one.
func (p *Process) Check(engine string) (Reply, error) {
	return p.ask(request{Operation: opCheck, Job: Job{Engine: engine}})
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
