package casefile

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines/king"
)

func TestSampleIsEvenSeededAndInOrder(t *testing.T) {
	const total, most = 10_000, 1000
	var text strings.Builder
	for i := range total {
		fmt.Fprintf(&text, "1 1 turns=%d\n0\n1 1 1\n%[1]d\n", i+1)
	}
	numbers := func(seed uint64) (turns []int64) {
		file, err := ReadSample(t.Context(), Stack(), "f", strings.NewReader(text.String()), most, seed)
		require.NoError(t, err)
		require.EqualValues(t, total, file.Total)
		require.Len(t, file.Claims, most)
		for _, claim := range file.Claims {
			turns = append(turns, file.Cases[claim.Case].Turns)
			require.Equal(t, strconv.FormatInt(turns[claim.Case], 10)+"\n", claim.Answer)
		}
		return turns
	}
	got := numbers(1)
	assert.True(t, slices.IsSorted(got))
	assert.Equal(t, got, numbers(1))
	assert.NotEqual(t, got, numbers(2))
	for tenth := 1; tenth < 10; tenth++ {
		assert.InDelta(t, tenth*total/10, got[tenth*most/10], 0.05*total)
	}
}

func TestSampledLongCasesAreWhole(t *testing.T) {
	const moves = 150_000
	var text string
	for move := range king.T + 1 {
		text += fmt.Sprintf("A1 A2 %d\n", moves) + strings.Repeat(move.String()+"\n", moves)
	}
	for seed := range uint64(6) {
		file, err := ReadSample(t.Context(), King(), "f", strings.NewReader(text), 2, seed)
		require.NoError(t, err)
		require.Len(t, file.Cases, 2)
		for _, c := range file.Cases {
			assert.True(t, slices.Equal(slices.Repeat(c.Moves[:1], moves), c.Moves))
		}
	}
}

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
