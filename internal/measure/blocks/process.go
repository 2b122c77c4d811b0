package blocks

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"time"
)

// A Process is a running program that calls [Serve]. It serves one goroutine at a time.
type Process[C any] struct {
	Blocks []Block

	ctx     context.Context
	stop    context.CancelCauseFunc
	command *exec.Cmd
	stderr  tail
	encoder *gob.Encoder
	decoder *gob.Decoder
	// ticksLeft is positive while a request has a limit. Ticks stand still while this
	// program is suspended, as a deadline would not.
	ticksLeft atomic.Int64
}

const tick = 100 * time.Millisecond

// An Overrun is the cause for which a process was killed at its limit.
type Overrun struct{}

func (Overrun) Error() string { return "it did not finish" }

// Start runs the program until ctx is done, and lets it write to its own folder. The caller must Close it.
func Start[C any](ctx context.Context, program string, arguments ...string) (*Process[C], error) {
	p := new(Process[C])
	p.ctx, p.stop = context.WithCancelCause(ctx)
	p.command = exec.CommandContext(p.ctx, program, arguments...)
	// Without a folder for its counter files, the program warns.
	p.command.Env = append(os.Environ(), "GOMAXPROCS=1", "GOCOVERDIR="+filepath.Dir(program))
	p.command.Stderr, p.command.WaitDelay = &p.stderr, tick
	stdin, err := p.command.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := p.command.StdoutPipe()
	if err == nil {
		err = p.command.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot start a counting process: %w", err)
	}
	p.encoder, p.decoder = gob.NewEncoder(stdin), gob.NewDecoder(stdout)
	go p.enforceLimits()
	if err := p.decoder.Decode(&p.Blocks); err != nil {
		return nil, p.failure(err)
	}
	return p, nil
}

func (p *Process[C]) enforceLimits() {
	for range time.Tick(tick) {
		if p.ticksLeft.Add(-1) == 0 {
			p.stop(Overrun{})
		}
		if p.ctx.Err() != nil {
			return
		}
	}
}

// Count has the engine play each batch, and returns a reply for each. After an error,
// which is [Overrun] if a positive limit has passed, the process is closed.
func (p *Process[C]) Count(engine string, batches []Batch[C], limit time.Duration) (replies []Reply, err error) {
	if limit > 0 {
		p.ticksLeft.Store(int64(limit/tick) + 2)
		defer p.ticksLeft.Store(0)
	}
	err = p.encoder.Encode(request[C]{engine, batches})
	if err == nil {
		err = p.decoder.Decode(&replies)
	}
	if err != nil {
		return nil, p.failure(err)
	}
	return replies, nil
}

func (p *Process[C]) failure(err error) error {
	cause := context.Cause(p.ctx)
	p.Close()
	if cause != nil {
		return cause
	}
	return fmt.Errorf("the counting process failed (%w): %s", err, bytes.TrimSpace(p.stderr))
}

// Close kills the process. It may be called more than once.
func (p *Process[C]) Close() {
	p.stop(nil)
	_ = p.command.Wait() // whatever went wrong has been reported by the request that it spoiled
}

// A tail keeps the end of what is written to it: an engine may print on every case.
type tail []byte

func (t *tail) Write(data []byte) (int, error) {
	const kept = 16 << 10
	*t = append(*t, data...)
	*t = (*t)[max(0, len(*t)-kept):]
	return len(data), nil
}
