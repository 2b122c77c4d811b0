//go:build unix

package sampler

import (
	"os"
	"os/exec"
	"syscall"
)

// passPipes lets the command inherit the two files, and returns the numbers by which it knows them.
func passPipes(command *exec.Cmd, orders, replies *os.File) (uintptr, uintptr) {
	command.ExtraFiles = []*os.File{orders, replies}
	return 3, 4
}

// freeze stops every thread of a process, so that its goroutines do not run in another contender's slice.
func freeze(p *os.Process) { _ = p.Signal(syscall.SIGSTOP) } // its next reply shows whether it has ended

func thaw(p *os.Process) { _ = p.Signal(syscall.SIGCONT) }
