//go:build unix

package avx2

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/internal/testutil/casetest"
)

func TestReadsOnlyTheMoves(t *testing.T) {
	const window = 64 * longestChunk
	fence, moves := casetest.NewFence(t, window+100), randomMoves(window+100)
	const chunked = shortestChunked
	for _, length := range []int{1, 15, 16, 50, 64, 65, chunked - 1, chunked, chunked + 1024, window, window + 100} {
		for _, atEnd := range []bool{false, true} {
			c := king.Case{King: 3, Stone: 0, Moves: casetest.Against(fence, atEnd, moves[:length])}
			require.Equal(t, byReference(t, c), byLanes(t, c))
		}
	}
}
