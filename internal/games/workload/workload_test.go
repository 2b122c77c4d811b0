package workload

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/gen"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/rules"
)

func TestRecipes(t *testing.T) {
	for _, name := range game.Names() {
		recipes, err := Of(game.Builtin(), name)
		require.NoError(t, err)
		quick, names, sweeps := 0, map[string]bool{}, map[string][]int{}
		for _, r := range recipes {
			assert.False(t, names[r.Name], "%s %s twice", name, r.Name)
			assert.True(t, 1 <= r.MinSlice && r.MinSlice <= r.Cases, r.Name)
			names[r.Name] = true
			if r.Quick {
				quick++
			}
			if r.Kind == result.Scale {
				sweeps[r.Axis] = append(sweeps[r.Axis], r.X)
			} else {
				assert.NotEmpty(t, r.Why, r.Name)
			}
		}
		assert.Equal(t, 3, quick, name)
		for axis, xs := range sweeps {
			assert.GreaterOrEqual(t, xs[len(xs)-1]/xs[0], 1000, "%s %s spans three decades", name, axis)
		}
	}
}

func TestKingPoolsAreDistinctAndTooLargeToLearn(t *testing.T) {
	g := game.KingGame()
	for _, r := range King(g) {
		if r.Kind != result.Typical {
			continue
		}
		r = r.Shortened()
		pool, err := Build(t.Context(), g, r, result.DefaultSeed)
		require.NoError(t, err)
		seen := map[string]bool{}
		for i := range pool.Cases {
			seen[string(pool.Cases[i].Append(nil))] = true
		}
		assert.Len(t, seen, r.Cases, r.Name)
		assert.GreaterOrEqual(t, pool.Tally.Moves(0, r.MinSlice), int64(Unlearnable), r.Name)
		assert.Equal(t, int64(r.Shape.Moves), pool.Tally.Moves(r.Cases-1, 1), r.Name)
	}
}

func TestEveryStackingRecipeBuildsAndHeightsAreTrue(t *testing.T) {
	for _, g := range []*game.Stack{game.NewGame(), game.NewGame2()} {
		for _, r := range Stacking(g) {
			family, err := g.Family(r.Family)
			require.NoError(t, err)
			cases, out := make([]stack.Case, 1), make([]stack.Result, 1)
			require.NoError(t, family.Fill(t.Context(), r.Shape, result.DefaultSeed, 0, cases), r.Name)
			if r.Axis != "height" {
				continue
			}
			cases[0].Turns = 1
			require.NoError(t, g.Auto().New().Run(t.Context(), cases, out))
			tallest := 0
			for _, piece := range out[0].Pieces {
				tallest = max(tallest, int(piece.Level)+1)
			}
			assert.Equal(t, r.X, tallest, g.Name)
		}
	}
}

func TestShortcutsCountAsTheRulesDo(t *testing.T) {
	for _, g := range []*game.Stack{game.NewGame(), game.NewGame2()} {
		for _, r := range []Recipe{
			{Family: "random", Cases: 300, Shape: gen.Shape{Size: 6, Pieces: 10, Stack: 4, Turns: 60}},
			{Family: "random", Cases: 100, Shape: gen.Shape{Size: 7, Pieces: 40, Stack: 14, Turns: 40}},
			{Family: "random", Cases: 3, Shape: gen.Shape{Size: 1, Pieces: 1, Stack: 2, Turns: 5}},
			{Family: "towers", Cases: 3, Shape: gen.Shape{Size: 20, Pieces: 60, Stack: 61, Turns: 30}},
		} {
			pool, err := Build(t.Context(), g, r, result.DefaultSeed)
			require.NoError(t, err)
			for i := range pool.Cases {
				want, err := rules.CountStack(t.Context(), g.Rule, &pool.Cases[i])
				require.NoError(t, err)
				require.Equal(t, want.Moves, pool.Tally.Moves(i, 1), "%s\n%s", g.Name, pool.Cases[i].Append(nil))
			}
		}
		endless := gen.Shape{Size: 2, Pieces: 1, Stack: 2, Turns: stack.MaxTurns}
		_, err := Build(t.Context(), g, Recipe{Family: "random", Cases: 1, Shape: endless}, result.DefaultSeed)
		assert.ErrorContains(t, err, "too long to be a workload")
	}
}

func checkWorstFamilies[C, R any](t *testing.T, g *game.Game[C, R], recipes []Recipe) {
	for _, spec := range g.Engines {
		worst, err := g.Family("worst-" + spec.Name)
		require.NoError(t, err, "go run ./scripts/results adds the engine to gen/worst.txt")
		isMeasured := slices.ContainsFunc(recipes, func(r Recipe) bool {
			return r.Shape == worst.Shape && strings.HasSuffix(worst.About, " "+r.Family)
		})
		assert.True(t, isMeasured, "%s %s is no workload any more: go run ./scripts/results", g.Name, worst.Name)
	}
}

func TestEveryEngineHasAWorstFamilyThatIsAWorkload(t *testing.T) {
	checkWorstFamilies(t, game.NewGame(), Stacking(game.NewGame()))
	checkWorstFamilies(t, game.NewGame2(), Stacking(game.NewGame2()))
	checkWorstFamilies(t, game.KingGame(), King(game.KingGame()))
}

func TestARecipeGivesTheCommandForItsCases(t *testing.T) {
	towers := Stacking(game.NewGame())[2]
	const command = "boardbench gen newgame --family towers --size 128 --pieces 6000 --stack 2147483647 --turns "
	assert.Equal(t, command+"1000 --count 2", towers.Command)
	assert.Equal(t, command+"200 --count 2", towers.Shortened().Command)
	assert.Equal(t, "boardbench gen king --family random --moves 50 --count 16384", King(game.KingGame())[0].Command)
}
