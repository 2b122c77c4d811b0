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

// A tripwire is a context that is cancelled by being looked at a number of times,
// so that the test does not depend on the speed of the machine.
type tripwire struct {
	context.Context
	cancel    context.CancelFunc
	looksLeft atomic.Int64
	watched   atomic.Bool
}

func newTripwire(looks int64) *tripwire {
	w := new(tripwire)
	w.Context, w.cancel = context.WithCancel(context.Background())
	w.looksLeft.Store(looks)
	return w
}

func (w *tripwire) Err() error {
	if w.looksLeft.Add(-1) <= 0 {
		w.cancel()
	}
	return w.Context.Err()
}

// Done falls back on the clock, since looks at the channel cannot be counted.
func (w *tripwire) Done() <-chan struct{} {
	if !w.watched.Swap(true) {
		time.AfterFunc(time.Millisecond, w.cancel)
	}
	return w.Context.Done()
}

func (t *trial[C, R]) cancellation() error {
	batch := t.mixed(5)
	expired, cancel := context.WithDeadline(context.Background(), time.Time{})
	defer cancel()
	if err := t.player.run(expired, batch[:1]); !errors.Is(err, expired.Err()) {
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
	wire := newTripwire(looks)
	defer wire.cancel()
	switch err := t.player.run(wire, batch); {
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
	if refusal, err := t.player.offer(&long.input); refusal != nil || err != nil {
		return err
	}
	wire := newTripwire(4)
	defer wire.cancel()
	cases, out := slices.Repeat([]C{long.input}, long.copies), make([]R, long.copies)
	err := guard(t.patience, func() error { return t.player.engine.Run(wire, cases, out) })
	finishedFirst := err == nil && (long.repeats || wire.watched.Load())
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
