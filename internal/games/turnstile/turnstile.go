// Package turnstile lets goroutines through one at a time, in the order of their tickets.
package turnstile

import "sync"

// A Turnstile admits ticket 0 first. The zero value is ready to use.
type Turnstile struct {
	mutex   sync.Mutex
	changed sync.Cond
	next    int
}

// Enter waits until every lower ticket has entered and left.
func (t *Turnstile) Enter(ticket int) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.changed.L == nil {
		t.changed.L = &t.mutex
	}
	for t.next < ticket {
		t.changed.Wait()
	}
}

// Leave admits the next ticket.
func (t *Turnstile) Leave() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.next++
	t.changed.Broadcast()
}

// IsDue reports whether every lower ticket has entered and left.
func (t *Turnstile) IsDue(ticket int) bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.next == ticket
}
