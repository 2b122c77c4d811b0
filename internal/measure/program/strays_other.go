//go:build unix && !linux

package program

import "os/exec"

// Only Linux lets a process that has left its group be found again.

func startWatched(cmd *exec.Cmd) error { return cmd.Start() }

func killStrays(int) {}
