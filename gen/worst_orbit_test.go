package gen

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines/stack"
)

func TestWorstOrbitKeepsJoining(t *testing.T) {
	family := worstOrbit()
	cases := filled(t, family, family.Shape, 1, 20)
	out := make([]stack.Result, len(cases))
	require.NoError(t, fastest(stack.BottomMoves).Run(t.Context(), cases, out))
	joins := 0
	for _, result := range out {
		assert.EqualValues(t, stack.NoStack, result.Turn)
		for _, piece := range result.Pieces {
			joins += min(1, int(piece.Level))
		}
	}
	assert.Greater(t, joins, 7*len(cases), "of nine a game at most")
}
