package growth

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"

	"github.com/boardbench/boardbench/internal/measure/blocks"
	"github.com/boardbench/boardbench/internal/measure/program"
)

// A value is an argument of a fuzz target: its type, and its bytes or else how Go prints it.
type value struct{ typ, text string }

func (v value) isText() bool { return v.typ == "string" || v.typ == "[]byte" }

// The kinds of profile that a request can ask for.
const noProfile, cpuProfile, allocationProfile = 0, 1, 2

// A request asks for some passes of the target over one input.
type request struct {
	pattern
	n       int
	limit   time.Duration // of each pass
	passes  int           // 0 is one
	profile int
}

// A reading is what the passes of a request cost together.
type reading struct {
	n, size       int
	time          time.Duration
	bytes, allocs int
	stack         int // the bytes by which the stack grew
	skipped       bool
	profile       []byte
	fault         *fault // if set, the costs mean nothing

	counts  []count
	total   int // of the counts
	hottest count
}

// A count is how often a block ran.
type count struct{ block, times int }

// A process runs one fuzz target, and starts again after an input has ended it. The other end of its protocol
// is driver/growth.go.txt. It serves one goroutine at a time.
type process struct {
	ctx    context.Context
	target *target
	binary string
	seeds  [][]value
	table  blocks.Table

	command *exec.Cmd // nil while none runs
	stdin   io.Writer
	stdout  *bufio.Reader
	stderr  *program.Capture
	release func()
	err     error // the first of reading stdout
}

// A refusal says why a target ended before it could be given an input.
type refusal struct {
	output  string
	skipped bool
}

func (r *refusal) Error() string { return r.output }

func (p *process) start() (err error) {
	p.command = exec.CommandContext(p.ctx, p.binary, "-test.run=^"+p.target.name+"$")
	p.stderr, p.err = &program.Capture{Tail: 256 << 10}, nil // a target may log every input
	p.command.Dir, p.command.Stderr, p.command.WaitDelay = p.target.pkg.Dir, p.stderr, time.Second
	// With one thread the collector's work falls in the run that caused it. The temporary files of a
	// process that is killed go when the scratch folder does.
	scratch := p.target.pkg.scratch
	p.command.Env = append(p.command.Environ(), "GOMAXPROCS=1", "GOTRACEBACK=single", "TMPDIR="+scratch, "TMP="+scratch)
	p.stdin, _ = p.command.StdinPipe() // Start fails too if there is no pipe to be had
	stdout, _ := p.command.StdoutPipe()
	if p.release, err = program.Start(p.command); err != nil {
		p.command = nil
		return err
	}
	p.stdout = bufio.NewReaderSize(stdout, 1<<16)
	defer p.killAfter(time.Minute + p.target.limit)()

	var before strings.Builder // what the tests print as they start
	for line := ""; !strings.HasSuffix(line, "\x00boardbench growth\n"); before.WriteString(line) {
		if line, err = p.stdout.ReadString('\n'); err != nil {
			if err = p.wait(); err == nil {
				return &refusal{"it skips itself", true}
			}
			before.Write(p.stderr.Bytes())
			return &refusal{fmt.Sprintf("it ended before its first input (%v):\n%s", err, &before), false}
		}
	}
	p.seeds, p.table = make([][]value, p.number()), blocks.Table{}
	arguments := p.number()
	for i := range p.seeds {
		for range arguments {
			p.seeds[i] = append(p.seeds[i], value{string(p.bytes()), string(p.bytes())})
		}
	}
	for range p.number() {
		if description := p.bytes(); p.err == nil {
			p.table.AddPackage(description)
		}
	}
	p.readCounts(new(reading)) // of the set-up
	return p.err
}

// killAfter is the last resort against a process that does not keep its own limits.
func (p *process) killAfter(wait time.Duration) (cancel func() bool) {
	running := p.command.Process
	return program.AfterLimit(wait, func() { _ = running.Kill() }) // it fails if the process has ended
}

// wait returns how a process that has closed its output ends.
func (p *process) wait() error {
	defer p.killAfter(5 * time.Second)()
	defer p.release()
	defer func() { p.command = nil }()
	return p.command.Wait()
}

// close ends the process, if one runs.
func (p *process) close() {
	if p.command != nil {
		_ = p.command.Process.Kill() // it fails if the process has ended
		_ = p.wait()
	}
}

func (p *process) number() int {
	if p.err != nil {
		return 0
	}
	number, err := binary.ReadUvarint(p.stdout)
	p.err = err
	return int(number)
}

func (p *process) bytes() []byte {
	data := make([]byte, p.number())
	if p.err == nil {
		_, p.err = io.ReadFull(p.stdout, data)
	}
	return data
}

func (p *process) readCounts(r *reading) {
	for pkg := p.number(); pkg > 0; pkg = p.number() {
		c := count{p.table.First(pkg-1, p.number()) + p.number(), p.number()}
		r.counts = append(r.counts, c)
		r.total += c.times
		if c.times > r.hottest.times {
			r.hottest = c
		}
	}
}

// run carries out a request. Whatever the input does to the target is a fault in the reading; an error means
// that the target cannot be run.
func (p *process) run(q request) (r reading, err error) {
	if p.command == nil {
		if err := p.start(); err != nil {
			return r, errors.Join(p.ctx.Err(), err)
		}
	}
	input, passes := q.input(q.n), max(1, q.passes)
	var head []byte
	for _, number := range []int{q.seed, q.argument, passes, int(q.limit), q.profile, len(input)} {
		head = binary.AppendUvarint(head, uint64(number))
	}
	defer p.killAfter(time.Minute + 20*q.limit)()
	_, _ = p.stdin.Write(append(head, input...)) // if the process has ended, the reading fails too

	r = reading{n: q.n, size: len(input), time: time.Duration(p.number())}
	r.bytes, r.allocs, r.stack, r.skipped = p.number(), p.number(), p.number(), p.number() > 0
	failure := p.bytes()
	r.profile = p.bytes()
	p.readCounts(&r)
	if p.err != nil {
		status := p.wait()
		r.fault = p.target.pkg.crash(string(p.stderr.Bytes()), status)
	} else if len(failure) > 0 {
		r.fault = p.target.pkg.failure(string(failure))
	}
	return r, p.ctx.Err()
}
