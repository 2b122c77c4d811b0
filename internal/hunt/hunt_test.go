package hunt

import (
	"context"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/games/game"
)

func stackGames() []*game.Stack { return []*game.Stack{game.NewGame(), game.NewGame2()} }

func goalOf(t *testing.T, g *game.Stack, request Request) *Goal[stack.Case] {
	t.Helper()
	goal, err := ForStack(g, request)
	require.NoError(t, err)
	return goal
}

// found returns the confirmed best case of a search.
func found[C any](t *testing.T, goal *Goal[C], search Search[C]) Scored[C] {
	t.Helper()
	best, evals, err := goal.Run(t.Context(), search)
	require.NoError(t, err)
	require.NotNil(t, best)
	require.LessOrEqual(t, evals, search.Evals)
	require.NoError(t, goal.Confirm(t.Context(), *best))
	return *best
}

func TestEndsAtFindsTheExactTurnInJudgeFormat(t *testing.T) {
	for _, g := range stackGames() {
		for goal, turn := range map[string]int64{"ends-at=1": 1, "ends-at=37": 37} {
			best := found(t, goalOf(t, g, Request{Goal: goal}), Search[stack.Case]{Seed: 1, Evals: 100_000})
			assert.Equal(t, turn, best.Score)
			assert.NoError(t, best.Case.WithinJudgeLimits())
		}
	}
}

func TestASeedGivesTheSameCaseOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, request := range []Request{
		{Goal: "longest", Size: 7, Pieces: 7},
		{Goal: "period", Size: 6},
		{Goal: "work=reversals", Turns: 20},
		{Goal: "ends-at=150", Size: 5},
	} {
		for _, g := range stackGames() {
			var results []Scored[stack.Case]
			for _, cores := range []int{1, 5} {
				runtime.GOMAXPROCS(cores)
				results = append(results, found(t, goalOf(t, g, request), Search[stack.Case]{Seed: 4, Evals: 3000}))
			}
			assert.Equal(t, results[0], results[1], "%s %+v", g.Name, request)
			again, err := goalOf(t, g, request).Assess(t.Context(), results[0].Case)
			require.NoError(t, err)
			assert.Equal(t, results[0], again, "%s %+v", g.Name, request)
		}
	}
}

func TestConfirmationRefusesAWrongScore(t *testing.T) {
	for _, name := range []string{"longest", "period"} {
		goal := goalOf(t, game.NewGame2(), Request{Goal: name, Size: 5})
		best := found(t, goal, Search[stack.Case]{Seed: 1, Evals: 300})
		for _, wrong := range []int64{best.Score - 1, best.Score + 1, 2 * best.Score} {
			err := goal.Confirm(t.Context(), Scored[stack.Case]{best.Case, wrong})
			assert.ErrorContains(t, err, "but for the reference engine", name)
		}
	}
}

func TestEarlierCasesAreMergedAndSmallBoardsPadded(t *testing.T) {
	g := game.NewGame()
	small := found(t, goalOf(t, g, Request{Goal: "longest", Size: 6}), Search[stack.Case]{Seed: 1, Evals: 3000})
	goal := goalOf(t, g, Request{Goal: "longest"})
	earlier, err := goal.Assess(t.Context(), small.Case)
	require.NoError(t, err)
	best := found(t, goal, Search[stack.Case]{Seed: 2, Evals: 1, From: []Scored[stack.Case]{earlier}})
	assert.Equal(t, small.Score, best.Score)
	assert.Equal(t, stack.JudgeMaxSize, best.Case.Size)

	_, err = goalOf(t, g, Request{Goal: "longest", Size: 5}).Assess(t.Context(), small.Case)
	assert.ErrorContains(t, err, "--size 6")
}

func TestACancelledSearchKeepsItsBest(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	goal := goalOf(t, game.NewGame2(), Request{Goal: "work=bounces", Turns: 2})
	best, _, err := goal.Run(ctx, Search[stack.Case]{Report: func(_ int64, best *Scored[stack.Case]) error {
		if best != nil {
			cancel()
		}
		return nil
	}})
	require.NoError(t, err)
	assert.Equal(t, int64(20), best.Score)
}

func TestTheOptimizerFindsTheMostPushes(t *testing.T) {
	// Six pushes cross the board; a seventh needs a step round the stone first.
	for moves, want := range map[int]int64{1: 1, 6: 6, 7: 6, 8: 7} {
		goal, err := ForKing(game.KingGame(), Request{Goal: "work=pushes", Moves: moves})
		require.NoError(t, err)
		assert.Equal(t, want, found(t, goal, Search[king.Case]{Evals: 1}).Score, "%d moves", moves)
	}
	goal, err := ForKing(game.KingGame(), Request{Goal: "work=pushes", Moves: 2*horizon + 7})
	require.NoError(t, err)
	assert.Greater(t, found(t, goal, Search[king.Case]{Evals: 1}).Score, int64(2*horizon*8/10))
}
