package hunt

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/measure/blocks"
	"github.com/boardbench/boardbench/internal/rules"
)

// checkSpace walks through a timed goal's space, whose cases go to engines unchecked.
func checkSpace[C any](t *testing.T, goal *Goal[C], validate func(*C) error) {
	t.Helper()
	space, random := goal.timed.space, rules.NewRandom(1)
	c := space.Fresh(&random)
	for step := range 3000 {
		before := string(space.Append(&c, nil))
		next := []func(*rules.Random, *C) C{space.Mutate, space.Vary, space.Shorten}[max(0, step%8-5)](&random, &c)
		require.Equal(t, before, string(space.Append(&c, nil)), "the parent has changed")
		require.NoError(t, validate(&next))
		require.NoError(t, goal.fits(&next))
		c = next
		if step%50 == 0 {
			c = space.Fresh(&random)
		}
	}
}

func TestEveryMutantIsAValidCaseOfTheSearch(t *testing.T) {
	for _, shape := range []Request{{Size: 1}, {Size: 2}, {Size: 5, Pieces: 20}, {}} {
		shape.Goal, shape.Turns = "slowest=auto", 5
		checkSpace(t, goalOf(t, game.NewGame2(), shape), (*stack.Case).Validate)
	}
	for _, moves := range []int{1, 2, 50} {
		goal, err := ForKing(game.KingGame(), Request{Goal: "slowest=auto", Moves: moves})
		require.NoError(t, err)
		checkSpace(t, goal, (*king.Case).Validate)
	}
}

func TestGrowthNamesHotBlocksAndThenRareOnes(t *testing.T) {
	block := func(line int, found, ordinary float64) growth {
		return growth{blocks.Block{Line: line, Statements: 1}, found, ordinary}
	}
	var lines []int
	for _, g := range grownMost([]growth{
		block(1, 9000, 9000), block(2, 1, 0), block(3, 4, 2), block(4, 3000, 1000), block(5, 5000, 10), block(6, 1, 50),
	}) {
		lines = append(lines, g.Line)
	}
	assert.Equal(t, []int{5, 4, 2}, lines)
}
