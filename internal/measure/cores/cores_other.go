//go:build !linux

package cores

// Current returns Any.
func Current() Core { return Any }

// Keep only calls start.
func (Core) Keep(start func()) { start() }

// Confine does nothing.
func (Core) Confine(int) {}

// PeakBytes returns 0, which stands for unknown.
func PeakBytes(int) int64 { return 0 }
