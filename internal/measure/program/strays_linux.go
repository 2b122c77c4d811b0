package program

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A stray is a process that has left its program's group, as a daemon does. This
// process asks to inherit all orphans, so a stray ends up among its children.
var strays struct {
	setUp   sync.Once
	earlier []int // children from before the first run, such as a shell's >(tee log)

	// Starts share the lock and killStrays holds it alone, so that a new program is
	// never taken for a stray.
	lock    sync.RWMutex
	running sync.Map // of the leaders of the runs that are going on
}

// startWatched starts cmd, which gets the signal, unless it is 0, if this process is killed outright.
func startWatched(cmd *exec.Cmd, signal syscall.Signal) (began time.Duration, _ error) {
	strays.setUp.Do(func() {
		strays.earlier = children()
		_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) // without it, the group is still killed
	})
	cmd.SysProcAttr.Pdeathsig = signal
	strays.lock.RLock()
	defer strays.lock.RUnlock()
	began = now() // after the lock, so that the killing of another run is not charged to this one
	err := cmd.Start()
	if err == nil {
		strays.running.Store(cmd.Process.Pid, true)
	}
	return began, err
}

// killStrays kills and reaps the orphans of runs that are over. Each death may
// bring new orphans, so it goes on until there are none.
func killStrays(leader int) {
	strays.running.Delete(leader)
	if !slices.ContainsFunc(children(), isStray) {
		return
	}
	strays.lock.Lock()
	defer strays.lock.Unlock()
	for found := true; found; {
		found = false
		for _, pid := range children() {
			if isStray(pid) && syscall.Kill(pid, syscall.SIGKILL) == nil {
				_, _ = syscall.Wait4(pid, nil, 0, nil) // if interrupted, it is found again
				found = true
			}
		}
	}
}

func isStray(pid int) bool {
	group, err := syscall.Getpgid(pid)
	_, leads := strays.running.Load(pid)
	_, helps := strays.running.Load(group)
	return err == nil && !leads && !helps && group != syscall.Getpgrp() && !slices.Contains(strays.earlier, pid)
}

// children lists at least the orphans that this process has inherited.
func children() (pids []int) {
	self := os.Getpid()
	list, err := os.ReadFile(fmt.Sprintf("/proc/self/task/%d/children", self))
	names := strings.Fields(string(list))
	if err != nil { // some kernels are built without that list
		entries, _ := os.ReadDir("/proc")
		for _, entry := range entries {
			if parentOf(entry.Name()) == strconv.Itoa(self) {
				names = append(names, entry.Name())
			}
		}
	}
	for _, name := range names {
		pid, err := strconv.Atoi(name)
		if err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}

func parentOf(pid string) string {
	stat, _ := os.ReadFile("/proc/" + pid + "/stat") // "pid (name) state parent ...", or gone
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) < 2 {
		return ""
	}
	return string(fields[1])
}
