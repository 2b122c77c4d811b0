package turnstile

import (
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTicketsPassInOrderWhetherTheyWaitOrPost(t *testing.T) {
	const tickets = 300
	var gate Turnstile
	var passed []int
	var group sync.WaitGroup
	for _, ticket := range rand.New(rand.NewPCG(1, 2)).Perm(tickets) {
		pass := func() { passed = append(passed, ticket) }
		group.Go(func() {
			if ticket%3 != 0 {
				gate.Post(ticket, pass)
				return
			}
			gate.Enter(ticket)
			pass()
			gate.Leave()
		})
	}
	group.Wait()
	assert.Len(t, passed, tickets)
	assert.True(t, slices.IsSorted(passed))
}
