package gen

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/rules"
)

func TestWorstIslandsKeepsCarrying(t *testing.T) {
	family := worstIslands()
	var moves, carried int64
	for _, c := range filled(t, family, family.Shape, 1, 20) {
		counts, err := rules.CountStack(t.Context(), stack.AnyMoves, &c)
		require.NoError(t, err)
		moves, carried = moves+counts.Moves, carried+counts.Carried
	}
	assert.EqualValues(t, 20*stack.JudgeMaxPieces*stack.JudgeTurns, moves, "no game ends")
	assert.Greater(t, 5*carried, moves)
}
