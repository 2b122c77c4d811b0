package guided

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"
)

const (
	unlike     = 0.2 // the distance from which two profiles count as wholly different
	manyCopies = 64  // enough that an engine which plays batches plays these as one
)

// A Finalist is an input that is worth timing.
type Finalist[C any] struct {
	Batch[C]
	Pool []C // cases that cause the same work, to be timed as one batch
}

// Finalists returns up to count inputs of the finished search that look slow, each in its own way.
func (s *Search[C]) Finalists(ctx context.Context, count int) ([]Finalist[C], error) {
	if err := s.learnWhetherBatched(ctx); err != nil {
		return nil, err
	}
	candidates, err := s.candidates(ctx)
	if err != nil {
		return nil, err
	}
	chosen := choose(candidates, count)
	finalists := make([]Finalist[C], len(chosen))
	err = s.each(ctx, len(chosen), func(ctx context.Context, w *walker[C], i int) (err error) {
		finalists[i].Batch = chosen[i].Batch
		finalists[i].Pool, err = w.pool(ctx, chosen[i].Batch)
		return err
	})
	return slices.DeleteFunc(finalists, func(f Finalist[C]) bool { return len(f.Pool) == 0 }), err
}

// learnWhetherBatched sees whether an example causes other work among copies of itself than alone.
func (s *Search[C]) learnWhetherBatched(ctx context.Context) error {
	for _, example := range s.Examples[:min(len(s.Examples), 3)] {
		both, err := s.Counters[0](ctx, []Batch[C]{BatchOf(example), copiesOf(example, min(manyCopies, s.BatchSize))})
		if err != nil {
			return err
		}
		s.isBatched = s.isBatched || both[0] != nil && both[1] != nil && distance(both[0], both[1]) > unlike
	}
	return nil
}

// candidates returns the holders of records and the examples. A batch is harder to understand
// than one case, and costs more to time, so it must look clearly slower than any.
func (s *Search[C]) candidates(ctx context.Context) ([]Input[C], error) {
	const mostBatches, margin = 8, 1.2
	var singles, batches []Input[C]
	if !s.BatchesOnly {
		for _, holder := range s.singles.holders() {
			singles = append(singles, *holder)
		}
		for _, example := range s.Examples {
			singles = append(singles, Input[C]{Batch: BatchOf(example)})
		}
	}
	singles, err := s.reprofile(ctx, singles)
	if err != nil {
		return nil, err
	}
	toBeat := 0.0
	for _, c := range singles {
		toBeat = max(toBeat, margin*c.Rough)
	}
	for _, holder := range s.batches.holders() {
		batches = append(batches, *holder)
	}
	fallsShort := func(c Input[C]) bool { return c.Rough < toBeat }
	batches = slices.DeleteFunc(batches, fallsShort)
	slices.SortStableFunc(batches, func(a, b Input[C]) int { return cmp.Compare(b.Rough, a.Rough) })
	batches, err = s.reprofile(ctx, batches[:min(len(batches), mostBatches)])
	return append(singles, slices.DeleteFunc(batches, fallsShort)...), err
}

// reprofile gives each input the profile that it has as it will be timed: a single case among others like it.
func (s *Search[C]) reprofile(ctx context.Context, inputs []Input[C]) ([]Input[C], error) {
	err := s.each(ctx, len(inputs), func(ctx context.Context, w *walker[C], i int) (err error) {
		batch := inputs[i].Batch
		if batch.IsSingle() {
			batch, err = w.copiesLasting(ctx, batch.Members[0], 2*time.Millisecond)
		}
		if err == nil {
			inputs[i].Profile, err = w.steadyProfile(ctx, batch)
		}
		return err
	})
	return slices.DeleteFunc(inputs, func(c Input[C]) bool { return c.Profile == nil }), err
}

// copiesLasting returns a batch of copies of c that is full, or takes about the given time.
func (w *walker[C]) copiesLasting(ctx context.Context, c C, enough time.Duration) (Batch[C], error) {
	for copies := 1; ; {
		batch := copiesOf(c, copies)
		p, err := w.counter.One(ctx, batch)
		// A few copies can be slow merely for being few, and would be held against a full batch of ordinary cases.
		if w.isBatched && p != nil && copies < min(manyCopies, w.BatchSize) && p.Most < enough {
			copies = min(manyCopies, w.BatchSize)
			continue
		}
		// The quicker of two engines may need a full batch for its lanes, so it decides, within reason.
		if p == nil || copies == w.BatchSize || p.Least > enough/2 || p.Most > 8*enough {
			return batch, err
		}
		growth := min(16, enough/max(1, p.Least), 8*enough/max(1, p.Most))
		copies = min(copies*max(2, int(growth)), w.BatchSize)
	}
}

// steadyProfile returns the quicker of two profiles, since the first may be cold and either upset.
func (w *walker[C]) steadyProfile(ctx context.Context, b Batch[C]) (*Profile, error) {
	first, err := w.counter.One(ctx, b)
	if first == nil {
		return nil, err
	}
	second, err := w.counter.One(ctx, b)
	if second == nil || second.Least+second.Most < first.Least+first.Most {
		return second, err
	}
	return first, nil
}

// choose takes the slowest-looking candidate, and then those that are slow and unlike any taken.
func choose[C any](candidates []Input[C], count int) (chosen []Input[C]) {
	const hopeless = 4 // times less than the leader: more than mispredicted branches make up for
	novelty := slices.Repeat([]float64{1}, len(candidates))
	for len(chosen) < count {
		best, bestMerit := -1, 0.0
		for i, c := range candidates {
			merit := c.Rough * novelty[i]
			if merit > bestMerit && (len(chosen) == 0 || c.Rough*hopeless > chosen[0].Rough) {
				best, bestMerit = i, merit
			}
		}
		if best < 0 {
			break
		}
		chosen = append(chosen, candidates[best])
		for i, c := range candidates {
			novelty[i] = min(novelty[i], math.Sqrt(distance(c.Profile, candidates[best].Profile)/unlike))
		}
	}
	return chosen
}

// distance returns the share of their work that two profiles do not have in common.
func distance(a, b *Profile) float64 {
	sum := 0.0
	for block := range max(len(a.Counts), len(b.Counts)) {
		sum += math.Abs(a.count(block) - b.count(block))
	}
	return sum / max(a.Total+b.Total, math.SmallestNonzeroFloat64)
}
