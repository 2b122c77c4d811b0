//go:build !linux

package cores

import "time"

// Current returns Any.
func Current() Core { return Any }

// Keep calls start.
func (Core) Keep(start func()) { start() }

// SeesThreads says whether ParallelTime can tell.
const SeesThreads = false

// ParallelTime returns 0.
func ParallelTime(int) time.Duration { return 0 }
