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
		// A small batch leaves SIMD lanes idle and looks slow. Enlarge it before comparing it with a full batch.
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

// Pool returns cases that cause the same work as b, to be timed as one batch, or none if
// b does not count. They are distinct as far as such cases can be found, since a branch
// predictor learns a case that comes again. The first is the first of b.
func (s *Search[C]) Pool(ctx context.Context, b Batch[C]) (pool []C, err error) {
	err = s.each(ctx, 1, func(ctx context.Context, w *walker[C], _ int) error {
		pool, err = w.pool(ctx, b)
		return err
	})
	return pool, err
}

func (w *walker[C]) pool(ctx context.Context, b Batch[C]) (pool []C, err error) {
	const sample = 50 * time.Millisecond // with counters, which make code some three times slower
	if b.IsSingle() {
		b, err = w.copiesLasting(ctx, b.Members[0], sample)
	}
	if err != nil {
		return nil, err
	}
	places := make([][]int, len(b.Members))
	for place, member := range b.Order {
		places[member] = append(places[member], place)
	}
	pool = make([]C, len(b.Order))
	for member := range b.Members {
		similar, err := w.similarTo(ctx, b.Members[member], len(places[member]))
		if len(similar) == 0 {
			return nil, err
		}
		for i, place := range places[member] {
			pool[place] = similar[i%len(similar)]
		}
	}
	return pool, nil
}

// similarTo returns c and about count-1 other cases that cause the same work, or none if c
// does not count. Some walks set out from c, and take each mutation that keeps the work.
// So the cases drift apart, and toward the least predictable of their kind.
func (w *walker[C]) similarTo(ctx context.Context, c C, count int) ([]C, error) {
	const triesEach, walkTime, enough = 4, 250 * time.Millisecond, 32
	model, err := w.counter.One(ctx, BatchOf(c))
	if model == nil {
		return nil, err
	}
	keepsWork, walks := w.keepsWorkOf(model), slices.Repeat([]C{c}, model.atOnce())
	similar, seen := []C{c}, map[string]bool{string(w.Space.Append(&c, nil)): true}
	for tries, started := 0, time.Now(); len(similar) < count && tries < triesEach*count; tries += len(walks) {
		if len(similar) >= enough && time.Since(started) > 2*walkTime {
			break
		}
		steps := make([]Batch[C], len(walks))
		for i := range steps {
			steps[i] = BatchOf(w.step(&walks[i], time.Since(started) < walkTime))
		}
		profiles, err := w.counter(ctx, steps)
		if err != nil {
			return nil, err
		}
		// Where any change sets off another game, few cases are close, and less close ones must do.
		const least, most, patience = 0.05, 0.25, 8
		tolerance := min(most, least*max(1, float64(tries)/float64(patience*len(similar))))
		for i, p := range profiles {
			next := steps[i].Members[0]
			text := string(w.Space.Append(&next, nil))
			if p != nil && keepsWork(p, tolerance) && !seen[text] {
				walks[i], seen[text] = next, true
				// Neighbours on a walk are alike, so each goes to a random place after the first.
				similar = append(similar, next)
				last, place := len(similar)-1, 1+w.random.Below(len(similar)-1)
				similar[last], similar[place] = similar[place], similar[last]
			}
		}
	}
	return similar, nil
}

// step proposes the next case of a walk. Most mutations of an extreme case spoil it, so
// variations make up the number. A fresh case passes where all cause the same work, and
// then spares the pool the shared cache lines of close relatives.
func (w *walker[C]) step(from *C, hasTime bool) C {
	switch choice := w.random.Below(6); {
	case !hasTime || choice < 2:
		return w.Space.Vary(w.random, from)
	case choice == 2:
		return w.Space.Fresh(w.random)
	}
	return w.Space.Mutate(w.random, from)
}

// keepsWorkOf returns a test for a profile with about the model's total, and with as much of
// each block that ordinary cases seldom run: such a block may call something slow.
func (s *Search[C]) keepsWorkOf(model *Profile) func(p *Profile, tolerance float64) bool {
	const seldom = 100
	var rare []int
	for block := range model.Counts {
		if model.count(block) > seldom*s.Ordinary.count(block) {
			rare = append(rare, block)
		}
	}
	return func(p *Profile, tolerance float64) bool {
		for _, block := range rare {
			if p.count(block) < (1-tolerance)*model.count(block) {
				return false
			}
		}
		return math.Abs(p.Total-model.Total) <= tolerance*model.Total
	}
}
