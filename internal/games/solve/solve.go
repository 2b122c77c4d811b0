// Package solve streams cases through an engine and writes the answers in order.
//
// Each worker reads a batch, parses it, plays it and formats its answers, so
// that all of that is shared among the cores. Workers take turns only to write, to parse the
// lines where two batches meet, and to read from what is not a regular file.
package solve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/internal/casefile"
	"github.com/boardbench/boardbench/internal/games/game"
)

// Options say how to solve, and where the results go.
type Options[C, R any] struct {
	Engine engines.Spec[C, R]
	Jobs   int
	State  bool     // print the final state beneath each answer
	Strict bool     // refuse what the judge could not set
	Adjust func(*C) // if not nil, changes each case before it is played

	Answers  io.Writer
	Warn     func(string)
	Progress func(bytes int) // called as the input is answered
}

// A Solver answers the cases of one file after another.
type Solver[C, R any] struct {
	game    *game.Game[C, R]
	options Options[C, R]
	idle    chan engines.Engine[C, R] // a slot for each job, which holds nil until its engine is needed
	perCase atomic.Int64              // nanoseconds that a case took lately, or 0

	// serial is the time spent in turns, for which other workers may have to wait. BenchmarkSerialShare reports it.
	serial time.Duration
}

// New returns a solver for the game.
func New[C, R any](g *game.Game[C, R], options Options[C, R]) *Solver[C, R] {
	s := &Solver[C, R]{game: g, options: options, idle: make(chan engines.Engine[C, R], options.Jobs)}
	for range options.Jobs {
		s.idle <- nil
	}
	return s
}

// A stream is the work on one file.
type stream[C, R any] struct {
	*Solver[C, R]
	ctx    context.Context
	stop   context.CancelCauseFunc // with io.EOF once all is written
	name   string
	reader *casefile.Reader[C]

	writing casefile.Turnstile
	last    R      // where the last unfinished case stands
	answer  []byte // to the last case written
}

// Solve answers every case of r, which messages call name. The answers to the
// cases before a bad one are written before the error is returned.
func (s *Solver[C, R]) Solve(ctx context.Context, name string, r io.Reader) error {
	f := &stream[C, R]{Solver: s, name: name, reader: casefile.NewReader(s.game.Syntax, name, r, s.options.Strict)}
	f.ctx, f.stop = context.WithCancelCause(ctx)
	// Nothing waits for the workers: one may be stuck reading a terminal or a pipe.
	go f.work()
	<-f.ctx.Done()
	s.serial += f.reader.SerialTime() + f.writing.Held()
	err := context.Cause(f.ctx)
	if !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// A buffer is the memory for a batch, from its reading to its writing.
type buffer[C, R any] struct {
	batch   casefile.Batch[C]
	results []R
	parts   []part
	claimed []byte
	end     error // what follows the batch's cases, or nil if more do
}

// work answers batch after batch.
func (f *stream[C, R]) work() {
	var buf buffer[C, R]
	for f.ctx.Err() == nil && buf.end == nil {
		buf.end = f.reader.Next(&buf.batch)
		if buf.end == nil && buf.batch.Index == 0 { // a file of one batch needs no second worker
			for range f.options.Jobs - 1 {
				go f.work()
			}
		}
		f.adjustAndAccept(&buf)
		f.answerBatch(&buf)
	}
}

// answerBatch plays the batch, waits until all earlier batches are written, and writes its answers.
func (f *stream[C, R]) answerBatch(buf *buffer[C, R]) {
	b := &buf.batch
	buf.results = append(buf.results, make([]R, max(0, len(b.Cases)-len(buf.results)))...)
	f.split(buf)
	if b.Continues { // its start is known once the batch before is written
		f.writing.Enter(b.Index)
		f.game.Resume(&f.last, &b.Cases[0])
		f.start(buf)
	} else {
		f.start(buf)
		f.writing.Enter(b.Index)
	}
	defer f.writing.Leave()
	if err := cmp.Or(f.write(buf), buf.end); err != nil {
		f.stop(err)
	}
}

// adjustAndAccept adjusts the cases, and cuts the batch short at one that the engine declines.
func (f *stream[C, R]) adjustAndAccept(buf *buffer[C, R]) {
	b := &buf.batch
	if f.options.Adjust != nil {
		for i := range b.Cases {
			f.options.Adjust(&b.Cases[i])
		}
	}
	if f.options.Engine.Name == f.game.Auto().Name {
		return // it accepts everything, and asking costs a tenth of a short case
	}
	engine := f.takeEngine()
	defer f.releaseEngine(engine)
	for i := range b.Cases {
		if err := engine.Accept(&b.Cases[i]); err != nil {
			b.Cases, b.Continues, b.Unfinished = b.Cases[:i], b.Continues && i > 0, false
			cause := fmt.Errorf("engine %s declines this case: %w", f.options.Engine.Name, err)
			buf.end = &casefile.Error{File: f.name, Line: b.Line(i), Cause: cause}
			return
		}
	}
}

// takeEngine waits for one of the jobs' slots, and makes its engine on first use.
func (s *Solver[C, R]) takeEngine() engines.Engine[C, R] {
	engine := <-s.idle
	if engine != nil {
		return engine
	}
	return s.options.Engine.New()
}

func (s *Solver[C, R]) releaseEngine(engine engines.Engine[C, R]) { s.idle <- engine }

// write sends out the parts of a batch as they finish. The caller has the turn.
func (f *stream[C, R]) write(buf *buffer[C, R]) error {
	b, reported := &buf.batch, 0
	for i := range buf.parts {
		p := &buf.parts[i]
		err := <-p.done
		if err != nil || f.ctx.Err() != nil {
			return errors.Join(err, f.ctx.Err())
		}
		if len(p.text) > 0 {
			if _, err := f.options.Answers.Write(p.text); err != nil {
				return err
			}
		}
		share := b.Bytes * p.to / len(b.Cases)
		f.options.Progress(share - reported)
		reported = share
	}
	if err := f.ctx.Err(); err != nil {
		return err
	}
	f.options.Progress(b.Bytes - reported)

	for _, claim := range b.Claims {
		if claim.Case >= len(b.Cases) {
			break
		}
		answer := f.answer
		if claim.Case >= 0 {
			buf.claimed = f.game.AppendAnswer(&buf.results[claim.Case], buf.claimed[:0])
			answer = buf.claimed
		}
		warning := claim.Warning(f.name, answer)
		if warning != "" {
			f.options.Warn(warning)
		}
	}
	n := len(b.Cases)
	if n > 0 {
		f.last, f.answer = buf.results[n-1], f.game.AppendAnswer(&buf.results[n-1], f.answer[:0])
	}
	return nil
}

// A part is a run of a batch's cases that one engine plays in one call. Quick
// cases make one part. Slow ones are cut up, so that every core gets some and
// answers come out as they are found.
type part struct {
	from, to int
	text     []byte
	done     chan error
}

const (
	shortestPart = 4 * time.Millisecond // worth handing to another core
	longestPart  = 100 * time.Millisecond
	minLaneCases = 256 // cases that keep SIMD lanes busy, however slow they are
)

// split cuts the batch into parts. Cases that may take long never share a part with quick ones.
func (f *stream[C, R]) split(buf *buffer[C, R]) {
	cases := buf.batch.Cases
	buf.parts = buf.parts[:0]
	for from := 0; from < len(cases); {
		long, end := f.sameLengthRun(cases, from)
		size := f.partSize(end-from, long, buf.end != nil)
		for ; from < end; from = min(from+size, end) {
			buf.addPart(from, min(from+size, end))
		}
	}
}

// sameLengthRun reports whether cases[from] may take long, and returns the index of the first
// later case for which the answer differs.
func (f *stream[C, R]) sameLengthRun(cases []C, from int) (long bool, end int) {
	if f.game.MayTakeLong == nil {
		return false, len(cases)
	}
	long = f.game.MayTakeLong(&cases[from])
	for end = from + 1; end < len(cases) && f.game.MayTakeLong(&cases[end]) == long; {
		end++
	}
	return long, end
}

// partSize returns how many of a run of cases make one part. It aims at an equal share for each job,
// within the times shortestPart and longestPart. Where the time of a case cannot be foreseen,
// a part is just large enough to fill the SIMD lanes.
func (f *stream[C, R]) partSize(cases int, long, isLastBatch bool) int {
	shares := f.options.Jobs
	if isLastBatch && shares > 1 {
		shares *= 3 // so that the cores finish together
	}
	share := (cases + shares - 1) / shares
	perCase := time.Duration(f.perCase.Load())
	if long || perCase == 0 {
		return min((cases+f.options.Jobs-1)/f.options.Jobs, minLaneCases)
	}
	size := min(max(share, int(shortestPart/perCase)), max(minLaneCases, int(longestPart/perCase)))
	parts := max(1, (cases+size/2)/size)
	return (cases + parts - 1) / parts
}

// addPart appends a part, and reuses the text and the channel of an earlier batch's.
func (buf *buffer[C, R]) addPart(from, to int) {
	if len(buf.parts) == cap(buf.parts) {
		buf.parts = append(buf.parts, part{})[:len(buf.parts)]
	}
	buf.parts = buf.parts[:len(buf.parts)+1]
	p := &buf.parts[len(buf.parts)-1]
	if p.done == nil {
		p.done = make(chan error, 1)
	}
	p.from, p.to = from, to
}

// start plays the parts, in order, on engines as they fall idle.
func (f *stream[C, R]) start(buf *buffer[C, R]) {
	if len(buf.parts) <= 1 {
		for i := range buf.parts {
			f.play(buf, &buf.parts[i], f.takeEngine())
		}
		return
	}
	parts := buf.parts
	go func() {
		for i := range parts {
			go f.play(buf, &parts[i], f.takeEngine())
		}
	}()
}

func (f *stream[C, R]) play(buf *buffer[C, R], p *part, engine engines.Engine[C, R]) {
	results := buf.results[p.from:p.to]
	started := time.Now()
	err := engine.Run(f.ctx, buf.batch.Cases[p.from:p.to], results)
	f.perCase.Store(int64(time.Since(started))/int64(len(results)) + 1)
	f.releaseEngine(engine)
	if err == nil {
		if buf.batch.Unfinished && p.to == len(buf.batch.Cases) {
			results = results[:len(results)-1]
		}
		p.text = f.format(p.text[:0], results)
	}
	p.done <- err
}

func (f *stream[C, R]) format(text []byte, results []R) []byte {
	if !f.options.State {
		return f.game.AppendAnswers(results, text)
	}
	for i := range results {
		text = f.game.AppendState(&results[i], f.game.AppendAnswer(&results[i], text))
	}
	return text
}
