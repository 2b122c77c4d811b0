//go:build unix && !linux

package program

import (
	"os/exec"
	"syscall"
	"time"
)

// Only Linux lets a process that has left its group be found again.

func startWatched(cmd *exec.Cmd, _ syscall.Signal) (time.Duration, error) { return now(), cmd.Start() }

func killStrays(int) {}
