package enginetest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"
)

// A longRun is a case, repeated, that is too much work to do between two looks at the context.
type longRun[C any] struct {
	about  string
	input  C
	copies int
	// repeats says that the game soon repeats a state, so an engine may finish it by a short cut.
	repeats bool
}

// A countdown is a context that is cancelled by being looked at a number of times,
// so that the test does not depend on the speed of the machine.
type countdown struct {
	context.Context
	cancel    context.CancelFunc
	looksLeft atomic.Int64
	watched   atomic.Bool
}

func newCountdown(looks int64) *countdown {
	c := new(countdown)
	c.Context, c.cancel = context.WithCancel(context.Background())
	c.looksLeft.Store(looks)
	return c
}

func (c *countdown) Err() error {
	if c.looksLeft.Add(-1) <= 0 {
		c.cancel()
	}
	return c.Context.Err()
}

// Done falls back on the clock, since looks at the channel cannot be counted.
func (c *countdown) Done() <-chan struct{} {
	if !c.watched.Swap(true) {
		time.AfterFunc(time.Millisecond, c.cancel)
	}
	return c.Context.Done()
}

func (t *trial[C, R]) cancellation() error {
	batch := t.mixed(5)
	expired, cancel := context.WithDeadline(context.Background(), time.Time{})
	defer cancel()
	err := t.player.run(expired, batch[:1])
	if !errors.Is(err, expired.Err()) {
		return unexpected("with a context that was already done", expired.Err(), err)
	}
	for _, looks := range []int64{2, 3, 5, 9} {
		if err := t.interrupt(batch, looks); err != nil {
			return err
		}
	}
	for _, long := range t.longRuns() {
		if err := t.interruptLong(long); err != nil {
			return err
		}
	}
	return nil
}

// interrupt cancels an ordinary batch, which a fast engine may finish first.
func (t *trial[C, R]) interrupt(batch []*sample[C, R], looks int64) error {
	ctx := newCountdown(looks)
	defer ctx.cancel()
	err := t.player.run(ctx, batch)
	switch {
	case err == nil:
		if err := t.player.verify(batch); err != nil {
			return fmt.Errorf("a cancelled run returned nil: %w", err)
		}
	case !errors.Is(err, context.Canceled):
		return unexpected("when cancelled during a run", context.Canceled, err)
	}
	return t.recovers()
}

func (t *trial[C, R]) interruptLong(long longRun[C]) error {
	refusal, err := t.player.offer(&long.input)
	if refusal != nil || err != nil {
		return err
	}
	ctx := newCountdown(4)
	defer ctx.cancel()
	cases, out := slices.Repeat([]C{long.input}, long.copies), make([]R, long.copies)
	err = guard(t.patience, func() error { return t.player.engine.Run(ctx, cases, out) })
	finishedFirst := err == nil && (long.repeats || ctx.watched.Load())
	if !finishedFirst && !errors.Is(err, context.Canceled) {
		return unexpected("when cancelled during "+long.about, context.Canceled, err)
	}
	return t.recovers()
}

func (t *trial[C, R]) recovers() error {
	if err := t.player.play(t.mixed(5)[:35]); err != nil {
		return fmt.Errorf("after a cancelled run: %w", err)
	}
	return nil
}

func unexpected(when string, want, got error) error {
	if got == nil {
		return fmt.Errorf("%s, expected the error %q, got nil: look at the context more often", when, want.Error())
	}
	return fmt.Errorf("%s, expected the error %q, got: %w", when, want.Error(), got)
}
