package enginetest

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"github.com/boardbench/boardbench/engines"
)

var errIncompleteSpec = errors.New("the Spec needs a Name and a New")

// A trial runs the checks of a suite on one engine.
type trial[C, R any] struct {
	*suite[C, R]
	spec     engines.Spec[C, R]
	patience time.Duration

	accepted []*sample[C, R]
	player   *player[C, R] // one instance serves throughout, so that stale state shows
}

func (t *trial[C, R]) acceptance() (err error) {
	t.player, err = t.newPlayer()
	if err != nil {
		return err
	}
	for i := range t.samples {
		s := &t.samples[i]
		var c C
		t.copyCase(&c, &s.input)
		refusal, err := t.player.offer(&c)
		switch {
		case err != nil:
			return err
		case !t.sameCase(&c, &s.input):
			return t.withCase(errors.New("the case was changed by Accept"), &s.input)
		case refusal == nil:
			t.accepted = append(t.accepted, s)
		case t.judgeLimits(&c) == nil:
			return t.withCase(fmt.Errorf("declined a case that the judge could set: %w", refusal), &c)
		}
	}
	return nil
}

// batches plays every case twice: beside its like, then shuffled among all kinds.
// The lengths lie on both sides of the usual numbers of SIMD lanes.
func (t *trial[C, R]) batches() error {
	err := t.playAll(t.accepted, 0, 1, 1, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 64, 128, 0, 256)
	if err != nil {
		return err
	}
	return t.playAll(t.shuffled(1), 300, 1, 63, 65, 1, 127, 129, 2, 257)
}

func (t *trial[C, R]) playAll(samples []*sample[C, R], lengths ...int) error {
	for i := 0; len(samples) > 0; i++ {
		length := min(lengths[i%len(lengths)], len(samples))
		if err := t.player.play(samples[:length]); err != nil {
			return err
		}
		samples = samples[length:]
	}
	return nil
}

func (t *trial[C, R]) shuffled(seed uint64) []*sample[C, R] {
	samples := slices.Clone(t.accepted)
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(samples), func(i, j int) {
		samples[i], samples[j] = samples[j], samples[i]
	})
	return samples
}

// mixed returns a short batch of all kinds. The judge's cases alone are enough to fill it.
func (t *trial[C, R]) mixed(seed uint64) []*sample[C, R] { return t.shuffled(seed)[:70] }

func (t *trial[C, R]) twoInstances() error {
	other, err := t.newPlayer()
	if err != nil {
		return err
	}
	if sameInstance(other.engine, t.player.engine) {
		return errors.New("the Spec's New returned one instance twice")
	}
	otherErr := make(chan error)
	go func() { otherErr <- other.play(t.mixed(2)) }()
	err = t.player.play(t.mixed(3))
	return errors.Join(err, <-otherErr)
}

func (t *trial[C, R]) allocation() error {
	if t.spec.Allocates || t.spec.Name == t.reference {
		return nil
	}
	// The end of the list holds the largest cases.
	batch := append(t.mixed(4), t.accepted[len(t.accepted)-4:]...)
	if err := t.player.play(batch); err != nil {
		return err
	}
	// The runtime and other goroutines allocate now and then, so the least count is the engine's.
	least := uint64(math.MaxUint64)
	for try := 0; try < 10 && least > 0; try++ {
		err := guard(t.patience, func() error {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			err := t.player.engine.Run(context.Background(), t.player.cases, t.player.out)
			runtime.ReadMemStats(&after)
			least = min(least, after.Mallocs-before.Mallocs)
			return err
		})
		if err != nil {
			return err
		}
	}
	if least > 0 {
		return fmt.Errorf("playing a batch of %d cases again made %d allocations, expected none; "+
			"if the engine is meant to allocate, set Allocates in its Spec", len(batch), least)
	}
	return t.player.verify(batch)
}

// withCase adds the text of c to an error.
func (s *suite[C, R]) withCase(err error, c *C) error {
	return fmt.Errorf("%w\ncase:\n%s", err, clip(string(s.caseText(c, nil)), 16<<10))
}

func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return fmt.Sprintf("%s\n... and %d bytes more\n", text[:limit], len(text)-limit)
}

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
