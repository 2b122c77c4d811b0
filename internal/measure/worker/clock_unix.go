//go:build unix

package worker

import (
	"time"

	"golang.org/x/sys/unix"
)

// Clock names what samples are timed by. CPU time leaves out the time for which
// a neighbour had the core, and includes the garbage collector.
const Clock = "cpu"

func now() time.Duration {
	var t unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &t) // it fails only for an unknown clock
	return time.Duration(t.Nano())
}
