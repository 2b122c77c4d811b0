package islands

import (
	"flag"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/engines/stack/cycle"
	"github.com/boardbench/boardbench/engines/stack/queue"
)

var caseCount = flag.Int("cases", 2000, "how many random cases are compared with the reference")

// randomCase returns a case of any shape that the engine holds, with any mix of colours.
func randomCase(random *rand.Rand) stack.Case {
	size := max(1+random.IntN(maxSize), 1+random.IntN(maxSize))
	c := stack.Case{Size: size, Cells: make([]stack.Colour, size*size)}
	c.Stack = []int{2, 3, 4, 4, 4, 5, 6, stack.MaxStack}[random.IntN(8)]
	c.Turns = 1 + random.Int64N([]int64{20, 300, 1200}[random.IntN(3)])
	blue, red := []int{0, 8, 14, 14, 22, 33, 60}[random.IntN(7)], []int{0, 50, 50, 100}[random.IntN(4)]
	for i := range c.Cells {
		if random.IntN(100) < blue {
			c.Cells[i] = stack.Blue
		} else if random.IntN(100) < red {
			c.Cells[i] = stack.Red
		}
	}
	for _, cell := range random.Perm(size * size)[:1+random.IntN(min(maxPieces, size*size))] {
		dir := stack.Direction(random.IntN(4))
		c.Pieces = append(c.Pieces, stack.Piece{Row: uint16(cell / size), Col: uint16(cell % size), Dir: dir})
	}
	return c
}

func requireSame(t *testing.T, reference, e engines.Engine[stack.Case, stack.Result], c stack.Case) {
	t.Helper()
	var want, got [1]stack.Result
	require.NoError(t, reference.Run(t.Context(), []stack.Case{c}, want[:]))
	require.NoError(t, e.Run(t.Context(), []stack.Case{c}, got[:]))
	if !want[0].Equal(&got[0]) {
		require.Equal(t, want, got, "%s", c.Append(nil))
	}
}

func TestAgreesWithTheReference(t *testing.T) {
	random, reference, e := rand.New(rand.NewPCG(1, 2)), queue.Spec(stack.AnyMoves).New(), Spec().New()
	for range *caseCount {
		requireSame(t, reference, e, randomCase(random))
	}
}

func TestHugeLimitsAgreeWithCycle(t *testing.T) {
	random, reference, e := rand.New(rand.NewPCG(3, 4)), cycle.Spec(stack.AnyMoves).New(), Spec().New().(*engine)
	givenUp := 0
	for range 300 {
		c := randomCase(random)
		c.Pieces, c.Turns = c.Pieces[:min(5, len(c.Pieces))], stack.MaxTurns-random.Int64N(1000)
		requireSame(t, reference, e, c)
		if !e.game.play(&c, new(stack.Result)) {
			givenUp++
		}
	}
	assert.Positive(t, givenUp)
	assert.Less(t, givenUp, 60)
}

// Pieces that pace rows of their own repeat as a whole only after the least common multiple of their periods.
func TestPiecesThatNeverMeetAreNotPlayedToTheEnd(t *testing.T) {
	const size = 12
	c := stack.Case{Size: size, Cells: make([]stack.Colour, size*size), Stack: stack.JudgeStack, Turns: 5000}
	for row := range stack.JudgeMaxPieces {
		c.Cells[row*size+size-1-row] = stack.Blue
		c.Pieces = append(c.Pieces, stack.Piece{Row: uint16(row)})
	}
	e := Spec().New().(*engine)
	requireSame(t, queue.Spec(stack.AnyMoves).New(), e, c)
	assert.LessOrEqual(t, e.game.turn(e.game.now), uint(firstWindow+2))
}
