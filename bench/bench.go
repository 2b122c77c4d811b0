// Package bench benchmarks engines on boardbench's workloads with "go test".
//
// Its own benchmarks cover the engines that ship with boardbench:
//
//	go test -bench . ./bench
//
// For an engine in another module, one function sets it beside ours:
//
//	func BenchmarkNewGame2(b *testing.B) {
//		bench.NewGame2(b, append(catalog.NewGame2(), myengine.Spec())...)
//	}
//
// Results are named Benchmark.../game=G/workload=W/engine=E, ready for
// "benchstat -col /engine" and "boardbench report". An op is one case, played on
// one goroutine in batches as large as the workload's pool. A move, in ns/move,
// is one king command or one piece's go at which it may move, as the reference
// counts them, even if the engine skips it.
//
// A workload is generated when the first benchmark needs it. An engine that is
// not available, or declines a case, is skipped with the reason; one that
// disagrees with the reference fails.
package bench

import (
	"context"
	"fmt"
	"sync"
	"testing"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/games/workload"
	"github.com/boardbench/boardbench/internal/measure/result"
)

// NewGame benchmarks the given engines on every workload of newgame (Baekjoon
// 17780). Package catalog lists ours.
func NewGame(b *testing.B, specs ...engines.Spec[stack.Case, stack.Result]) {
	g := game.NewGame()
	run(b, g, workload.Stacking(g), specs)
}

// NewGame2 is like NewGame, for newgame2 (Baekjoon 17837).
func NewGame2(b *testing.B, specs ...engines.Spec[stack.Case, stack.Result]) {
	g := game.NewGame2()
	run(b, g, workload.Stacking(g), specs)
}

// King is like NewGame, for king (Baekjoon 1063).
func King(b *testing.B, specs ...engines.Spec[king.Case, king.Result]) {
	g := game.KingGame()
	run(b, g, workload.King(g), specs)
}

func run[C, R any](b *testing.B, g *game.Game[C, R], recipes []workload.Recipe, specs []engines.Spec[C, R]) {
	if len(specs) == 0 {
		b.Fatal("bench: no engine to benchmark; package catalog lists ours")
	}
	ctx := b.Context()
	for _, recipe := range recipes {
		if recipe.Kind == result.Scale {
			continue
		}
		build := sync.OnceValues(func() (*workload.Pool[C], error) {
			return workload.Build(ctx, g, recipe, result.DefaultSeed)
		})
		for _, spec := range specs {
			var ready *player[C, R]
			b.Run(fmt.Sprintf("game=%s/workload=%s/engine=%s", g.Name, recipe.Name, spec.Name), func(b *testing.B) {
				if ready == nil {
					ready = prepare(b, g, build, spec)
				}
				ready.time(b)
			})
		}
	}
}

// A player is a warm engine and its workload.
type player[C, R any] struct {
	engine engines.Engine[C, R]
	pool   *workload.Pool[C]
	out    []R
}

func prepare[C, R any](b *testing.B, g *game.Game[C, R], build func() (*workload.Pool[C], error),
	spec engines.Spec[C, R],
) *player[C, R] {
	if err := spec.Usable(); err != nil {
		b.Skipf("%s is not available: %v", spec.Name, err)
	}
	pool, err := build()
	if err != nil {
		b.Fatal(err)
	}
	p := &player[C, R]{engine: spec.New(), pool: pool, out: make([]R, len(pool.Cases))}
	for i := range pool.Cases {
		if err := p.engine.Accept(&pool.Cases[i]); err != nil {
			b.Skipf("%s declines case %d: %v", spec.Name, i+1, err)
		}
	}
	if err := p.warmAndCheck(b.Context(), g); err != nil {
		b.Fatalf("%s: %v", spec.Name, err)
	}
	return p
}

// warmAndCheck holds a few results against the reference. All of them would let
// the reference swamp the profile of a fast engine; enginetest is the full check.
func (p *player[C, R]) warmAndCheck(ctx context.Context, g *game.Game[C, R]) error {
	if err := p.engine.Run(ctx, p.pool.Cases, p.out); err != nil {
		return err
	}
	want := make([]R, max(1, len(p.out)/16))
	if err := g.Reference().New().Run(ctx, p.pool.Cases[:len(want)], want); err != nil {
		return err
	}
	for i := range want {
		if !g.Equal(&want[i], &p.out[i]) {
			text := g.AppendCase(&p.pool.Cases[i], nil)
			return fmt.Errorf("disagrees with the reference on case %d:\n%.1000s", i+1, text)
		}
	}
	return nil
}

// time plays b.N cases. b.Loop would hand them out one by one, and not in batches.
func (p *player[C, R]) time(b *testing.B) {
	ctx, moves := b.Context(), int64(0)
	b.ReportAllocs()
	b.ResetTimer()
	for left := b.N; left > 0; {
		count := min(left, len(p.out))
		if err := p.engine.Run(ctx, p.pool.Cases[:count], p.out[:count]); err != nil {
			b.Fatal(err)
		}
		moves += p.pool.Tally.Moves(0, count)
		left -= count
	}
	b.StopTimer()
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(max(1, moves)), "ns/move")
}
