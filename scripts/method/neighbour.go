package main

import (
	"context"
	"math/rand/v2"
	"runtime"
	"sync"
	"time"
)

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
