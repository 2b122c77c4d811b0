package hunt

import (
	"context"
	"slices"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/games/cycles"
	"github.com/boardbench/boardbench/internal/games/rng"
)

// A matchmaker looks for the game that ends latest, but not after turn aim. It
// climbs toward parts that stay long away from the gate, and tries them in pairs.
type matchmaker struct {
	plan  floorPlan
	aim   int64
	parts *climber[stack.Case]

	tracks map[*Scored[stack.Case]]*track
	best   *Scored[stack.Case]
}

func newMatchmaker(plan floorPlan, aim int64) *matchmaker {
	parts := newClimber(plan.parts(), plan.newPartScorer)
	parts.stream = uint64(plan.team)
	return &matchmaker{plan: plan, aim: aim, parts: parts}
}

func (m *matchmaker) adopt(ctx context.Context, champion Scored[stack.Case]) {
	if a, b, ok := m.plan.tracksOf(ctx, &champion.Case); ok {
		m.parts.adopt(ctx, Scored[stack.Case]{*a.part, a.absence()})
		m.parts.adopt(ctx, Scored[stack.Case]{*b.part, b.absence()})
		if m.best == nil || champion.Score > m.best.Score {
			m.best = &champion
		}
	}
}

func (m *matchmaker) round(ctx context.Context, seed uint64, evals int64) (int64, *Scored[stack.Case], error) {
	const pairsPerRound = 256
	pairs := min(pairsPerRound, evals/2)
	used, _, err := m.parts.round(ctx, seed, evals-pairs)
	tracks := m.surveyPool(ctx)
	if err != nil || len(tracks) == 0 {
		return used, m.best, err
	}
	found, toBeat := make([]Scored[stack.Case], pairs), int64(0)
	if m.best != nil {
		toBeat = m.best.Score
	}
	inParallel(len(found), func() func(int) {
		player := cycles.NewPlayer(m.plan.rule)
		return func(i int) {
			random := rng.New(^seed, m.parts.stream, m.parts.rounds, uint64(i))
			p := pairing{floorPlan: m.plan, player: player, a: favourFirst(&random, tracks), b: favourFirst(&random, tracks)}
			p.shift = int64(random.Below(int(p.b.Period)))
			found[i] = p.latestEnding(ctx, toBeat, m.aim)
		}
	})
	for _, f := range found {
		if f.Score > toBeat {
			toBeat, m.best = f.Score, &f
		}
	}
	return used + pairs, m.best, nil
}

// surveyPool returns the tracks of the pool's parts, best first.
func (m *matchmaker) surveyPool(ctx context.Context) []*track {
	pool, known := m.parts.pool, m.tracks
	tracks := make([]*track, len(pool))
	inParallel(len(pool), func() func(int) {
		player := cycles.NewPlayer(m.plan.rule)
		return func(i int) {
			if tracks[i] = known[pool[i]]; tracks[i] == nil {
				if t := (&track{part: &pool[i].Case}); m.plan.survey(ctx, player, t, 0, longestLap) {
					tracks[i] = t
				}
			}
		}
	})
	m.tracks = make(map[*Scored[stack.Case]]*track, len(pool))
	for i, part := range pool {
		m.tracks[part] = tracks[i]
	}
	return slices.DeleteFunc(tracks, func(t *track) bool { return t == nil })
}
