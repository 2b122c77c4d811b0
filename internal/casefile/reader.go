package casefile

import (
	"errors"
	"fmt"
	"io"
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

	// Guess where a case starts and parse from there, while earlier blocks are
	// still being parsed. The guess is used only if they turn out to end there.
	start, used, lines := -1, 0, 0
	if !r.parsing.IsDue(b.Index) {
		start = r.syntax.findHeader(b.text)
	}
	if start >= 0 {
		used, lines = r.syntax.clean(b.text[start:], 0, b)
	}
	guess := cleanRun[C]{cases: b.Cases, starts: b.Lines, offset: max(start, 0), bytes: used, lines: lines}
	b.Cases, b.Lines, b.spareCases, b.spareLines = b.spareCases[:0], b.spareLines[:0], b.Cases, b.Lines

	r.parsing.Enter(b.Index)
	defer r.parsing.Leave()
	if r.ended {
		return io.EOF
	}
	err := r.parser.parseBlock(b, guess, errors.Is(readErr, io.EOF))
	r.ended = err != nil || readErr != nil
	switch {
	case err != nil:
		return &Error{File: r.name, Line: r.parser.faultLine, Cause: err}
	case readErr != nil && !errors.Is(readErr, io.EOF):
		return fmt.Errorf("cannot read %s: %w", r.name, withoutPath(readErr))
	}
	return readErr
}

func (r *Reader[C]) read(b *Batch[C]) error {
	b.Index = int(r.blocks.Add(1) - 1)
	r.reading.Enter(b.Index)
	defer r.reading.Leave()
	size := r.syntax.blockSize
	if b.Index == 0 || r.source.err != nil {
		size = min(size, firstBlockSize)
	}
	b.text = reserve(b.text[:0], size)
	n, err := r.source.fill(b.text[:size])
	b.text, b.Bytes = b.text[:n], n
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
}

// IsDue reports whether every lower ticket has entered and left.
func (t *Turnstile) IsDue(ticket int) bool { return t.next.Load() == int64(ticket) }

// Enter waits until the ticket is due.
func (t *Turnstile) Enter(ticket int) {
	for started := time.Now(); t.IsDue(ticket-1) && time.Since(started) < spinTime; {
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.changed.L == nil {
		t.changed.L = &t.mutex
	}
	for !t.IsDue(ticket) {
		t.changed.Wait()
	}
}

// Leave admits the next ticket.
func (t *Turnstile) Leave() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.next.Add(1)
	t.changed.Broadcast()
}
