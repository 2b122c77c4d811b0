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
	"time"
)

// A group is a program and all that it starts: here, a process group.
type group struct{ leader int }

var epoch = time.Now()

func now() time.Duration { return time.Since(epoch) }

// start returns the program's group, and the time at which the program began.
func start(cmd *exec.Cmd) (group, time.Duration, error) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = new(syscall.SysProcAttr)
	}
	cmd.SysProcAttr.Setpgid = true
	began, err := startWatched(cmd, syscall.SIGKILL)
	if err != nil {
		return group{}, 0, err
	}
	g := group{cmd.Process.Pid}
	guard.update(func() { guard.groups = append(guard.groups, g) })
	return g, began, nil
}

// kill ends what is left of the group once the program has exited.
func (g group) kill() {
	_ = syscall.Kill(-g.leader, syscall.SIGKILL) // fails if nobody is left
	isThis := func(other group) bool { return other == g }
	guard.update(func() { guard.groups = slices.DeleteFunc(guard.groups, isThis) })
	killStrays(g.leader)
}

// guard kills the running groups if this process is killed outright. It is a shell that is sent
// the list of groups whenever the list changes. The shell's input ends however this process dies,
// and the shell then kills the groups of the last list. It runs only while someone holds it.
var guard guardShell

const guardScript = `while read -r line; do groups=$line; done; [ -z "$groups" ] || kill -s KILL -- $groups`

type guardShell struct {
	lock    sync.Mutex
	groups  []group
	holders int
	shell   *exec.Cmd // nil if nobody holds the guard, or the system has no shell
	lists   io.WriteCloser
}

// holdGuard keeps the guard running until release is called.
func holdGuard() (release func()) {
	guard.update(func() {
		guard.holders++
		if guard.holders == 1 {
			guard.startShell()
		}
	})
	return func() {
		guard.update(func() {
			guard.holders--
			if guard.holders == 0 {
				guard.stopShell()
			}
		})
	}
}

// update makes a change under the lock, and sends the shell the list of groups.
func (g *guardShell) update(change func()) {
	g.lock.Lock()
	defer g.lock.Unlock()
	change()
	if g.shell == nil {
		return
	}
	var arguments []string
	for _, running := range g.groups {
		arguments = append(arguments, strconv.Itoa(-running.leader))
	}
	_, _ = fmt.Fprintln(g.lists, strings.Join(arguments, " ")) // without the shell, runs still end as usual
}

func (g *guardShell) startShell() {
	shell := exec.Command("/bin/sh", "-c", guardScript)
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // out of reach of the terminal's signals
	lists, err := shell.StdinPipe()
	if err == nil {
		_, err = startWatched(shell, 0)
	}
	if err == nil {
		g.shell, g.lists = shell, lists
	}
}

// stopShell kills the shell before its input ends, so that it leaves any remaining groups alone.
func (g *guardShell) stopShell() {
	if g.shell == nil {
		return
	}
	_ = g.shell.Process.Kill()
	_ = g.shell.Wait() // it closes the input, and has nothing to report
	killStrays(g.shell.Process.Pid)
	g.shell = nil
}
