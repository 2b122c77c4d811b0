package casefile

import (
	"sync"
	"sync/atomic"
	"time"
)

// spinTime is how long the goroutine that is next in line stays awake. Waking one
// that sleeps can take longer than the work that it waits for.
const spinTime = 200 * time.Microsecond

// A Turnstile lets goroutines through one at a time, in the order of their tickets,
// which count from 0. The zero value is ready to use.
type Turnstile struct {
	next    atomic.Int64 // changes only under the mutex
	mutex   sync.Mutex
	changed sync.Cond
}

// IsDue reports whether every lower ticket has entered and left.
func (t *Turnstile) IsDue(ticket int) bool { return t.next.Load() == int64(ticket) }

// Enter waits until the ticket is due.
func (t *Turnstile) Enter(ticket int) {
	for started := time.Now(); t.IsDue(ticket-1) && time.Since(started) < spinTime; {
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.changed.L == nil {
		t.changed.L = &t.mutex
	}
	for !t.IsDue(ticket) {
		t.changed.Wait()
	}
}

// Leave admits the next ticket.
func (t *Turnstile) Leave() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.next.Add(1)
	t.changed.Broadcast()
}
