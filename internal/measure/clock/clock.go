// Package clock is the finest clock for short samples that each system has.
package clock

import "time"

// Step returns the smallest advance of a clock that was seen.
func Step(now func() time.Duration) time.Duration {
	const tries = 5
	step := time.Hour
	for range tries {
		before := now()
		after := before
		for after == before {
			after = now()
		}
		step = min(step, after-before)
	}
	return step
}

// WallStep is the Step of the clock by which package testing times benchmarks.
func WallStep() time.Duration {
	if Name == "wall" { // testing reads the same counter
		return Step(Now)
	}
	start := time.Now()
	return Step(func() time.Duration { return time.Since(start) })
}
