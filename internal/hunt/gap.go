package hunt

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/games/rng"
)

const (
	gapUnit = 1000 // the score of equal times

	searchRounds   = 3
	finalistRounds = 7
	reportedRounds = 21
	finalists      = 8

	// An engine plays the batch again and again until a sample has lasted this long.
	searchSample = 100 * time.Microsecond
	finalSample  = 2 * time.Millisecond
)

// gapGoal looks for the case on which one engine's time is the highest multiple
// of another's. work is about the most moves in a case.
func gapGoal[C, R any](g *game.Game[C, R], names string, cases space[C], work int64) (*Goal[C], error) {
	slow, fast, ok := strings.Cut(names, ",")
	if !ok {
		return nil, fmt.Errorf("gap needs two engines, as in gap=auto,%s; found %q", g.Reference().Name, names)
	}
	var specs [2]engines.Spec[C, R]
	var sample C
	cases.fresh(new(rng.New(1)), &sample)
	for i, name := range []string{slow, fast} {
		var err error
		if specs[i], err = g.Engine(name); err != nil {
			return nil, err
		}
		if err := specs[i].New().Accept(&sample); err != nil {
			return nil, fmt.Errorf("engine %s declines the cases of this search: %w", name, err)
		}
	}
	// Copies of the case fill the lanes of an engine that plays many at once.
	const mostCopies, batchWork = 64, 1 << 20
	copies := max(1, min(mostCopies, batchWork/work))
	newRace := func() *race[C, R] {
		return &race[C, R]{
			engines: [2]engines.Engine[C, R]{specs[0].New(), specs[1].New()},
			batch:   make([]C, copies), out: make([]R, copies),
		}
	}
	climber := newClimber(cases, func() scorer[C] { return oneByOne(newRace().score) })
	climber.noisy = true
	return &Goal[C]{
		Describe: func(score int64) string {
			return fmt.Sprintf("takes %s %.2f times as long as %s", slow, float64(score)/gapUnit, fast)
		},
		perfect:    math.MaxInt64,
		strategies: []strategy[C]{climber},
		assess: func(ctx context.Context, c *C) (int64, error) {
			return newRace().ratio(ctx, c, finalistRounds, finalSample)
		},
		confirm: func(ctx context.Context, best Scored[C]) (Scored[C], error) {
			best, err := newRace().runOff(ctx, append([]*Scored[C]{&best}, climber.pool[:min(finalists, len(climber.pool))]...))
			if err == nil {
				err = checkAgreement(ctx, g, specs[:], best.Case)
			}
			return best, err
		},
	}, nil
}

// A race times two engines on one goroutine.
type race[C, R any] struct {
	engines [2]engines.Engine[C, R]
	batch   []C
	out     []R
}

func (r *race[C, R]) score(ctx context.Context, c *C, _, _ int64) (score, effort int64, err error) {
	const effortPerMicrosecond = 64
	started := time.Now()
	score, err = r.ratio(ctx, c, searchRounds, searchSample)
	return score, time.Since(started).Microseconds() * effortPerMicrosecond, err
}

// ratio returns the median over the rounds, in which the engines take turns to go first.
func (r *race[C, R]) ratio(ctx context.Context, c *C, rounds int, sample time.Duration) (int64, error) {
	if r.engines[0].Accept(c) != nil || r.engines[1].Accept(c) != nil {
		return unfit, nil
	}
	for i := range r.batch {
		r.batch[i] = *c
	}
	ratios := make([]float64, rounds)
	for round := range ratios {
		var seconds [2]float64
		for _, side := range []int{round % 2, 1 - round%2} {
			var err error
			if seconds[side], err = r.time(ctx, r.engines[side], sample); err != nil {
				return unfit, err
			}
		}
		ratios[round] = seconds[0] / seconds[1]
	}
	slices.Sort(ratios)
	return int64(math.Round(gapUnit * ratios[rounds/2])), nil
}

func (r *race[C, R]) time(ctx context.Context, engine engines.Engine[C, R], sample time.Duration) (float64, error) {
	started := time.Now()
	for runs := 1; ; runs++ {
		if err := engine.Run(ctx, r.batch, r.out); err != nil {
			return 0, err
		}
		if elapsed := time.Since(started); elapsed >= sample {
			return elapsed.Seconds() / float64(runs), nil
		}
	}
}

// runOff times the finalists again, now that the search has left the machine
// quiet. The winner is timed once more, so that its score owes nothing to its win.
func (r *race[C, R]) runOff(ctx context.Context, finalists []*Scored[C]) (Scored[C], error) {
	timed := make([]Scored[C], len(finalists))
	for i, finalist := range finalists {
		score, err := r.ratio(ctx, &finalist.Case, finalistRounds, finalSample)
		if timed[i] = (Scored[C]{finalist.Case, score}); err != nil {
			return timed[i], err
		}
	}
	winner := slices.MaxFunc(timed, func(a, b Scored[C]) int { return cmp.Compare(a.Score, b.Score) })
	var err error
	winner.Score, err = r.ratio(ctx, &winner.Case, reportedRounds, finalSample)
	return winner, err
}

func checkAgreement[C, R any](ctx context.Context, g *game.Game[C, R], specs []engines.Spec[C, R], c C) error {
	want, got := make([]R, 1), make([]R, 1)
	if err := g.Reference().New().Run(ctx, []C{c}, want); err != nil {
		return err
	}
	for _, spec := range specs {
		if err := spec.New().Run(ctx, []C{c}, got); err != nil {
			return err
		}
		if !g.Equal(&got[0], &want[0]) {
			return fmt.Errorf("engine %s disagrees with the reference on this case:\n%s", spec.Name, g.AppendCase(&c, nil))
		}
	}
	return nil
}
