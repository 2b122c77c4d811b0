package lockstep_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/internal/lanes"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/engines/stack/avx2"
	"github.com/boardbench/boardbench/engines/stack/avx512"
	"github.com/boardbench/boardbench/engines/stack/internal/lockstep"
	"github.com/boardbench/boardbench/engines/stack/islands"
	"github.com/boardbench/boardbench/engines/stack/neon"
	"github.com/boardbench/boardbench/engines/stack/queue"
)

type engine = engines.Engine[stack.Case, stack.Result]

// eachEngine tests those that can run here. The tests of enginetest fail if one should and cannot.
func eachEngine(t *testing.T, test func(t *testing.T, vector, reference engine)) {
	for _, e := range []struct {
		name string
		spec engines.Spec[stack.Case, stack.Result]
		rule stack.Rule
	}{
		{"newgame/avx2", avx2.Spec(stack.BottomMoves), stack.BottomMoves},
		{"newgame2/avx2", avx2.Spec(stack.AnyMoves), stack.AnyMoves},
		{"newgame2/avx512", avx512.Spec(), stack.AnyMoves},
		{"newgame2/neon", neon.Spec(), stack.AnyMoves},
	} {
		t.Run(e.name, func(t *testing.T) {
			if err := e.spec.Usable(); err != nil {
				t.Skip(err)
			}
			test(t, e.spec.New(), queue.Spec(e.rule).New())
		})
	}
}

func largestBoard(e engine) (size int) {
	for e.Accept(&stack.Case{Size: size + 1}) == nil {
		size++
	}
	return size
}

func randomCase(random *rand.Rand, size, pieces int) stack.Case {
	c := stack.Case{Size: size, Stack: 2 + random.IntN(lanes.Pieces), Turns: 1 + random.Int64N(400)}
	for range size * size {
		c.Cells = append(c.Cells, stack.Colour(random.IntN(5)/2))
	}
	for _, cell := range random.Perm(size * size)[:min(pieces, size*size)] {
		dir := stack.Direction(random.IntN(4))
		c.Pieces = append(c.Pieces, stack.Piece{Row: uint16(cell / size), Col: uint16(cell % size), Dir: dir})
	}
	return c
}

func play(t *testing.T, e engine, cases ...stack.Case) []stack.Result {
	out := make([]stack.Result, len(cases))
	require.NoError(t, e.Run(t.Context(), cases, out))
	return out
}

func TestAgreesWithTheReference(t *testing.T) {
	eachEngine(t, func(t *testing.T, vector, reference engine) {
		random, cases := rand.New(rand.NewPCG(13, 14)), make([]stack.Case, 1000)
		for i := range cases {
			cases[i] = randomCase(random, 1+random.IntN(largestBoard(vector)), 1+random.IntN(lanes.Pieces))
		}
		want := play(t, reference, cases...)
		for i, got := range play(t, vector, cases...) {
			require.Equal(t, want[i], got, "%s", cases[i].Append(nil))
		}
	})
}

// On open boards pieces cross for long before they meet, which an island must not be mistaken for.
func TestLongGamesOnOpenBoards(t *testing.T) {
	eachEngine(t, func(t *testing.T, vector, reference engine) {
		random, cases := rand.New(rand.NewPCG(15, 16)), make([]stack.Case, 400)
		for i := range cases {
			c := randomCase(random, largestBoard(vector)-random.IntN(5), 4+random.IntN(lanes.Pieces-3))
			for cell, colour := range c.Cells {
				if colour == stack.Blue && random.IntN(2) == 0 {
					c.Cells[cell] = stack.White
				}
			}
			c.Turns = 1 + random.Int64N(1500)
			cases[i] = c
		}
		want := play(t, reference, cases...)
		for i, got := range play(t, vector, cases...) {
			require.Equal(t, want[i], got, "%s", cases[i].Append(nil))
		}
	})
}

func TestIslandsAreNotPlayedToTheEnd(t *testing.T) {
	// Ten pieces pace rows of different lengths, so that the whole position takes 55,440 turns to repeat.
	c := stack.Case{Size: 12, Cells: make([]stack.Colour, 12*12), Stack: stack.JudgeStack, Turns: stack.MaxTurns - 1}
	for row := range lanes.Pieces {
		if row > 0 {
			c.Cells[row*12+12-row] = stack.Blue
		}
		c.Pieces = append(c.Pieces, stack.Piece{Row: uint16(row)})
	}
	want := play(t, islands.Spec().New(), c)
	const enough = (lanes.WindowTurns + 22) / lanes.RoundTurns * 2 // a window, and a lap with its stops

	if spec := avx2.Spec(stack.AnyMoves); spec.Usable() == nil {
		vector := spec.New()
		rounds := lockstep.CountRounds[lanes.Vector, lanes.SurveyedBoards](vector)
		require.Equal(t, want, play(t, vector, c))
		require.Less(t, *rounds, enough)
	}
	if spec := avx512.Spec(); spec.Usable() == nil {
		vector := spec.New()
		rounds := lockstep.CountRounds[lanes.WideVector, lanes.PackedBoards](vector)
		require.Equal(t, want, play(t, vector, c))
		require.Less(t, *rounds, enough)
	}
}
