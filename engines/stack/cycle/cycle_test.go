package cycle_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines/enginetest"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/engines/stack/cycle"
)

func TestConformance(t *testing.T) {
	require.NoError(t, enginetest.NewGame(cycle.Spec(stack.BottomMoves)))
	require.NoError(t, enginetest.NewGame2(cycle.Spec(stack.AnyMoves)))
}
