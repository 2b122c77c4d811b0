//go:build unix

package program

import (
	"os/exec"
	"syscall"
)

// A group is a program and all that it starts: here, a process group.
type group struct{ leader int }

func start(cmd *exec.Cmd) (group, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := startWatched(cmd); err != nil {
		return group{}, err
	}
	return group{cmd.Process.Pid}, nil
}

// kill ends what is left of the group once the program has exited.
func (g group) kill() {
	_ = syscall.Kill(-g.leader, syscall.SIGKILL) // fails if nobody is left
	killStrays(g.leader)
}
