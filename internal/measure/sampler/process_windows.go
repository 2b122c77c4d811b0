package sampler

import (
	"os"
	"os/exec"
	"syscall"
)

// passPipes lets the command inherit the two files, and returns the numbers by which it knows them.
func passPipes(command *exec.Cmd, orders, replies *os.File) (uintptr, uintptr) {
	handles := []syscall.Handle{syscall.Handle(orders.Fd()), syscall.Handle(replies.Fd())}
	for _, handle := range handles {
		// If this fails, so does the start.
		_ = syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT)
	}
	command.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: handles}
	return orders.Fd(), replies.Fd()
}

// freeze does nothing, so a benchmark's own goroutines go on while it waits for its turn.
func freeze(*os.Process) {}

func thaw(*os.Process) {}
