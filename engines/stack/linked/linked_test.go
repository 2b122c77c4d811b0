package linked_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines/enginetest"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/engines/stack/linked"
)

func TestConformance(t *testing.T) {
	require.NoError(t, enginetest.NewGame(linked.Spec(stack.BottomMoves)))
	require.NoError(t, enginetest.NewGame2(linked.Spec(stack.AnyMoves)))
}
