package worker

import (
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// OnOneCore calls start, and keeps the processes that it starts on the core that the caller is on.
// Two cores can differ in speed by half at the same moment, which would undo the pairing.
func OnOneCore(start func()) {
	runtime.LockOSThread() // a child inherits the set of cores from the thread that starts it
	defer runtime.UnlockOSThread()
	var current uint32
	var all, one unix.CPUSet
	_, _, failure := unix.RawSyscall(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&current)), 0, 0)
	one.Set(int(current))
	if failure == 0 && unix.SchedGetaffinity(0, &all) == nil && unix.SchedSetaffinity(0, &one) == nil {
		defer func() { _ = unix.SchedSetaffinity(0, &all) }() // it was allowed a moment ago
	}
	start()
}
