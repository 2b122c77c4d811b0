//go:build unix

package program

import (
	"os/exec"
	"syscall"
)

// A family is a program and all that it starts: here, a process group.
type family struct{ leader int }

func start(cmd *exec.Cmd) (family, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := startWatched(cmd); err != nil {
		return family{}, err
	}
	return family{cmd.Process.Pid}, nil
}

// bury ends what is left of the family once the program has exited.
func (f family) bury() {
	_ = syscall.Kill(-f.leader, syscall.SIGKILL) // fails if nobody is left
	buryStrays(f.leader)
}
