package worker

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/boardbench/boardbench/internal/measure/blocks"
	"github.com/boardbench/boardbench/internal/measure/program"
	"github.com/boardbench/boardbench/internal/ui"
)

// A Config says which worker to start.
type Config struct {
	Binary   string // a program that calls Main when it is run as "BINARY worker GAME"
	Game     string
	Cases    []byte // the text of the cases that jobs refer to
	HeapSeed uint64

	// Limit is the longest that one request may take, or 0 for no limit.
	Limit time.Duration
	// LimitAdvice, if not empty, ends the message of an Overrun.
	LimitAdvice string
	// Printed, if not nil, gets the first lines of whatever the engines have printed,
	// when a worker that has not failed is closed.
	Printed func(lines string)
}

// A Process is a running worker. It serves one goroutine at a time. After an error
// other than an engine's own error or panic, the process is closed.
type Process struct {
	Config // Limit may be changed between requests

	Harness string         // how the names of the worker's own functions start
	Outside []Description  // the engines of --package
	Blocks  []blocks.Block // empty unless the worker was built with coverage counters

	ctx     context.Context
	kill    context.CancelFunc
	command *exec.Cmd
	release func() // nil once the process has ended
	stderr  program.Capture
	encoder *json.Encoder
	stdout  *bufio.Reader
}

// An Overrun is the error for a request that took longer than its limit.
type Overrun struct {
	limit  time.Duration
	advice string
}

func (o Overrun) Error() string {
	message := fmt.Sprintf("it was still playing after %v: %s", o.limit.Round(time.Millisecond), o.advice)
	return strings.TrimSuffix(message, ": ")
}

// Start runs a worker on one thread until ctx is done. The caller must Close it.
func Start(ctx context.Context, config Config) (*Process, error) {
	p := &Process{Config: config, ctx: ctx}
	p.stderr = program.Capture{Head: 2 << 10, Tail: 32 << 10} // the tail is long enough for the trace of a crash
	if err := p.start(); err != nil {
		p.kill()
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("cannot start a measuring process: %w", err))
	}
	var hello workerHello
	err := p.exchange(clientHello{protocolVersion, config.Cases, config.HeapSeed}, &hello, 0)
	if err == nil && hello.Version != protocolVersion {
		err = fmt.Errorf("the worker speaks version %d, and this build %d: "+
			"use the same release of boardbench for both", hello.Version, protocolVersion)
	}
	if err != nil {
		p.end()
		return nil, err
	}
	p.Harness, p.Outside, p.Blocks = hello.Harness, hello.Outside, hello.Blocks
	return p, nil
}

func (p *Process) start() error {
	untilKilled, kill := context.WithCancel(p.ctx)
	p.kill = kill
	p.command = exec.CommandContext(untilKilled, p.Binary, "worker", p.Game)
	p.command.Env = append(os.Environ(),
		"GOMAXPROCS=1",
		// On a busy machine the signals for preemption and for profiling arrive
		// together, and runtime.asyncPreempt gets the engine's samples.
		"GODEBUG=asyncpreemptoff=1,"+os.Getenv("GODEBUG"),
		// A build with coverage counters warns if it has no folder for them. Other builds ignore it.
		"GOCOVERDIR="+filepath.Dir(p.Binary))
	p.command.Stderr = &p.stderr
	p.command.WaitDelay = time.Second // an engine's own child may hold the pipes
	stdin, err := p.command.StdinPipe()
	if err != nil {
		return err
	}
	stdout, err := p.command.StdoutPipe()
	if err != nil {
		return err
	}
	p.encoder = json.NewEncoder(stdin)
	p.stdout = bufio.NewReader(stdout)
	p.release, err = program.Start(p.command)
	return err
}

// exchange sends one message and reads the answer. The worker may take the extra time beyond its limit.
func (p *Process) exchange(message, answer any, extra time.Duration) error {
	hasOverrun := func() bool { return false }
	if p.Limit > 0 {
		hasOverrun = program.AfterLimit(p.Limit+extra, p.kill)
	}
	var line []byte
	if p.encoder.Encode(message) == nil {
		line, _ = p.stdout.ReadBytes('\n') // if the line is cut short, the worker has ended and says why below
	}
	overrun := hasOverrun()
	if !overrun && json.Unmarshal(line, answer) == nil {
		return nil
	}
	p.end()
	switch {
	case p.ctx.Err() != nil:
		return p.ctx.Err()
	case overrun:
		return Overrun{p.Limit, p.LimitAdvice}
	case bytes.HasSuffix(line, []byte("\n")):
		printed, _, _ := bytes.Cut(bytes.TrimSpace(line), []byte(`{"`))
		return fmt.Errorf("it printed %.60q to standard output, which carries the measurements: "+
			"print to standard error instead", printed)
	}
	return fmt.Errorf("the measuring process failed (%v):\n%s", p.command.ProcessState, lastWords(p.printed()))
}

// printed returns what has been kept of the standard error of a worker that has ended.
func (p *Process) printed() string {
	return strings.ReplaceAll(string(p.stderr.Bytes()), rateNotice, "")
}

// mostTraceLines is enough for the cause of a crash and for the ten calls that led to it.
const mostTraceLines = 24

// lastWords returns the part of a dead worker's standard error that says why it died:
// the start of the runtime's report, or else the last lines.
func lastWords(stderr string) string {
	report := regexp.MustCompile(`(?m)^(panic: |fatal error: |runtime: |SIG[A-Z]+: )`).FindStringIndex(stderr)
	if report != nil {
		return firstLines(stderr[report[0]:], mostTraceLines)
	}
	lines := slices.Collect(strings.Lines(stderr))
	lines = lines[max(0, len(lines)-mostTraceLines):]
	return firstLines(strings.Join(lines, ""), mostTraceLines)
}

// firstLines returns the start of an engine's text, indented and fit to print.
func firstLines(text string, most int) string {
	var lines []string
	for line := range strings.Lines(strings.TrimSpace(text)) {
		if len(lines) == most {
			lines = append(lines, "  ...")
			break
		}
		lines = append(lines, "  "+ui.Excerpt(strings.TrimRight(line, "\r\n"), 200))
	}
	return strings.Join(lines, "\n")
}

func (p *Process) ask(r request) (reply Reply, err error) {
	err = p.exchange(r, &reply, r.Length)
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

// Play times a job.
func (p *Process) Play(job Job) (Reply, error) { return p.ask(request{Operation: opPlay, Job: job}) }

// Answer has an engine play each of the given cases alone.
func (p *Process) Answer(engine string, cases []byte) ([]string, error) {
	reply, err := p.ask(request{Operation: opAnswer, Job: Job{Engine: engine}, Cases: cases})
	return reply.Answers, err
}

// Profile records a job, repeated for the given time and at least once. The worker
// writes in a new folder under scratch, and returns the profile in the reply.
func (p *Process) Profile(job Job, mode Mode, length time.Duration, scratch string) (Reply, error) {
	folder, err := os.MkdirTemp(scratch, "profile-")
	if err != nil {
		return Reply{}, err
	}
	return p.ask(request{Operation: opProfile, Job: job, Mode: mode, Length: length, Folder: folder})
}

// ErrCannotCount is the error of Count in a worker that reported no blocks.
var ErrCannotCount = errors.New("the engine was built with an older boardbench, and needs a newer one for that")

// Count has an engine play batches of the given cases, and returns a Count for each batch. A batch is
// a list of indexes into the cases. One request takes many batches, because waking the worker takes
// longer than a small case does.
func (p *Process) Count(engine string, cases []byte, batches [][]int) ([]Count, error) {
	if len(p.Blocks) == 0 {
		return nil, ErrCannotCount
	}
	reply, err := p.ask(request{Operation: opCount, Job: Job{Engine: engine}, Cases: cases, Batches: batches})
	if err == nil && reply.Declined != "" { // there is no such engine
		reply.Counts = slices.Repeat([]Count{{Declined: reply.Declined}}, len(batches))
	}
	return reply.Counts, err
}

// MeanBlocks returns how many blocks a warm engine runs for each of so many cases, played as one batch.
func (p *Process) MeanBlocks(engine string, cases []byte, count int) (float64, error) {
	batch := make([]int, count)
	for i := range batch {
		batch[i] = i
	}
	counts, err := p.Count(engine, cases, [][]int{batch, batch})
	if err != nil {
		return 0, err
	}
	warm := counts[1]
	if reason := cmp.Or(warm.Failure, warm.Declined); reason != "" {
		return 0, fmt.Errorf("engine %s: %s", engine, reason)
	}
	total := 0.0
	for _, runs := range warm.Blocks() {
		total += float64(runs)
	}
	return total / float64(count), nil
}

// Close ends the process. It may be called more than once.
func (p *Process) Close() {
	const mostLines = 3
	wasRunning := p.release != nil
	p.end()
	printed := firstLines(p.printed(), mostLines)
	if wasRunning && printed != "" && p.Printed != nil {
		p.Printed(printed)
	}
}

func (p *Process) end() {
	if p.release == nil {
		return
	}
	p.kill()
	_ = p.command.Wait() // whatever went wrong is reported by the request that it spoiled
	p.release()
	p.release = nil
}
