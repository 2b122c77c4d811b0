// Package workload defines the pools of cases on which engines are timed, for
// "boardbench compare" and "go test -bench" alike. Nothing is generated until it
// is asked for.
package workload

import (
	"context"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/boardbench/boardbench/gen"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/measure/result"
)

// A Recipe says how a workload is generated.
type Recipe struct {
	result.Info
	Family string
	Shape  gen.Shape
	Cases  int
	// MinSlice is the fewest cases that still fill SIMD lanes and defeat the
	// branch predictor.
	MinSlice int
	Quick    bool // it is one of the three that --quick takes
}

// Shortened returns the recipe for a quick run: a pool of two slices and, where
// one case alone takes a slow engine a good part of a second, fewer turns.
func (r Recipe) Shortened() Recipe {
	r.Cases = min(r.Cases, 2*r.MinSlice)
	if r.Kind == result.Typical && r.MinSlice == 1 && r.Shape.Turns > 0 {
		r.Shape.Turns = max(2, r.Shape.Turns/5)
		r.Why += fmt.Sprintf(" In a quick run the games last %d turns, so forming the stacks counts for more.",
			r.Shape.Turns)
	}
	return r
}

// A Pool is the cases of a workload.
type Pool[C any] struct {
	Cases []C
	Tally Tally
}

// A Tally holds, at i, the moves in the cases before case i.
type Tally []int64

// Cases returns the number of cases.
func (t Tally) Cases() int { return len(t) - 1 }

// Moves returns the moves in count cases from first on.
func (t Tally) Moves(first, count int) int64 { return t[first+count] - t[first] }

// Build generates the cases of a recipe.
func Build[C, R any](ctx context.Context, g *game.Game[C, R], recipe Recipe, seed uint64) (*Pool[C], error) {
	family, err := g.Family(recipe.Family)
	if err != nil {
		return nil, err
	}
	cases := make([]C, recipe.Cases)
	err = inParts(len(cases), func(from, to int) error {
		return family.Fill(ctx, recipe.Shape, seed, from, cases[from:to])
	})
	if err != nil {
		return nil, fmt.Errorf("workload %s: %w", recipe.Name, err)
	}
	return Count(ctx, g, cases)
}

// Count makes a pool of the given cases.
func Count[C, R any](ctx context.Context, g *game.Game[C, R], cases []C) (*Pool[C], error) {
	tally := make(Tally, len(cases)+1)
	err := inParts(len(cases), func(from, to int) error { return g.CountMoves(ctx, cases[from:to], tally[from+1:]) })
	for i := range cases {
		tally[i+1] += tally[i]
	}
	return &Pool[C]{Cases: cases, Tally: tally}, err
}

// inParts shares n items among the cores.
func inParts(n int, do func(from, to int) error) error {
	var group errgroup.Group
	parts := min(n, runtime.GOMAXPROCS(0))
	for part := range parts {
		group.Go(func() error { return do(part*n/parts, (part+1)*n/parts) })
	}
	return group.Wait()
}
