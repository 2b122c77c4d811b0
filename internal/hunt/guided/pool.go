package guided

import (
	"context"
	"math"
	"slices"
	"time"
)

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
