// Package turnstile lets goroutines through one at a time, in the order of their tickets.
package turnstile

import (
	"sync"
	"sync/atomic"
	"time"
)

// patience is how long the goroutine that is next in line spins. Waking one that
// sleeps can take longer than the work that it waits for.
const patience = 200 * time.Microsecond

// A Turnstile admits ticket 0 first. The zero value is ready to use.
type Turnstile struct {
	next    atomic.Int64
	mutex   sync.Mutex
	changed sync.Cond
	posted  map[int64]func()
}

// Enter waits until every lower ticket has entered and left.
func (t *Turnstile) Enter(ticket int) {
	ahead := func() int64 { return int64(ticket) - t.next.Load() }
	if ahead() == 1 {
		for started := time.Now(); ahead() > 0 && time.Since(started) < patience; {
		}
	}
	if ahead() == 0 {
		return
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.changed.L == nil {
		t.changed.L = &t.mutex
	}
	for ahead() > 0 {
		t.changed.Wait()
	}
}

// Leave admits the next ticket, after doing any tasks that were posted for it and those after it.
func (t *Turnstile) Leave() {
	for {
		t.mutex.Lock()
		ticket := t.next.Add(1)
		task := t.posted[ticket]
		delete(t.posted, ticket)
		t.changed.Broadcast()
		t.mutex.Unlock()
		if task == nil {
			return
		}
		task()
	}
}

// Post has the task done in the ticket's turn without waiting for it: at once if
// the turn has come, or else by the goroutine that leaves just before.
func (t *Turnstile) Post(ticket int, task func()) {
	t.mutex.Lock()
	isDue := t.next.Load() == int64(ticket)
	if !isDue {
		if t.posted == nil {
			t.posted = map[int64]func(){}
		}
		t.posted[int64(ticket)] = task
	}
	t.mutex.Unlock()
	if isDue {
		task()
		t.Leave()
	}
}
