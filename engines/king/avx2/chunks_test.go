package avx2

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/king/grid"
)

func play(t *testing.T, spec engines.Spec[king.Case, king.Result], c king.Case) king.Result {
	if err := spec.Usable(); err != nil {
		t.Skip(err)
	}
	out := make([]king.Result, 1)
	require.NoError(t, spec.New().Run(t.Context(), []king.Case{c}, out))
	return out[0]
}

func byReference(t *testing.T, c king.Case) king.Result { return play(t, grid.Spec(), c) }
func byLanes(t *testing.T, c king.Case) king.Result     { return play(t, Spec(), c) }

func randomMoves(n int) []king.Move {
	random, moves := rand.New(rand.NewPCG(7, 8)), make([]king.Move, n)
	for i := range moves {
		moves[i] = king.Move(random.IntN(8))
	}
	return moves
}

func TestExactOnStreamsThatDefeatTheGuess(t *testing.T) {
	const laps = 200_000
	// A king that paces touches no wall, so one that starts elsewhere never meets it.
	pacing := slices.Repeat([]king.Move{king.R, king.T, king.LB}, laps)
	streams := map[string][]king.Move{
		"never meets":      pacing,
		"drifts, unseen":   slices.Concat(pacing[:3000], []king.Move{king.T}, pacing),
		"reaches an edge":  slices.Concat(pacing, slices.Repeat([]king.Move{king.L}, 7), pacing),
		"then the corners": slices.Concat(pacing, randomMoves(laps), pacing[1:]),
	}
	for name, moves := range streams {
		for _, cut := range []int{0, 1, 2, 70_001} {
			c := king.Case{King: king.At(3, 3), Stone: king.At(2, 3), Moves: moves[:len(moves)-cut]}
			assert.Equal(t, byReference(t, c), byLanes(t, c), name)
		}
	}

	window := streams["never meets"][:64*longestChunk]
	_, played, mended := playWindow(king.Result{King: king.At(3, 3), Stone: king.At(2, 3)}, window, longestChunk)
	assert.Greater(t, mended, played/2, "the stream should defeat the guess")
}

func TestGuessesHoldOnRandomMoves(t *testing.T) {
	byLanes(t, king.Case{Stone: 1})
	_, played, mended := playWindow(king.Result{King: 20, Stone: 0}, randomMoves(64*longestChunk), longestChunk)
	assert.Equal(t, 64*longestChunk, played)
	assert.Less(t, mended, played/20)
}
