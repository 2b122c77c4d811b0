package king_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/king/avx2"
	"github.com/boardbench/boardbench/engines/king/bitslice"
	"github.com/boardbench/boardbench/engines/king/grid"
	"github.com/boardbench/boardbench/engines/king/neon"
	"github.com/boardbench/boardbench/engines/king/pairs"
	"github.com/boardbench/boardbench/gen"
	"github.com/boardbench/boardbench/internal/rules"
)

type spec = engines.Spec[king.Case, king.Result]

func results(t *testing.T, s spec, cases []king.Case) []king.Result {
	out := make([]king.Result, len(cases))
	require.NoError(t, s.New().Run(t.Context(), cases, out))
	return out
}

// requireExact compares the engines that cut cases into chunks with the reference.
// The tests of enginetest fail if one of them should be available and is not.
func requireExact(t *testing.T, about string, cases ...king.Case) {
	t.Helper()
	want := results(t, grid.Spec(), cases)
	for _, s := range []spec{pairs.Spec(), bitslice.Spec(), avx2.Spec(), neon.Spec()} {
		if s.Usable() == nil {
			require.Equal(t, want, results(t, s, cases), "%s: %s", s.Name, about)
		}
	}
}

func randomMoves(n int) []king.Move {
	random, moves := rand.New(rand.NewPCG(7, 8)), make([]king.Move, n)
	for i := range moves {
		moves[i] = king.Move(random.IntN(8))
	}
	return moves
}

func TestEveryPlacementAndPairOfMoves(t *testing.T) {
	var cases []king.Case
	for i := range 64 * 64 * 64 {
		c := king.Case{King: king.Square(i >> 12), Stone: king.Square(i >> 6 & 63)}
		if c.King != c.Stone {
			c.Moves = []king.Move{king.Move(i >> 3 & 7), king.Move(i & 7)}
			cases = append(cases, c)
		}
	}
	requireExact(t, "two moves", cases...)
}

func TestEveryFamilyAtRandomLengths(t *testing.T) {
	random := rand.New(rand.NewPCG(11, 12))
	for _, family := range gen.King() {
		if family.Write == nil || strings.HasPrefix(family.Name, "worst-") {
			continue // stored cases, whose length is fixed, or another name for a family
		}
		cases := make([]king.Case, 12)
		for i := range cases {
			shape := gen.Shape{Moves: 1 + random.IntN(1<<(7+i))}
			require.NoError(t, family.Fill(t.Context(), shape, random.Uint64(), 0, cases[i:i+1]))
			rules.Symmetry(random.IntN(rules.Symmetries)).Walk(&cases[i])
		}
		requireExact(t, family.Name, cases...)
	}
}

func TestStreamsThatDefeatTheGuess(t *testing.T) {
	const laps = 100_000
	// A king that paces touches no wall, so one that starts elsewhere never meets it.
	pacing := slices.Repeat([]king.Move{king.R, king.T, king.LB}, laps)
	for name, moves := range map[string][]king.Move{
		"never meets":      pacing,
		"drifts, unseen":   slices.Concat(pacing[:30_000], []king.Move{king.T}, pacing),
		"reaches an edge":  slices.Concat(pacing, slices.Repeat([]king.Move{king.L}, 7), pacing),
		"then the corners": slices.Concat(pacing, randomMoves(laps), pacing[1:]),
	} {
		for _, cut := range []int{0, 1, 2, 70_001} {
			requireExact(t, name, king.Case{King: king.At(3, 3), Stone: king.At(2, 3), Moves: moves[:len(moves)-cut]})
		}
	}
}
