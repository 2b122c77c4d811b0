//go:build unix

package host

import (
	"time"

	"golang.org/x/sys/unix"
)

// ClockName says what samples are timed by. CPU time leaves out the time for which
// a neighbour had the core, and includes the garbage collector.
const ClockName = "cpu"

// Now returns the time by which samples are taken, from an arbitrary start.
func Now() time.Duration {
	var t unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &t) // it fails only for an unknown clock
	return time.Duration(t.Nano())
}
