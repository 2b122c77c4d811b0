package orbit_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/engines/stack/cycle"
	"github.com/boardbench/boardbench/engines/stack/orbit"
	"github.com/boardbench/boardbench/engines/stack/queue"
	"github.com/boardbench/boardbench/internal/games/game"
)

var propertyCases = flag.Int("cases", 3000, "how many random cases to compare with the reference")

// palettes gives percentages of cells. Few blue ones make long orbits, and many make stuck pieces.
var palettes = []struct{ red, blue int }{
	{33, 33}, {43, 14}, {43, 14}, {50, 0}, {0, 0}, {100, 0}, {90, 5}, {80, 20}, {10, 5}, {0, 20}, {20, 60}, {0, 100},
}

// randomCase returns a case of any shape that the engine holds, up to the given size.
func randomCase(random *rand.Rand, largest int) stack.Case {
	size, palette := 1+max(random.IntN(largest), random.IntN(largest)), palettes[random.IntN(len(palettes))]
	c := stack.Case{Size: size, Cells: make([]stack.Colour, size*size)}
	for i := range c.Cells {
		switch roll := random.IntN(100); {
		case roll < palette.red:
			c.Cells[i] = stack.Red
		case roll < palette.red+palette.blue:
			c.Cells[i] = stack.Blue
		}
	}
	for _, cell := range random.Perm(size * size)[:min(1+random.IntN(16), size*size)] {
		piece := stack.Piece{Row: uint16(cell / size), Col: uint16(cell % size), Dir: stack.Direction(random.IntN(4))}
		c.Pieces = append(c.Pieces, piece)
	}
	c.Stack = []int{4, 2 + random.IntN(16), stack.MaxStack}[random.IntN(3)]
	c.Turns = 1 + random.Int64N([]int64{12, 60, 300, 1500}[random.IntN(4)])
	return c
}

func play(t testing.TB, engine engines.Engine[stack.Case, stack.Result], c stack.Case) stack.Result {
	t.Helper()
	out := make([]stack.Result, 1)
	require.NoError(t, engine.Accept(&c))
	require.NoError(t, engine.Run(t.Context(), []stack.Case{c}, out))
	return out[0]
}

func requireAgreement(t *testing.T, engine, other engines.Engine[stack.Case, stack.Result], c stack.Case) {
	t.Helper()
	got, want := play(t, engine, c), play(t, other, c)
	if !got.Equal(&want) {
		require.Equal(t, want, got, "%s", c.Append(nil))
	}
}

func TestRandomCasesEndAsInTheReference(t *testing.T) {
	random := rand.New(rand.NewPCG(17780, 1))
	engine, reference := orbit.Spec().New(), queue.Spec(stack.BottomMoves).New()
	for range *propertyCases {
		requireAgreement(t, engine, reference, randomCase(random, 15))
	}
}

// The reference cannot play so many turns, and cycle can only on small boards.
func TestHugeLimitsEndAsInCycle(t *testing.T) {
	random := rand.New(rand.NewPCG(17780, 2))
	engine, other := orbit.Spec().New(), cycle.Spec(stack.BottomMoves).New()
	for range *propertyCases / 6 {
		c := randomCase(random, 9)
		c.Turns = stack.MaxTurns>>random.IntN(40) - random.Int64N(1000)
		requireAgreement(t, engine, other, c)
	}
}

// Two lone pieces with periods of 28 and 26 turns meet at any time up to turn 364, or never.
func TestEveryPhaseOfTwoCrossingPieces(t *testing.T) {
	const size = 15
	engine, reference := orbit.Spec().New(), queue.Spec(stack.BottomMoves).New()
	c := stack.Case{Size: size, Cells: make([]stack.Colour, size*size), Stack: 2, Turns: 400}
	c.Cells[size*size-1] = stack.Blue
	var latest int64
	for col := range uint16(size) {
		for row := uint16(1); row < size-1; row++ {
			across := stack.Piece{Col: col, Dir: stack.Left}
			down := stack.Piece{Row: row, Col: size - 1, Dir: stack.Down}
			for _, c.Pieces = range [][]stack.Piece{{across, down}, {down, across}} {
				requireAgreement(t, engine, reference, c)
				latest = max(latest, play(t, engine, c).Turn)
			}
		}
	}
	assert.Greater(t, latest, int64(300))
}

func longPeriod(t testing.TB) stack.Case {
	t.Helper()
	cases, err := game.NewGame().Read(t.Context(), "testdata/period.in", func(warning string) { t.Error(warning) })
	require.NoError(t, err)
	return cases[0]
}

func TestWholeLapsOfALongPeriodChangeNothing(t *testing.T) {
	const period = 4_354_851_930
	c, engine := longPeriod(t), orbit.Spec().New()
	want := play(t, queue.Spec(stack.BottomMoves).New(), c)
	c.Turns += (stack.MaxTurns/period - 1) * period
	assert.Equal(t, want, play(t, engine, c))
	c.Turns += period / 2
	assert.NotEqual(t, want, play(t, engine, c))
}

// BenchmarkLongPeriod shows that the cost does not follow the turn limit.
func BenchmarkLongPeriod(b *testing.B) {
	for _, turns := range []int64{stack.JudgeTurns, 1e9, stack.MaxTurns} {
		b.Run(fmt.Sprint("turns=", turns), func(b *testing.B) {
			engine, cases, out := orbit.Spec().New(), []stack.Case{longPeriod(b)}, make([]stack.Result, 1)
			cases[0].Turns = turns
			var err error
			for b.Loop() {
				err = engine.Run(b.Context(), cases, out)
			}
			require.NoError(b, err)
		})
	}
}

func TestDeclinesWhatItCannotHold(t *testing.T) {
	engine := orbit.Spec().New()
	require.NoError(t, engine.Accept(&stack.Case{Size: 15, Pieces: make([]stack.Piece, 16)}))
	assert.ErrorContains(t, engine.Accept(&stack.Case{Size: 16, Pieces: make([]stack.Piece, 1)}), "15 by 15")
	assert.ErrorContains(t, engine.Accept(&stack.Case{Size: 15, Pieces: make([]stack.Piece, 17)}), "16 pieces")
}
