//go:build unix

package lockstep_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines/internal/lanes"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/engines/stack/internal/lockstep"
	"github.com/boardbench/boardbench/internal/testutil"
)

func TestKernelsStayWithinTheirMemory(t *testing.T) {
	eachEngine(t, func(t *testing.T, vector, reference engine) {
		random := rand.New(rand.NewPCG(9, 10))
		cellFence, surveyFence := testutil.NewFence(t, 256), testutil.NewFence(t, 1<<10)
		groupFence := testutil.NewFence(t, 1<<16)
		for size := 1; size <= largestBoard(vector); size++ {
			for _, atEnd := range []bool{false, true} {
				c := randomCase(random, size, 0)
				c.Stack, c.Turns = stack.MaxStack, lanes.RoundTurns
				for cell := size*size - 1; cell >= max(0, size*size-lanes.Pieces); cell-- {
					row, col := uint16(cell/size), uint16(cell%size)
					c.Pieces = append(c.Pieces, stack.Piece{Row: row, Col: col, Dir: stack.Direction(cell % 4)})
				}
				c.Cells = testutil.Against(cellFence, atEnd, c.Cells)
				var got []stack.Placed
				if largestBoard(vector) == lanes.PackedSize {
					group := &testutil.Against(groupFence, atEnd, make([]lanes.WideGroup, 1))[0]
					got = lockstep.PlayOneRound(vector, &c, group)
				} else {
					lockstep.SurveyIn(vector, &testutil.Against(surveyFence, atEnd, make([]lanes.Survey, 1))[0])
					group := &testutil.Against(groupFence, atEnd, make([]lanes.Group, 1))[0]
					got = lockstep.PlayOneRound(vector, &c, group)
				}
				require.Equal(t, play(t, reference, c)[0].Pieces, got)
			}
		}
	})
}
