//go:build unix

package program

import (
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
)

// A guard is a shell that is told which groups are running, a line at a time. When
// its input ends, as it does however this process dies, it kills those of the last line.
// A nil guard does nothing.
type guard struct {
	shell *exec.Cmd
	lines io.WriteCloser

	lock    sync.Mutex
	running []string // as arguments of kill
}

const guardScript = `while read -r line; do groups=$line; done; [ -z "$groups" ] || kill -s KILL -- $groups`

// startGuard returns nil where there is no shell.
func startGuard() *guard {
	shell := exec.Command("/bin/sh", "-c", guardScript)
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // out of reach of the terminal's signals
	lines, err := shell.StdinPipe()
	if err == nil {
		_, err = startWatched(shell, 0)
	}
	if err != nil {
		return nil
	}
	return &guard{shell: shell, lines: lines}
}

// watch puts a group under guard until release is called.
func (g *guard) watch(running group) (release func()) {
	if g == nil {
		return func() {}
	}
	name := strconv.Itoa(-running.leader)
	g.update(func() { g.running = append(g.running, name) })
	return func() {
		g.update(func() { g.running = slices.DeleteFunc(g.running, func(n string) bool { return n == name }) })
	}
}

func (g *guard) update(change func()) {
	g.lock.Lock()
	defer g.lock.Unlock()
	change()
	_, _ = fmt.Fprintln(g.lines, strings.Join(g.running, " ")) // without the shell, runs still end as usual
}

func (g *guard) stop() {
	if g != nil {
		_, _ = g.lines.Close(), g.shell.Wait() // it has nothing to report
		killStrays(g.shell.Process.Pid)
	}
}
