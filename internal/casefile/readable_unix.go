//go:build unix

package casefile

import (
	"io"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// readable reports whether r gets something to read within the wait.
func readable(r io.Reader, wait time.Duration) (ready bool) {
	file, ok := r.(syscall.Conn)
	if !ok || wait <= 0 {
		return false
	}
	conn, err := file.SyscallConn()
	if err != nil {
		return false
	}
	err = conn.Control(func(fd uintptr) {
		n, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, int(wait.Milliseconds()))
		ready = n > 0 && err == nil
	})
	return ready && err == nil
}
