package program

import (
	"os/exec"
	"slices"
	"sync"
	"time"
)

// Start starts cmd as a child that cannot outlive this process, even if this process is killed
// outright. The child gets a process group of its own, so Ctrl-C reaches only this process, and the
// child's death is never mistaken for a crash; stop the child through the context of cmd.
//
// The caller must call cmd.Wait and then release, which kills whatever the child has left running.
func Start(cmd *exec.Cmd) (release func(), err error) {
	releaseGuard := holdGuard()
	group, _, err := start(cmd)
	if err != nil {
		releaseGuard()
		return nil, err
	}
	return sync.OnceFunc(func() {
		group.kill()
		releaseGuard()
	}), nil
}

// AfterLimit calls expire once the limit has passed, unless stop is called first. Unlike a timer,
// it leaves out any time for which this process is suspended. stop reports whether expire was called.
func AfterLimit(limit time.Duration, expire func()) (stop func() (expired bool)) {
	watch := startStopwatch(now, now(), limit, expire)
	return func() bool {
		_, expired := watch.stop()
		return expired
	}
}

// A Capture is a writer that keeps only the first Head and the last Tail bytes of a child's output.
type Capture struct {
	Head, Tail int
	overflow   func() // if not nil, called when bytes are dropped

	kept    []byte
	dropped bool
}

// Write never fails.
func (c *Capture) Write(data []byte) (int, error) {
	c.kept = append(c.kept, data...)
	if len(c.kept) > c.Head+c.Tail {
		c.kept = slices.Delete(c.kept, c.Head, len(c.kept)-c.Tail)
		c.dropped = true
		if c.overflow != nil {
			c.overflow()
		}
	}
	return len(data), nil
}

// Bytes returns what was kept, with a line "..." where bytes were dropped.
func (c *Capture) Bytes() []byte {
	if !c.dropped {
		return c.kept
	}
	return slices.Concat(c.kept[:c.Head], []byte("\n...\n"), c.kept[c.Head:])
}

// A stopwatch times a run and holds it to its limit, leaving out any time for which
// this process is suspended. No signal tells of every kind of suspension, so it
// looks at the clock often, and takes a long gap between two looks for one.
type stopwatch struct {
	now    func() time.Duration
	limit  time.Duration
	expire func()

	lock    sync.Mutex // guards the rest
	timer   *time.Timer
	last    time.Duration // the clock at the latest look
	times   Times
	expired bool
	stopped bool
}

const (
	lookEvery  = 50 * time.Millisecond
	longestGap = 5 * lookEvery // that a busy machine explains
)

// startStopwatch calls expire once the time since began, by the clock now, reaches the limit.
func startStopwatch(now func() time.Duration, began, limit time.Duration, expire func()) *stopwatch {
	w := &stopwatch{now: now, limit: limit, expire: expire, last: began}
	w.lock.Lock()
	defer w.lock.Unlock()
	w.timer = time.AfterFunc(min(lookEvery, limit), w.tick)
	return w
}

func (w *stopwatch) look() {
	now := w.now()
	if now-w.last > longestGap {
		w.times.suspended = true
		w.times.Wall += min(lookEvery, (w.limit-w.times.Wall)/2) // a guess, which never ends a run
	} else {
		w.times.Wall += now - w.last
	}
	w.last = now
}

func (w *stopwatch) tick() {
	w.lock.Lock()
	defer w.lock.Unlock()
	if w.stopped {
		return
	}
	w.look()
	w.expired = w.times.Wall >= w.limit
	if w.expired {
		w.expire()
	} else {
		w.timer.Reset(min(lookEvery, w.limit-w.times.Wall))
	}
}

// stop returns the time so far, and whether expire was called.
func (w *stopwatch) stop() (_ Times, expired bool) {
	w.lock.Lock()
	defer w.lock.Unlock()
	w.stopped = true
	w.timer.Stop()
	if !w.expired {
		w.look()
	}
	return w.times, w.expired
}
