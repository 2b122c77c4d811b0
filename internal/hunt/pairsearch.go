package hunt

import (
	"context"
	"slices"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/rules"
)

// A pairSearch looks for the game that ends latest, but not after turn aim. It
// climbs toward parts that stay long away from the corner, and tries them in pairs.
type pairSearch struct {
	halves halving
	aim    int64
	parts  *climber[stack.Case]

	partCycles map[*Scored[stack.Case]]*partCycle
	best       *Scored[stack.Case]
}

func newPairSearch(halves halving, aim int64) *pairSearch {
	parts := newClimber(halves.parts(), halves.newPartScorer)
	parts.stream = uint64(halves.group)
	return &pairSearch{halves: halves, aim: aim, parts: parts}
}

func (s *pairSearch) startFrom(ctx context.Context, earlier Scored[stack.Case]) {
	a, b, ok := s.halves.cyclesOf(ctx, &earlier.Case)
	if ok {
		s.parts.startFrom(ctx, Scored[stack.Case]{*a.part, a.meanWait()})
		s.parts.startFrom(ctx, Scored[stack.Case]{*b.part, b.meanWait()})
		if s.best == nil || earlier.Score > s.best.Score {
			s.best = &earlier
		}
	}
}

func (s *pairSearch) round(ctx context.Context, seed uint64, evals int64) (int64, *Scored[stack.Case], error) {
	const pairsPerRound = 256
	pairs := min(pairsPerRound, evals/2)
	used, _, err := s.parts.round(ctx, seed, evals-pairs)
	partCycles := s.followPool(ctx)
	if err != nil || len(partCycles) == 0 {
		return used, s.best, err
	}
	found, toBeat := make([]Scored[stack.Case], pairs), int64(0)
	if s.best != nil {
		toBeat = s.best.Score
	}
	inParallel(len(found), func() func(int) {
		player := rules.NewPlayer(s.halves.rule)
		return func(i int) {
			random := rules.NewRandom(^seed, s.parts.stream, s.parts.rounds, uint64(i))
			a, b := favourFirst(&random, partCycles), favourFirst(&random, partCycles)
			p := pairing{halving: s.halves, player: player, a: a, b: b}
			p.shift = int64(random.Below(int(p.b.Period)))
			found[i] = p.latestEnding(ctx, toBeat, s.aim)
		}
	})
	for _, f := range found {
		if f.Score > toBeat {
			toBeat, s.best = f.Score, &f
		}
	}
	return used + pairs, s.best, nil
}

// followPool returns the partCycles of the pool's parts, best first.
func (s *pairSearch) followPool(ctx context.Context) []*partCycle {
	pool, known := s.parts.pool, s.partCycles
	partCycles := make([]*partCycle, len(pool))
	inParallel(len(pool), func() func(int) {
		player := rules.NewPlayer(s.halves.rule)
		return func(i int) {
			partCycles[i] = known[pool[i]]
			t := &partCycle{part: &pool[i].Case}
			if partCycles[i] == nil && s.halves.follow(ctx, player, t, 0, longestLap) {
				partCycles[i] = t
			}
		}
	})
	s.partCycles = make(map[*Scored[stack.Case]]*partCycle, len(pool))
	for i, part := range pool {
		s.partCycles[part] = partCycles[i]
	}
	return slices.DeleteFunc(partCycles, func(t *partCycle) bool { return t == nil })
}
