package host

import (
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// CurrentCore returns the core that the system has chosen for the caller, which is likely to be free.
func CurrentCore() Core {
	var core uint32
	if _, _, failure := unix.RawSyscall(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&core)), 0, 0); failure != 0 {
		return AnyCore
	}
	return Core(core)
}

// Keep calls start, and keeps the processes that it starts on the core.
func (c Core) Keep(start func()) {
	runtime.LockOSThread() // a child inherits the set of cores from the thread that starts it
	defer runtime.UnlockOSThread()
	var all, one unix.CPUSet
	if c != AnyCore && unix.SchedGetaffinity(0, &all) == nil {
		one.Set(int(c))
		_ = unix.SchedSetaffinity(0, &one) // if it is refused, the rounds are only noisier
		defer func() { _ = unix.SchedSetaffinity(0, &all) }()
	}
	start()
}

// Confine keeps a running process on the core from now on. Unlike Keep, it lets the process see every core as it starts.
//
// The process's threads also get the batch policy, under which a thread that wakes does not interrupt one that
// runs. Go's collector would otherwise take the core from the thread that it is waiting for, and spin.
func (c Core) Confine(pid int) {
	if c == AnyCore {
		return
	}
	var one unix.CPUSet
	one.Set(int(c))
	for _, thread := range threads(pid) {
		// If either call is refused, the rounds are only noisier.
		_ = unix.SchedSetaffinity(thread, &one)
		if attributes, err := unix.SchedGetAttr(thread, 0); err == nil && attributes.Policy == unix.SCHED_NORMAL {
			attributes.Policy = unix.SCHED_BATCH
			_ = unix.SchedSetAttr(thread, attributes, 0)
		}
	}
}

func threads(pid int) (ids []int) {
	entries, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", pid))
	for _, entry := range entries {
		id, _ := strconv.Atoi(entry.Name())
		ids = append(ids, id)
	}
	return ids
}

// PeakBytes returns the most memory that a running process has held. The figure that the system
// gives after a process has ended would include the memory of the process that started it.
func PeakBytes(pid int) int64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes int64
	_, _ = fmt.Sscan(rest, &kibibytes) // 0 stands for unknown
	return kibibytes << 10
}
