package program

import (
	"sync"
	"time"
)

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
