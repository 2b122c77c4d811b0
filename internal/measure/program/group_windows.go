package program

import (
	"errors"
	"os/exec"
	"runtime"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/boardbench/boardbench/internal/measure/host"
)

// A group is a program and all that it starts: here, a job object, which Windows
// empties when its handle is closed, even if this process is killed outright.
type group struct{ job windows.Handle }

// now is the performance counter, since time.Now advances in steps of milliseconds here.
func now() time.Duration { return host.Now() }

// start returns the program's group, and the time at which the program began.
func start(cmd *exec.Cmd) (group, time.Duration, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return group{}, 0, err
	}
	g := group{job}
	if err := g.start(cmd); err != nil {
		g.kill()
		return group{}, 0, err
	}
	return g, now(), nil // it has only just been resumed
}

func (g group) start(cmd *exec.Cmd) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
		windows.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION // a crash opens no dialog
	var pinner runtime.Pinner // the call takes the address as a plain number
	pinner.Pin(&limits)
	defer pinner.Unpin()
	if _, err := windows.SetInformationJobObject(g.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return err
	}
	// It starts suspended so that it can have no child outside the job.
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_SUSPENDED | windows.CREATE_NEW_PROCESS_GROUP}
	if err := cmd.Start(); err != nil {
		return err
	}
	err := g.admit(uint32(cmd.Process.Pid))
	if err != nil {
		_, _ = cmd.Process.Kill(), cmd.Wait() // it has not run
	}
	return err
}

func (g group) admit(pid uint32) error {
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, pid)
	if err != nil {
		return err
	}
	err = errors.Join(windows.AssignProcessToJobObject(g.job, process), windows.CloseHandle(process))
	if err != nil {
		return err
	}
	return resume(pid)
}

// resume starts the one thread of a new process, whose handle package exec does not keep.
func resume(pid uint32) error {
	snapshot, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPTHREAD, 0)
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(snapshot) }() // it was only read
	entry := windows.ThreadEntry32{Size: uint32(unsafe.Sizeof(windows.ThreadEntry32{}))}
	for err = windows.Thread32First(snapshot, &entry); err == nil; err = windows.Thread32Next(snapshot, &entry) {
		if entry.OwnerProcessID != pid {
			continue
		}
		thread, err := windows.OpenThread(windows.THREAD_SUSPEND_RESUME, false, entry.ThreadID)
		if err != nil {
			return err
		}
		_, err = windows.ResumeThread(thread)
		return errors.Join(err, windows.CloseHandle(thread))
	}
	return err
}

// kill ends what is left of the group once the program has exited.
func (g group) kill() { _ = windows.CloseHandle(g.job) }

// holdGuard has nothing to do here, because the job objects end the groups when this process dies.
func holdGuard() (release func()) { return func() {} }
