// Package host is what a measurement needs of the machine: the finest clock for short samples, and on
// Linux the placing of processes on cores and their peak memory.
package host

import "time"

// A Core is a logical processor, or AnyCore. The contenders of a round share one core, since two cores
// can differ in speed by half at the same moment, which would undo the pairing.
type Core int

// AnyCore leaves the choice to the system.
const AnyCore Core = -1

// ClockStep returns the smallest advance of a clock that was seen.
func ClockStep(now func() time.Duration) time.Duration {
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

// WallClockStep is the ClockStep of the clock by which package testing times benchmarks.
func WallClockStep() time.Duration {
	if ClockName == "wall" { // testing reads the same counter
		return ClockStep(Now)
	}
	start := time.Now()
	return ClockStep(func() time.Duration { return time.Since(start) })
}
