// Package solve streams cases through an engine and writes the answers in order.
//
// Each worker reads a batch, parses it, plays it and formats its answers, so
// that all of that is shared among the cores. Only reading and writing take turns.
package solve

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/internal/casefile"
	"github.com/boardbench/boardbench/internal/game"
	"github.com/boardbench/boardbench/internal/turnstile"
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
	hire   sync.Once

	writing turnstile.Turnstile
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
	if err := context.Cause(f.ctx); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// A worker's memory, reused from batch to batch.
type worker[C, R any] struct {
	batch   casefile.Batch[C]
	results []R
	parts   []part
	claimed []byte
}

func (f *stream[C, R]) work() {
	var w worker[C, R]
	for f.ctx.Err() == nil {
		end := f.reader.Next(&w.batch)
		if end == nil {
			f.hire.Do(func() {
				for range f.options.Jobs - 1 {
					go f.work()
				}
			})
		}
		f.answerBatch(&w, end)
	}
}

// answerBatch plays and writes a batch. end is what follows its cases, or nil if more do.
func (f *stream[C, R]) answerBatch(w *worker[C, R], end error) {
	b := &w.batch
	if declined := f.admit(b); declined != nil {
		end = declined
	}
	if more := len(b.Cases) - len(w.results); more > 0 {
		w.results = append(w.results, make([]R, more)...)
	}

	if b.Continues {
		f.writing.Enter(b.Index)
		f.game.Resume(&f.last, &b.Cases[0])
	}
	f.split(w)
	f.start(w)
	if !b.Continues {
		f.writing.Enter(b.Index)
	}
	defer f.writing.Leave()

	if err := f.write(w); err != nil {
		end = err
	}
	if end != nil {
		f.stop(end)
	}
}

// admit adjusts the cases, and cuts the batch short at one that the engine declines.
func (f *stream[C, R]) admit(b *casefile.Batch[C]) error {
	if f.options.Adjust != nil {
		for i := range b.Cases {
			f.options.Adjust(&b.Cases[i])
		}
	}
	if f.options.Engine.Name == f.game.Auto().Name {
		return nil // it accepts everything, and asking costs a tenth of a short case
	}
	engine := f.borrow()
	defer f.giveBack(engine)
	for i := range b.Cases {
		if err := engine.Accept(&b.Cases[i]); err != nil {
			b.Cases, b.Continues, b.Unfinished = b.Cases[:i], b.Continues && i > 0, false
			cause := fmt.Errorf("engine %s declines this case: %w", f.options.Engine.Name, err)
			return &casefile.Error{File: f.name, Line: b.Lines[i], Cause: cause}
		}
	}
	return nil
}

func (s *Solver[C, R]) borrow() engines.Engine[C, R] {
	if engine := <-s.idle; engine != nil {
		return engine
	}
	return s.options.Engine.New()
}

func (s *Solver[C, R]) giveBack(engine engines.Engine[C, R]) { s.idle <- engine }

// write sends out the parts of a batch as they finish. The caller has the turn.
func (f *stream[C, R]) write(w *worker[C, R]) error {
	b, reported := &w.batch, 0
	for i := range w.parts {
		p := &w.parts[i]
		if err := <-p.done; err != nil || f.ctx.Err() != nil {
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
			w.claimed = f.game.AppendAnswer(&w.results[claim.Case], w.claimed[:0])
			answer = w.claimed
		}
		if warning := claim.Warning(f.name, answer); warning != "" {
			f.options.Warn(warning)
		}
	}
	if n := len(b.Cases); n > 0 {
		f.last, f.answer = w.results[n-1], f.game.AppendAnswer(&w.results[n-1], f.answer[:0])
	}
	return nil
}
