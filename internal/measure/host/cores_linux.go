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
		_ = unix.SchedSetaffinity(thread, &one) // if it is refused, the rounds are only noisier
	}
	changePolicy(pid, unix.SCHED_NORMAL, unix.SCHED_BATCH)
}

// GiveWay keeps this process's threads from interrupting the contenders, until the caller calls resume.
// A process that is started meanwhile would inherit the policy.
//
// While orders and replies go to and fro, the runtime's monitor thread wakes some ten times a millisecond.
// On a busy machine it often does so on the contenders' core, and each time it costs a slice some microseconds.
func GiveWay() (resume func()) {
	self := os.Getpid()
	if !changePolicy(self, unix.SCHED_NORMAL, unix.SCHED_BATCH) {
		return func() {}
	}
	return func() { changePolicy(self, unix.SCHED_BATCH, unix.SCHED_NORMAL) }
}

// changePolicy gives a new scheduling policy to those threads of a process that have the old one,
// and reports whether any got it. A policy that the user has chosen is thus left alone.
func changePolicy(pid int, from, to uint32) (changed bool) {
	for _, thread := range threads(pid) {
		if attributes, err := unix.SchedGetAttr(thread, 0); err == nil && attributes.Policy == from {
			attributes.Policy = to
			changed = unix.SchedSetAttr(thread, attributes, 0) == nil || changed
		}
	}
	return changed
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
