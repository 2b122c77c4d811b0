//go:build unix

package program

import (
	"os/exec"
	"syscall"
	"time"
)

// A group is a program and all that it starts: here, a process group.
type group struct{ leader int }

var epoch = time.Now()

func now() time.Duration { return time.Since(epoch) }

// start returns the program's group, and the time at which the program began.
func start(cmd *exec.Cmd) (group, time.Duration, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	began, err := startWatched(cmd, syscall.SIGKILL)
	if err != nil {
		return group{}, 0, err
	}
	return group{cmd.Process.Pid}, began, nil
}

// kill ends what is left of the group once the program has exited.
func (g group) kill() {
	_ = syscall.Kill(-g.leader, syscall.SIGKILL) // fails if nobody is left
	killStrays(g.leader)
}
