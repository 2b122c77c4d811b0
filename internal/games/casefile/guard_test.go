//go:build unix

package casefile

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/internal/testutil/casetest"
)

func TestMovesStayWithinTheirBuffers(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	textFence, moveFence := casetest.NewFence(t, 1024), casetest.NewFence(t, 1024)
	for count := 1; count < 200; count++ {
		var want []king.Move
		var text []byte
		for range count {
			move := king.Move(random.IntN(4 + 4*(count%2))) // short lines fill a block with the most moves
			want, text = append(want, move), append(text, move.String()+"\n"...)
		}
		for _, atEnd := range []bool{false, true} {
			for _, wanted := range []int{1, count/2 + 1, count} {
				moves := casetest.Against(moveFence, atEnd, make([]king.Move, wanted+moveSlack))
				_, n := cleanMoves(casetest.Against(textFence, atEnd, text), 0, moves, wanted)
				require.Equal(t, want[:wanted], moves[:n])
			}
		}
	}
}
