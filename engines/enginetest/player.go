package enginetest

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"runtime/debug"
	"slices"
	"time"

	"github.com/boardbench/boardbench/engines"
)

// A player is an instance of the engine, with the buffers that the engine is handed. The buffers
// are reused as a streaming caller would reuse them, so new cases arrive at old addresses.
type player[C, R any] struct {
	trial  *trial[C, R]
	engine engines.Engine[C, R]
	cases  []C
	out    []R
	soiled int
}

func (t *trial[C, R]) newPlayer() (*player[C, R], error) {
	p := &player[C, R]{trial: t}
	return p, guard(t.patience, func() error {
		p.engine = t.spec.New()
		if p.engine == nil {
			return errors.New("the Spec's New returned nil")
		}
		return nil
	})
}

// offer returns the engine's reason to decline c, and an error if Accept broke down.
func (p *player[C, R]) offer(c *C) (refusal, err error) {
	answer := make(chan error, 1)
	err = guard(p.trial.patience, func() error {
		answer <- p.engine.Accept(c)
		return nil
	})
	if err != nil {
		return nil, p.trial.withCase(err, c)
	}
	return <-answer, nil
}

// play runs a batch and checks all that it left behind.
func (p *player[C, R]) play(batch []*sample[C, R]) error {
	if err := p.run(context.Background(), batch); err != nil {
		return p.blame(err, batch)
	}
	return p.verify(batch)
}

func (p *player[C, R]) run(ctx context.Context, batch []*sample[C, R]) error {
	p.cases, p.out = resize(p.cases, len(batch)), resize(p.out, len(batch))
	for i, s := range batch {
		p.trial.copyCase(&p.cases[i], &s.input)
		p.soiled++
		p.trial.soil(&p.out[i], p.soiled)
	}
	return guard(p.trial.patience, func() error { return p.engine.Run(ctx, p.cases, p.out) })
}

// resize keeps what earlier batches left beyond the list's length.
func resize[T any](list []T, length int) []T { return slices.Grow(list[:0], length)[:length] }

func (p *player[C, R]) verify(batch []*sample[C, R]) error {
	t := p.trial
	for i, s := range batch {
		if !t.sameCase(&p.cases[i], &s.input) {
			return t.withCase(fmt.Errorf("case %d of %d was changed by Run", i+1, len(batch)), &s.input)
		}
		if t.sameResult(&p.out[i], &s.want) {
			continue
		}
		hint := "it fails alone too"
		if t.passesAlone(s) {
			hint = "a new instance gets it right alone, so look at what other cases leave behind, and at what out held"
		}
		return fmt.Errorf("%wexpected:\n%sgot:\n%s",
			t.withCase(fmt.Errorf("wrong result for case %d of %d; %s", i+1, len(batch), hint), &s.input),
			clip(t.resultText(&s.want), 2<<10), clip(t.resultText(&p.out[i]), 2<<10))
	}
	return nil
}

// blame looks for the case behind an error from Run, which names none.
func (p *player[C, R]) blame(err error, batch []*sample[C, R]) error {
	err = fmt.Errorf("a batch of %d cases failed: %w", len(batch), err)
	if len(batch) == 1 {
		return p.trial.withCase(err, &batch[0].input)
	}
	for _, s := range batch {
		if !p.trial.passesAlone(s) {
			return p.trial.withCase(err, &s.input)
		}
	}
	return err
}

func (t *trial[C, R]) passesAlone(s *sample[C, R]) bool {
	cases, out := make([]C, 1), make([]R, 1)
	t.copyCase(&cases[0], &s.input)
	err := guard(t.patience, func() error { return t.spec.New().Run(context.Background(), cases, out) })
	return err == nil && t.sameResult(&out[0], &s.want)
}

// guard calls f, and turns a panic, a stray memory access or a hang into an error.
func guard(patience time.Duration, f func() error) error {
	done := make(chan error, 1)
	go func() {
		defer func() {
			cause := recover()
			if cause != nil {
				done <- fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
			}
		}()
		debug.SetPanicOnFault(true)
		done <- f()
	}()
	select {
	case err := <-done:
		return err
	case <-time.After(patience):
		return fmt.Errorf("no return within %v", patience)
	}
}

// sameInstance reports whether both engines point to the same memory. Values of
// size zero may share an address, but they have nothing to share.
func sameInstance[C, R any](a, b engines.Engine[C, R]) bool {
	kind := reflect.TypeOf(a)
	return kind.Kind() == reflect.Pointer && kind.Elem().Size() > 0 && a == b
}
