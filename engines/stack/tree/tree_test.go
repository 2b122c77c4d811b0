package tree_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines/enginetest"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/engines/stack/tree"
)

func TestConformance(t *testing.T) {
	require.NoError(t, enginetest.NewGame(tree.Spec(stack.BottomMoves)))
	require.NoError(t, enginetest.NewGame2(tree.Spec(stack.AnyMoves)))
}
