//go:build !linux

package cores

import "time"

// Current returns Any.
func Current() Core { return Any }

// Keep only calls start.
func (Core) Keep(start func()) { start() }

// Confine does nothing.
func (Core) Confine(int) {}

// Queued returns 0, as on an idle machine.
func Queued(int) time.Duration { return 0 }

// PeakBytes returns 0, which stands for unknown.
func PeakBytes(int) int64 { return 0 }
