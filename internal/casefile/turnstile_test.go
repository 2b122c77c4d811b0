package casefile

import (
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTicketsPassInOrder(t *testing.T) {
	const tickets = 300
	var gate Turnstile
	var passed []int
	var group sync.WaitGroup
	for _, ticket := range rand.New(rand.NewPCG(1, 2)).Perm(tickets) {
		group.Go(func() {
			gate.Enter(ticket)
			passed = append(passed, ticket)
			gate.Leave()
		})
	}
	group.Wait()
	assert.Len(t, passed, tickets)
	assert.True(t, slices.IsSorted(passed))
}
