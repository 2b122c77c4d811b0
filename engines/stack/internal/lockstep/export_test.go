package lockstep

import (
	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/simd/lanes"
)

// PlayOneRound plays c in the last lane of group, whose board is the group's end.
// It surveys the board from the memory that place returns.
func PlayOneRound(e engines.Engine[stack.Case, stack.Result], c *stack.Case, group *lanes.Group,
	place func(lanes.Survey) *lanes.Survey,
) []stack.Placed {
	const lane = lanes.Width - 1
	m, k := newMemory(), &e.(*engine).kernels
	m.load(group, lane, c, k)
	k.Survey(&group.Boards[lane][1], &place(m.survey).Cells[0], &m.shapes[c.Size].edges, c.Size)
	group.Left[lane] = lanes.RoundTurns
	k.Round(&group, 1)
	pieces := make([]stack.Placed, len(c.Pieces))
	m.unload(group, lane, c, k.Rule, pieces)
	return pieces
}
