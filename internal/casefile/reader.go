package casefile

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// firstBlockSize is small, so that one small case touches little memory.
const firstBlockSize = 32 << 10

// A Reader streams the cases of one file.
type Reader[C any] struct {
	syntax Syntax[C]
	name   string

	blocks  atomic.Int64
	reading Turnstile
	source  *source

	parsing Turnstile
	parser  *parser[C]
	ended   bool
}

// NewReader reads cases from r, which errors call name. A strict reader refuses
// what the judge could not set.
func NewReader[C any](syntax Syntax[C], name string, r io.Reader, strict bool) *Reader[C] {
	p := &parser[C]{lexer: lexer{line: 1}, dataLine: 1, syntax: syntax, strict: strict}
	p.grammar = syntax.newGrammar(strict)
	return &Reader[C]{syntax: syntax, name: name, source: &source{raw: r}, parser: p}
}

// Next fills b with the next cases, which may be none. With the last of them it
// returns io.EOF, or the fault that follows them.
//
// Several goroutines may call it at once, each with its own batch, and so share
// the parsing. Batch.Index gives the order, and has no gaps.
func (r *Reader[C]) Next(b *Batch[C]) error {
	b.reset()
	readErr := r.read(b)
	if b.Index > 0 && !r.parser.strict {
		r.parseAhead(b)
	}
	err := r.parseInTurn(b, readErr)
	b.takeRun()
	return err
}

// SerialTime returns how long the calls of Next have spent on work that only one can do at a time.
func (r *Reader[C]) SerialTime() time.Duration { return r.reading.Held() + r.parsing.Held() }

// A cleanRun is the clean cases of a stretch of a block, parsed without knowing what comes before.
type cleanRun[C any] struct {
	offset, bytes int   // of the stretch in the block
	lines         int   // in the stretch
	cases         []C   // after headroom spare places
	starts        []int // the line of each case, from 0

	// If the parser found that a case does start at offset, it used the run, and noted how far it had got.
	isUsed                           bool
	firstCase, firstClaim, firstLine int
}

// headroom is the place before a run's cases for the one that began in the block before.
const headroom = 1

// parseAhead guesses where a case starts and parses from there into b.run, while earlier blocks
// may still be being parsed.
func (r *Reader[C]) parseAhead(b *Batch[C]) {
	run := &b.run
	offset := r.syntax.findHeader(b.text)
	if offset < 0 {
		return
	}
	cases, lines := b.Cases, b.lines
	b.Cases = append(run.cases, make([]C, headroom)...)
	b.lines = run.starts
	run.offset = offset
	run.bytes, run.lines = r.syntax.clean(b.text[offset:], 0, b)
	run.cases, run.starts = b.Cases, b.lines
	b.Cases, b.lines = cases, lines
}

// takeRun puts the cases of a run that was used in their place among the others. The run has
// nearly all of them, so the others move to it.
func (b *Batch[C]) takeRun() {
	run := &b.run
	if !run.isUsed {
		return
	}
	before, after := b.Cases[:run.firstCase], b.Cases[run.firstCase:]
	unused := max(0, headroom-len(before))
	run.cases = append(slices.Replace(run.cases, unused, headroom, before...), after...)
	b.spare = b.Cases
	b.Cases = run.cases[unused:]
	for i := run.firstClaim; i < len(b.Claims); i++ {
		b.Claims[i].Case += len(run.starts)
	}
}

// parseInTurn waits until all earlier blocks are parsed, and parses what is left of this one.
func (r *Reader[C]) parseInTurn(b *Batch[C], readErr error) error {
	r.parsing.Enter(b.Index)
	defer r.parsing.Leave()
	if r.ended {
		return io.EOF
	}
	err := r.parser.parseBlock(b, errors.Is(readErr, io.EOF))
	r.ended = err != nil || readErr != nil
	switch {
	case err != nil:
		return &Error{File: r.name, Line: r.parser.faultLine, Cause: err}
	case readErr != nil && !errors.Is(readErr, io.EOF):
		return fmt.Errorf("cannot read %s: %w", r.name, withoutPath(readErr))
	}
	return readErr
}

// read gives b its index and its text. A regular file is read outside the turn, by all callers at once.
func (r *Reader[C]) read(b *Batch[C]) (err error) {
	b.Index = int(r.blocks.Add(1) - 1)
	size := r.syntax.blockSize
	if b.Index == 0 {
		size = min(size, firstBlockSize)
	}
	b.text = reserve(b.text[:0], size)[:size]

	r.reading.Enter(b.Index)
	offset, isClaimed := r.source.claim(size)
	if !isClaimed {
		b.Bytes, err = r.source.fill(b.text)
	}
	r.reading.Leave()
	if isClaimed {
		b.Bytes, err = r.source.readAt(b.text, offset)
	}
	b.text = b.text[:b.Bytes]
	return err
}

// spinTime is how long the goroutine that is next in line stays awake. Waking one
// that sleeps can take longer than the work that it waits for.
const spinTime = 200 * time.Microsecond

// A Turnstile lets goroutines through one at a time, in the order of their tickets,
// which count from 0. The zero value is ready to use.
type Turnstile struct {
	next    atomic.Int64 // changes only under the mutex
	mutex   sync.Mutex
	changed sync.Cond

	entered time.Time    // by the goroutine that has the turn
	held    atomic.Int64 // nanoseconds
}

// Held returns the time from entering to leaving, summed over the tickets that have left.
func (t *Turnstile) Held() time.Duration { return time.Duration(t.held.Load()) }

// isDue reports whether every lower ticket has entered and left.
func (t *Turnstile) isDue(ticket int) bool { return t.next.Load() == int64(ticket) }

// Enter waits until the ticket is due.
func (t *Turnstile) Enter(ticket int) {
	for started := time.Now(); t.isDue(ticket-1) && time.Since(started) < spinTime; {
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.changed.L == nil {
		t.changed.L = &t.mutex
	}
	for !t.isDue(ticket) {
		t.changed.Wait()
	}
	t.entered = time.Now()
}

// Leave admits the next ticket.
func (t *Turnstile) Leave() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.held.Add(int64(time.Since(t.entered)))
	t.next.Add(1)
	t.changed.Broadcast()
}
