// Package solve streams cases through an engine and writes the answers in order.
//
// Each worker reads a batch, parses it, plays it and formats its answers, so
// that all of that is shared among the cores. Only reading and writing take turns.
package solve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"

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
	idle    chan engines.Engine[C, R] // one slot a job; nil until first needed
	perCase atomic.Int64              // nanoseconds that a case took lately, or 0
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
			buf.end = &casefile.Error{File: f.name, Line: b.Lines[i], Cause: cause}
			return
		}
	}
}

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
