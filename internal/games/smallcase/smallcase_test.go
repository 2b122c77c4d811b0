package smallcase

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/rules"
)

func TestEveryCaseIsOneThatTheJudgeCouldSet(t *testing.T) {
	requireJudgeValid(t, game.NewGame(), Stack(stack.BottomMoves), (*stack.Case).Validate)
	requireJudgeValid(t, game.NewGame2(), Stack(stack.AnyMoves), (*stack.Case).Validate)
	requireJudgeValid(t, game.KingGame(), King(), (*king.Case).Validate)
}

func requireJudgeValid[C, R any](t *testing.T, g *game.Game[C, R], space Space[C], validate func(*C) error) {
	random := rand.New(rand.NewPCG(1, 1))
	for n := range 40 {
		c := space.Nth(1, n)
		made := slices.Concat(space.Mirrors(&c), slices.Collect(space.Cuts(&c)))
		for range 50 {
			made = append(made, space.Vary(random, &c))
		}
		require.Equal(t, space.Nth(1, n), c, "the case was changed, or does not follow from its seed")
		for _, other := range made {
			require.NoError(t, validate(&other))
			require.NoError(t, g.WithinJudgeLimits(&other))
		}
	}
}

func TestMirrorsAreTheSameGame(t *testing.T) {
	b := boards{stack.AnyMoves}
	for n := range 20 {
		board, walk := Stack(b.rule).Nth(1, n), King().Nth(1, n)
		for _, image := range Stack(stack.AnyMoves).Mirrors(&board) {
			assert.Equal(t, b.cost(&board), b.cost(&image))
		}
		for _, image := range King().Mirrors(&walk) {
			assert.Equal(t, rules.CountKing(&walk), rules.CountKing(&image))
		}
	}
}

func TestMostDrawnGamesEnd(t *testing.T) {
	for _, rule := range []stack.Rule{stack.BottomMoves, stack.AnyMoves} {
		ended := 0
		for n := range 100 {
			if c := Stack(rule).Nth(1, n); (boards{rule}).play(&c, stack.JudgeTurns).turn > 0 {
				ended++
			}
		}
		assert.Greater(t, ended, 60)
		assert.Less(t, ended, 100)
	}
}

func TestGeneratedGamesEndOnEveryHeight(t *testing.T) {
	for _, rule := range []stack.Rule{stack.BottomMoves, stack.AnyMoves} {
		heights := map[int]int{}
		for n := range 200 {
			c := Stack(rule).Nth(1, n)
			heights[boards{rule}.play(&c, stack.JudgeTurns).height]++
		}
		t.Log(heights)
		for height := 4; height <= 6; height++ {
			assert.GreaterOrEqual(t, heights[height], 5, "games that end on a stack of %d", height)
		}
	}
}
