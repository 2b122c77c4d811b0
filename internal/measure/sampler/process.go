// Package sampler plays the ordinary benchmarks of a Go test binary in short slices of a warm process.
//
// The binary is built with a hook in package testing, so the benchmarks' code needs no change. The hook
// asks at each benchmark whether to skip it, run it once, or serve slices of it. Discover lists the
// benchmarks of a binary, and an Arena finds out how each must be played and plays it for package rounds.
package sampler

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/boardbench/boardbench/internal/measure/builds"
	"github.com/boardbench/boardbench/internal/measure/program"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/rounds"
)

// A Binary is a test binary that was built after Instrument, and how to run it.
type Binary struct {
	Program *builds.Program
	Dir     string   // the package's folder, in which go test runs it too
	Env     []string // added to this process's
	Args    []string // the user's own
	Pattern string   // as for go test -bench
	Only    []string // if not nil, the top-level benchmarks to discover, of those that match
	// Limit is how long a benchmark may give no sign before it counts as hung.
	Limit time.Duration
}

// An event is a line from the hook. Which fields it has depends on its name, Event.
type event struct {
	Event string

	// Of "enter" and "leave", which bracket a benchmark and its sub-benchmarks.
	Name                    string
	Parent, Failed, Skipped bool
	Output                  string

	slice
	state
}

// A slice is some iterations of a benchmark, as the hook saw them.
type slice struct {
	Ops                 int
	Wall, CPU           time.Duration // while the benchmark's timer ran
	WholeWall, WholeCPU time.Duration // with what the benchmark left untimed
	// Of a probe only: how long the process's threads stood in line for a core, and
	// the CPU time of all but the busiest thread.
	Queued, Aside time.Duration
	Allocs, Bytes int64
	Processed     int64 // the argument of b.SetBytes
	Stops         int   // how often the timer was stopped
	Looping       bool  // a b.Loop goes on from slice to slice
	RanParallel   bool
	Metrics       map[string]float64 // by unit
}

// A state is what the hook can tell of its process between slices.
type state struct {
	Collection time.Duration // the CPU time of a collection
	Headroom   float64       // the bytes that may be allocated from one collection to the next
	Created    int64         // goroutines so far
	Goroutines int           // besides those of package testing
}

// A process is a running test binary. It serves one goroutine.
type process struct {
	ctx     context.Context
	limit   time.Duration
	command *exec.Cmd
	orders  *os.File
	replies *json.Decoder
	output  output
	// isServing is set while a benchmark waits for orders.
	isServing bool
	// wait ends the process if it still runs, and returns how it ended.
	wait func() *os.ProcessState
}

// start runs the binary's layout at path. The caller must call wait.
func (b *Binary) start(ctx context.Context, path string) (*process, error) {
	theirOrders, orders, orderErr := os.Pipe()
	replies, theirReplies, replyErr := os.Pipe()
	defer closeAll(theirOrders, theirReplies)
	running, kill := context.WithCancel(ctx)
	args := append([]string{"-test.run=^$", "-test.bench=" + b.Pattern}, b.Args...)
	p := &process{ctx: ctx, limit: b.Limit, orders: orders, replies: json.NewDecoder(replies)}
	p.command = exec.CommandContext(running, path, args...)
	p.command.Dir = b.Dir
	p.command.Stdout, p.command.Stderr = &p.output, &p.output
	p.command.WaitDelay = 100 * time.Millisecond // a child of the benchmark may hold the output open
	first, second := passPipes(p.command, theirOrders, theirReplies)
	p.command.Env = slices.Concat(p.command.Environ(), b.Env, []string{fmt.Sprint("BOARDBENCH_PIPES=", first, " ", second)})

	var release func()
	err := cmp.Or(orderErr, replyErr)
	if err == nil {
		release, err = program.Start(p.command)
	}
	if err != nil {
		kill()
		closeAll(orders, replies)
		return nil, fmt.Errorf("cannot start a benchmark: %w", err)
	}
	p.wait = sync.OnceValue(func() *os.ProcessState {
		// A process that has closed its pipe is about to exit, and gets time to say how.
		stop := program.AfterLimit(time.Second, kill)
		closeAll(orders)
		_ = p.command.Wait() // ProcessState says the same
		stop()
		kill()
		release()
		closeAll(replies)
		return p.command.ProcessState
	})
	return p, nil
}

func closeAll(pipes ...*os.File) {
	for _, pipe := range pipes {
		_ = pipe.Close() // nothing is lost by a pipe that fails to close
	}
}

// errEnded says that the process has exited with status 0.
var errEnded = errors.New("the test binary ended")

// next waits for an event. If the process hangs or fails instead, the error is a *rounds.Failure.
func (p *process) next() (event, error) {
	var e event
	stop := program.AfterLimit(p.limit, func() { _ = p.command.Process.Kill() })
	err := p.replies.Decode(&e)
	hung := stop()
	if err == nil && !hung {
		return e, nil
	}
	ending := p.wait()
	switch {
	case p.ctx.Err() != nil:
		return e, p.ctx.Err()
	case hung:
		return e, failure(fmt.Sprintf("it hung: no result after %v (--limit allows more)", p.limit))
	case ending.Success():
		return e, errEnded
	}
	return e, failure(strings.TrimSpace(ending.String() + ": " + p.output.complaint()))
}

// tell gives an order. If the process has ended, next says why.
func (p *process) tell(order string) { _, _ = p.orders.WriteString(order + "\n") }

// ask gives an order to a benchmark that is being served, and returns the answer.
// If the benchmark fails, skips or exits instead, the error is a *rounds.Failure.
func (p *process) ask(order string) (event, error) {
	p.tell(order)
	e, err := p.next()
	p.isServing = err == nil && e.Event != "leave"
	switch {
	case errors.Is(err, errEnded):
		return e, failure("it ended the process")
	case err != nil:
		return e, err
	case e.Event == "enter":
		p.wait()
		return e, failure("it has sub-benchmarks that it did not have before")
	case e.declined() != nil:
		return e, &rounds.Failure{Declined: *e.declined()}
	}
	return e, nil
}

func (p *process) play(ops int) (slice, error) {
	e, err := p.ask(fmt.Sprint("play ", ops))
	return e.slice, err
}

func failure(reason string) *rounds.Failure {
	return &rounds.Failure{Declined: result.Declined{Reason: reason, Failed: true}}
}

// declined returns why the benchmark that is leaving cannot be timed, or nil if it can.
func (e *event) declined() *result.Declined {
	var said output
	_, _ = said.Write([]byte(e.Output))
	switch {
	case e.Failed:
		return &result.Declined{Reason: cmp.Or(said.complaint(), "it failed"), Failed: true}
	case e.Skipped:
		return &result.Declined{Reason: strings.TrimSuffix("skipped: "+said.complaint(), ": "), Skipped: true}
	}
	return nil
}

// An output keeps the few lines that matter of all that a process prints.
type output struct {
	line           []byte // unfinished
	cause, last    string
	higherIsBetter []string // the units that a line "Unit NAME better=higher" has declared
}

// Write never fails.
func (o *output) Write(data []byte) (int, error) {
	const longestLine = 300
	for line := range bytes.Lines(data) {
		o.line = append(o.line, line[:min(len(line), longestLine-len(o.line))]...)
		if bytes.HasSuffix(line, []byte("\n")) {
			o.endLine()
		}
	}
	return len(data), nil
}

func (o *output) endLine() {
	line := strings.ToValidUTF8(strings.TrimSpace(string(o.line)), "\uFFFD")
	o.line = o.line[:0]
	for _, mark := range []string{"panic: ", "fatal error: "} {
		if _, cause, found := strings.Cut(line, mark); found { // a benchmark may have left a line unfinished
			line = mark + cause
		}
	}
	words := strings.Fields(line)
	switch {
	case line == "" || line == "PASS" || line == "FAIL":
	case words[0] == "Unit" && len(words) > 2 && slices.Contains(words[2:], "better=higher"):
		if !slices.Contains(o.higherIsBetter, words[1]) {
			o.higherIsBetter = append(o.higherIsBetter, words[1])
		}
	case strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ") ||
		strings.HasPrefix(line, "flag provided but not defined") || strings.HasPrefix(line, "invalid value "):
		o.cause = cmp.Or(o.cause, strings.TrimSuffix(line, " [recovered, repanicked]"))
	default:
		o.last = line
	}
}

// complaint returns the line that best says what went wrong. The process must have ended.
func (o *output) complaint() string {
	o.endLine()
	return cmp.Or(o.cause, o.last)
}
