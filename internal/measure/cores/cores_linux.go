package cores

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Current returns the core that the system has chosen for the caller, which is likely to be free.
func Current() Core {
	var core uint32
	if _, _, failure := unix.RawSyscall(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&core)), 0, 0); failure != 0 {
		return Any
	}
	return Core(core)
}

// Keep calls start, and keeps the processes that it starts on the core.
func (c Core) Keep(start func()) {
	runtime.LockOSThread() // a child inherits the set of cores from the thread that starts it
	defer runtime.UnlockOSThread()
	var all, one unix.CPUSet
	if c != Any && unix.SchedGetaffinity(0, &all) == nil {
		one.Set(int(c))
		_ = unix.SchedSetaffinity(0, &one) // if it is refused, the rounds are only noisier
		defer func() { _ = unix.SchedSetaffinity(0, &all) }()
	}
	start()
}

// SeesThreads says whether ParallelTime can tell.
const SeesThreads = true

// ParallelTime watches a process until it ends, and returns for how long more than one of its
// threads wanted a core. Unlike its CPU time, that does not shrink on a busy machine.
func ParallelTime(pid int) (parallel time.Duration) {
	for last := time.Now(); ; time.Sleep(time.Millisecond) {
		threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/stat", pid))
		if len(threads) == 0 {
			return parallel
		}
		runnable := 0
		for _, path := range threads {
			status, _ := os.ReadFile(path)
			if bytes.Contains(status, []byte(") R ")) {
				runnable++
			}
		}
		if runnable > 1 {
			parallel += time.Since(last)
		}
		last = time.Now()
	}
}
