//go:build !linux

package host

// CurrentCore returns AnyCore.
func CurrentCore() Core { return AnyCore }

// Keep only calls start.
func (Core) Keep(start func()) { start() }

// Confine does nothing.
func (Core) Confine(int) {}

// GiveWay does nothing.
func GiveWay() (resume func()) { return func() {} }

// PeakBytes returns 0, which stands for unknown.
func PeakBytes(int) int64 { return 0 }
