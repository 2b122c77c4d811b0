package main

import (
	"context"
	"math/rand/v2"
	"runtime"
	"sync"
	"time"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/internal/games/game"
)

const slowedName = "slowed"

type kingEngine = engines.Engine[king.Case, king.Result]

// honest is the first engine after the reference.
func honest(g *game.King) engines.Spec[king.Case, king.Result] { return g.Engines[1] }

// withSlowed adds an engine that does 5% more work than the honest one.
func withSlowed(g *game.King) *game.King {
	inner := honest(g).New
	newSlowed := func() kingEngine { return slowed{inner()} }
	g.Engines = append(g.Engines, engines.Spec[king.Case, king.Result]{Name: slowedName, New: newSlowed})
	return g
}

type slowed struct{ kingEngine }

// Run plays the first twentieth of the cases again, long after the caches and
// the branch predictor last saw them.
func (s slowed) Run(ctx context.Context, cases []king.Case, out []king.Result) error {
	if err := s.kingEngine.Run(ctx, cases, out); err != nil {
		return err
	}
	again := len(cases) / 20
	return s.kingEngine.Run(ctx, cases[:again], out[:again])
}

// startNeighbour loads every core and the shared cache in bursts. A steady load
// would slow all engines alike; bursts are what fools a benchmark.
func startNeighbour(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	for range runtime.NumCPU() {
		running.Go(func() {
			const longestBurst = 300 * time.Millisecond
			memory := make([]uint64, 8<<20)
			for ctx.Err() == nil {
				for end := time.Now().Add(rand.N(longestBurst)); time.Now().Before(end); {
					for range 1 << 12 {
						memory[rand.IntN(len(memory))]++
					}
				}
				time.Sleep(rand.N(longestBurst))
			}
		})
	}
	return func() {
		cancel()
		running.Wait()
	}
}
