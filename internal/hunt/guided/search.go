// Package guided searches for the inputs on which code does the most work. It knows no game.
//
// Time is too noisy to climb on, so the search climbs on counts, as PerfFuzz does
// (Lemieux and others, 2018): it keeps every input that holds the highest count of some
// block, and so follows a rare path long before that path shows in the total. It ends
// with a few finalists, each as a pool of distinct cases, which the caller times.
package guided

import (
	"cmp"
	"context"
	"math"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/boardbench/boardbench/internal/rules"
)

// A Space makes the cases of a search. Its functions leave their arguments as they
// are, and may be called from several goroutines at once.
type Space[C any] struct {
	Fresh  func(*rules.Random) C
	Mutate func(*rules.Random, *C) C
	// Vary returns another case that most likely causes the same work.
	Vary func(*rules.Random, *C) C
	// Shorten returns a shorter case, for a batch.
	Shorten func(*rules.Random, *C) C
	// Append appends the text of a case, by which equal cases are told.
	Append func(*C, []byte) []byte
}

// A Profile is the work that a batch causes.
type Profile struct {
	Counts []float32 // for each block, in units that are comparable between batches; 0 past its end
	Total  float64   // their sum
	// Rough estimates the score that timing would give. It only ranks the finalists.
	Rough float64
	// Least and Most are how long the quickest and the slowest engine took for the batch.
	Least, Most time.Duration
}

// A Counter profiles batches for one goroutine. The profile of a batch that does not count is nil.
type Counter[C any] func(context.Context, []Batch[C]) ([]*Profile, error)

// One profiles one batch.
func (c Counter[C]) One(ctx context.Context, b Batch[C]) (*Profile, error) {
	profiles, err := c(ctx, []Batch[C]{b})
	if err != nil {
		return nil, err
	}
	return profiles[0], nil
}

// atOnce returns how many batches like p's to give a counter in one call, which has a cost of its own.
func (p *Profile) atOnce() int {
	const most, length = 32, 2 * time.Millisecond
	return int(max(1, min(most, length/max(1, p.Most))))
}

// An Input is a batch and its profile. Neither changes once the search holds it.
type Input[C any] struct {
	Batch[C]
	*Profile
}

// A Search looks among single cases and among batches. Set its exported fields, and then call Run.
type Search[C any] struct {
	Space    Space[C]
	Counters []Counter[C] // one for each goroutine
	Seed     uint64

	Ordinary    *Profile // of ordinary cases
	BatchSize   int      // also the size of a pool
	BatchesOnly bool
	Examples    []C // a case of each known kind: they start the search, fill batches, and may be finalists

	singles, batches corpus[C]
	evals            atomic.Int64
	isBatched        bool // the work for a case depends on how many are played with it
	isOver           func(evals int64) bool
}

const (
	walkPatience = 128 // mutants without a gain
	walkTime     = 50 * time.Millisecond
	// A batch can cost as much as hundreds of cases, so batches get one part in this many of the time.
	batchShare = 6
)

// Evals returns the number of batches and single cases counted so far.
func (s *Search[C]) Evals() int64 { return s.evals.Load() }

// Leader returns the input with the highest total so far, or nil. It may be called during Run.
func (s *Search[C]) Leader() *Input[C] {
	from := &s.singles
	if s.BatchesOnly {
		from = &s.batches
	}
	from.mutex.Lock()
	defer from.mutex.Unlock()
	return from.total.holder
}

// Add counts the given number of inputs to start from, as far as input supplies them.
func (s *Search[C]) Add(ctx context.Context, count int, input func(i int) (_ Batch[C], ok bool)) error {
	defer s.evals.Store(0) // the budget is for new inputs
	return s.each(ctx, count, func(ctx context.Context, w *walker[C], i int) (err error) {
		b, ok := input(i)
		if ok {
			_, err = w.try(ctx, b)
		}
		return err
	})
}

// Run searches on from the examples and what was added, until isOver says so.
func (s *Search[C]) Run(ctx context.Context, isOver func(evals int64) bool) error {
	example := func(i int) (Batch[C], bool) { return BatchOf(s.Examples[i]), i == 0 || !isOver(0) }
	if err := s.Add(ctx, len(s.Examples), example); err != nil {
		return err
	}
	s.isOver = isOver
	return s.each(ctx, len(s.Counters), func(ctx context.Context, w *walker[C], _ int) error { return w.run(ctx) })
}

// each shares tasks 0 to count-1 among the counters.
func (s *Search[C]) each(ctx context.Context, count int, do func(context.Context, *walker[C], int) error) error {
	var next atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for _, counter := range s.Counters {
		group.Go(func() error {
			for task := int(next.Add(1)) - 1; task < count; task = int(next.Add(1)) - 1 {
				random := rules.NewRandom(s.Seed, uint64(s.Evals()), uint64(task))
				w := &walker[C]{Search: s, counter: counter, random: &random}
				if err := cmp.Or(ctx.Err(), do(ctx, w, task)); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// A walker is one goroutine's part in a search.
type walker[C any] struct {
	*Search[C]
	counter Counter[C]
	random  *rules.Random
}

func (w *walker[C]) stops(ctx context.Context) bool { return ctx.Err() != nil || w.isOver(w.Evals()) }

func (w *walker[C]) run(ctx context.Context) (err error) {
	var onBatches time.Duration
	for started := time.Now(); err == nil && !w.stops(ctx); {
		began := time.Now()
		if w.BatchesOnly || onBatches*batchShare < began.Sub(started) {
			err = w.walk(ctx, &w.batches, w.nextBatch)
			onBatches += time.Since(began)
		} else {
			err = w.walk(ctx, &w.singles, w.nextSingle)
		}
	}
	return err
}

// walk takes a record's holder, or now and then a fresh input, through mutations that raise one count.
func (w *walker[C]) walk(ctx context.Context, from *corpus[C], next func(parent *Input[C]) Batch[C]) error {
	block, here := from.pick(w.random, w.Ordinary)
	if w.random.OneIn(8) {
		here = nil
	}
	// A step may lose a little, to get off a local peak.
	kept := 1 - float64(w.random.Below(4))/100
	for started, fruitless := time.Now(), 0; fruitless < walkPatience && time.Since(started) < walkTime; {
		mutants := []Batch[C]{next(here)}
		for here != nil && here.IsSingle() && len(mutants) < here.atOnce() {
			mutants = append(mutants, next(here))
		}
		children, err := w.tryAffordable(ctx, mutants)
		if err != nil || w.stops(ctx) {
			return err
		}
		fruitless += len(mutants)
		parent, floor := here, math.SmallestNonzeroFloat64
		if parent != nil {
			floor = max(floor, kept*parent.count(block))
		}
		for _, child := range children {
			if child.count(block) >= floor {
				here, floor = child, child.count(block)
			}
		}
		if parent != nil && here.count(block) > parent.count(block)/kept {
			fruitless = 0
		}
	}
	return nil
}

// tryAffordable leaves out a batch with a case that is slow by itself, which would show
// nothing new, at great cost. The mutants are single cases, or one batch.
func (w *walker[C]) tryAffordable(ctx context.Context, mutants []Batch[C]) ([]*Input[C], error) {
	const fewMembers = 8
	b, longest := mutants[0], max(200*time.Millisecond, 3*w.Ordinary.Most)
	if b.IsSingle() || len(b.Members) > fewMembers {
		return w.try(ctx, mutants...)
	}
	for _, member := range b.Members {
		p, err := w.counter.One(ctx, BatchOf(member))
		if err != nil || p != nil && p.Most*time.Duration(len(b.Order)) > longest {
			w.evals.Add(1)
			return nil, err
		}
	}
	return w.try(ctx, b)
}

// try offers each batch that counts to its corpus, and returns those.
func (w *walker[C]) try(ctx context.Context, batches ...Batch[C]) (inputs []*Input[C], _ error) {
	w.evals.Add(int64(len(batches)))
	profiles, err := w.counter(ctx, batches)
	for i, profile := range profiles {
		if profile == nil {
			continue
		}
		input, into := &Input[C]{batches[i], profile}, &w.batches
		if input.IsSingle() {
			into = &w.singles
		}
		into.offer(input)
		inputs = append(inputs, input)
	}
	return inputs, err
}

func (w *walker[C]) nextSingle(parent *Input[C]) Batch[C] {
	if parent == nil {
		return BatchOf(w.Space.Fresh(w.random))
	}
	return BatchOf(w.Space.Mutate(w.random, &parent.Members[0]))
}

func (w *walker[C]) nextBatch(parent *Input[C]) Batch[C] {
	if parent == nil {
		return copiesOf(w.newMember(), w.BatchSize).sprinkled(w.random, w.newMember())
	}
	member := w.random.Below(len(parent.Members))
	switch w.random.Below(5) {
	case 0:
		return parent.sprinkled(w.random, w.newMember())
	case 1:
		return parent.sprinkled(w.random, parent.Members[member])
	case 2:
		return parent.with(member, w.newMember())
	}
	return parent.with(member, w.Space.Mutate(w.random, &parent.Members[member]))
}

func (w *walker[C]) newMember() C {
	c := w.Space.Fresh(w.random)
	_, holder := w.singles.pick(w.random, w.Ordinary)
	switch source := w.random.Below(4); {
	case source < 2 && len(w.Examples) > 0:
		c = w.Examples[w.random.Below(len(w.Examples))]
	case source == 2 && holder != nil:
		c = holder.Members[0]
	}
	if w.random.OneIn(2) {
		return w.Space.Shorten(w.random, &c)
	}
	return c
}
