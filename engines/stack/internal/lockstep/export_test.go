package lockstep

import (
	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/internal/lanes"
	"github.com/boardbench/boardbench/engines/stack"
)

// PlayOneRound plays c in the last lane of group, whose board is the group's end.
func PlayOneRound[V lanes.AnyVector, B any](vector engines.Engine[stack.Case, stack.Result], c *stack.Case,
	group *lanes.Games[V, B],
) []stack.Placed {
	e, lane := vector.(*engine[V, B]), width[V]()-1
	e.allocate()
	e.load(group, lane, c)
	group.Left[lane] = lanes.RoundTurns
	e.Round(&group, 1)
	pieces := make([]stack.Placed, len(c.Pieces))
	e.unload(group, lane, c, pieces)
	return pieces
}

// SurveyIn gives an engine other scratch memory for its boards.
func SurveyIn(vector engines.Engine[stack.Case, stack.Result], scratch *lanes.Survey) {
	vector.(*engine[lanes.Vector, lanes.SurveyedBoards]).Boards.(*surveyor).scratch = scratch
}

// CountRounds returns a count that each of the engine's rounds will add to.
func CountRounds[V lanes.AnyVector, B any](vector engines.Engine[stack.Case, stack.Result]) *int {
	e, count := vector.(*engine[V, B]), new(int)
	round := e.Round
	e.Round = func(groups **lanes.Games[V, B], n int) {
		*count++
		round(groups, n)
	}
	return count
}
