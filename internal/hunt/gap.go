package hunt

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/compare"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/games/rng"
	"github.com/boardbench/boardbench/internal/measure/rounds"
	"github.com/boardbench/boardbench/internal/measure/stats"
)

const gapUnit = 1000 // the score of equal times

// A gapSearch looks for the case on which one engine's time is the highest multiple
// of another's. Each round has the measuring core time one candidate.
type gapSearch[C, R any] struct {
	game       *game.Game[C, R]
	slow, fast string
	space      space[C]

	best   *Scored[C]
	rounds uint64
}

func gapGoal[C, R any](g *game.Game[C, R], names string, cases space[C]) (*Goal[C], error) {
	slow, fast, ok := strings.Cut(names, ",")
	if !ok {
		return nil, fmt.Errorf("gap needs two engines, as in gap=auto,%s; found %q", g.ReferenceName, names)
	}
	var sample C
	cases.fresh(new(rng.New(1)), &sample)
	for _, name := range []string{slow, fast} {
		spec, err := g.Engine(name)
		if err != nil {
			return nil, err
		}
		if err := spec.New().Accept(&sample); err != nil {
			return nil, fmt.Errorf("engine %s declines the cases of this search: %w", name, err)
		}
	}
	s := &gapSearch[C, R]{game: g, slow: slow, fast: fast, space: cases}
	return &Goal[C]{
		Describe: func(score int64) string {
			return fmt.Sprintf("takes %s %.2f times as long as %s", slow, float64(score)/gapUnit, fast)
		},
		perfect: math.MaxInt64, strategies: []strategy[C]{s}, assess: s.time,
		// The winner is timed again, so that its score owes nothing to its win.
		confirm: func(ctx context.Context, best Scored[C]) (_ Scored[C], err error) {
			best.Score, err = s.time(ctx, &best.Case)
			return best, err
		},
	}, nil
}

func (s *gapSearch[C, R]) startFrom(_ context.Context, candidate Scored[C]) {
	if candidate.Score != unfit && (s.best == nil || candidate.Score > s.best.Score) {
		s.best = &candidate
	}
}

func (s *gapSearch[C, R]) round(ctx context.Context, seed uint64, _ int64) (_ int64, _ *Scored[C], err error) {
	s.rounds++
	random := rng.New(seed, s.rounds)
	var candidate Scored[C]
	if s.best == nil || random.OneIn(2) {
		s.space.fresh(&random, &candidate.Case)
	} else {
		s.space.mutate(&random, &s.best.Case, &candidate.Case)
	}
	candidate.Score, err = s.time(ctx, &candidate.Case)
	s.startFrom(ctx, candidate)
	return 1, s.best, err
}

// time also checks both engines against the reference.
func (s *gapSearch[C, R]) time(ctx context.Context, c *C) (int64, error) {
	const copies = 64 // which fill the lanes of an engine that plays many at once
	effort := rounds.Options{Quick: true, Progress: io.Discard, Warn: func(string) {}}
	options := compare.Options{Options: effort, Engines: []string{s.fast, s.slow}}
	measured, err := compare.Time(ctx, s.game, options, slices.Repeat([]C{*c}, copies))
	if err != nil || len(measured[0].Declined) > 0 {
		return unfit, err
	}
	m := measured[0]
	return int64(gapUnit * stats.Paired(m.Series[1].Times(), m.Series[0].Times(), m.PerProcess, 1).Value), nil
}
