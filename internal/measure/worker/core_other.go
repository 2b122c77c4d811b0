//go:build !linux

package worker

// OnOneCore calls start. Only on Linux does it keep the processes that it starts on one core.
func OnOneCore(start func()) { start() }
