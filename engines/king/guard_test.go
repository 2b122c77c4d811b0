//go:build unix

package king_test

import (
	"testing"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/internal/testutil"
)

func TestKernelsReadOnlyTheMoves(t *testing.T) {
	const longest = 1<<18 + 100
	fence, moves := testutil.NewFence(t, longest), randomMoves(longest)
	for _, length := range []int{1, 15, 16, 31, 32, 50, 64, 65, 1024, 1<<14 - 1, 1 << 14, 17 << 10, 1 << 18, longest} {
		for _, atEnd := range []bool{false, true} {
			c := king.Case{King: 3, Moves: testutil.Against(fence, atEnd, moves[:length])}
			requireExact(t, "against a fence", c)
		}
	}
}
