//go:build unix

package avx2

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/engines/stack/queue"
	"github.com/boardbench/boardbench/internal/simd/lanes"
	"github.com/boardbench/boardbench/internal/testutil/casetest"
)

func TestKernelsStayWithinTheirMemory(t *testing.T) {
	if err := Spec(stack.AnyMoves).Usable(); err != nil {
		t.Skip(err)
	}
	random := rand.New(rand.NewPCG(9, 10))
	cellFence, scratchFence := casetest.NewFence(t, 256), casetest.NewFence(t, 1<<10)
	groupFence := casetest.NewFence(t, 1<<15)
	for _, rule := range []stack.Rule{stack.BottomMoves, stack.AnyMoves} {
		for size := 1; size <= lanes.MaxSize; size++ {
			for _, atEnd := range []bool{false, true} {
				c := stack.Case{Size: size, Stack: stack.MaxStack, Turns: lanes.RoundTurns}
				for range size * size {
					c.Cells = append(c.Cells, stack.Colour(random.IntN(3)))
				}
				for cell := size*size - 1; cell >= max(0, size*size-lanes.Pieces); cell-- {
					row, col := uint16(cell/size), uint16(cell%size)
					c.Pieces = append(c.Pieces, stack.Piece{Row: row, Col: col, Dir: stack.Direction(cell % 4)})
				}
				c.Cells = casetest.Against(cellFence, atEnd, c.Cells)

				// The last lane's board is the end of a group.
				const lane = lanes.Width - 1
				m, group := newMemory(), &casetest.Against(groupFence, atEnd, make([]lanes.Group, 1))[0]
				m.load(group, lane, &c, rule)
				scratch := &casetest.Against(scratchFence, atEnd, []lanes.Survey{m.survey})[0]
				survey(&group.Boards[lane][1], &scratch.Cells[0], &m.shapes[size].edges, size)
				group.Left[lane] = lanes.RoundTurns
				if rule == stack.BottomMoves {
					playBottomRound(&group, 1)
				} else {
					playAnyRound(&group, 1)
				}

				got, want := make([]stack.Placed, len(c.Pieces)), make([]stack.Result, 1)
				m.unload(group, lane, &c, rule, got)
				require.NoError(t, queue.Spec(rule).New().Run(t.Context(), []stack.Case{c}, want))
				require.Equal(t, want[0].Pieces, got)
			}
		}
	}
}
