package timed

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/hunt"
	"github.com/boardbench/boardbench/internal/measure/blocks"
	"github.com/boardbench/boardbench/internal/rules"
	"github.com/boardbench/boardbench/internal/testutil"
)

// checkSpace walks through a timed goal's space, whose cases go to engines unchecked.
func checkSpace[C any](t *testing.T, goal *goal[C], validate func(*C) error) {
	t.Helper()
	space, random := goal.space, rules.NewRandom(1)
	c := space.Fresh(&random)
	for step := range 3000 {
		before := string(space.Append(&c, nil))
		next := []func(*rules.Random, *C) C{space.Mutate, space.Vary, space.Shorten}[max(0, step%8-5)](&random, &c)
		require.Equal(t, before, string(space.Append(&c, nil)), "the parent has changed")
		require.NoError(t, validate(&next))
		require.NoError(t, goal.Fits(&next))
		c = next
		if step%50 == 0 {
			c = space.Fresh(&random)
		}
	}
}

func TestEveryMutantIsAValidCaseOfTheSearch(t *testing.T) {
	for _, shape := range []hunt.Request{{Size: 1}, {Size: 2}, {Size: 5, Pieces: 20}, {}} {
		shape.Goal, shape.Turns = "slowest=auto", 5
		goal, err := forStack(game.NewGame2(), shape)
		require.NoError(t, err)
		checkSpace(t, goal, (*stack.Case).Validate)
	}
	for _, moves := range []int{1, 2, 50} {
		goal, err := forKing(game.KingGame(), hunt.Request{Goal: "slowest=auto", Moves: moves})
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

// Each planted engine has a slow path that no family of cases reaches: opening's is one sequence
// of ten moves, and straggler's shows only in a batch that mixes short and long cases.
func TestPlantedSlowPathsAreFoundAndNamed(t *testing.T) {
	if !testutil.CanBuild() {
		t.Skip("it needs go, and gains nothing from -race or -tags")
	}
	for engine, o := range map[string]Options{
		"opening":   {Options: hunt.Options{Evals: 20_000, Request: hunt.Request{Moves: 12}}},
		"straggler": {Options: hunt.Options{Evals: 600}, Batch: 64},
	} {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			var output, notes strings.Builder
			o.Goal, o.Seed = "slowest="+engine, 1
			o.Packages = []string{"./testdata/planted/opening", "./testdata/planted/straggler"} // one build for both
			o.Output, o.Progress = &output, io.Discard
			o.Warnf = func(format string, args ...any) { fmt.Fprintf(&notes, format+"\n", args...) }
			require.NoError(t, Run(t.Context(), game.Builtin(), "king", o))
			assert.Regexp(t, `takes `+engine+` (\d\d+|[3-9])\.\d\d times as long`, notes.String())
			assert.Regexp(t, `(?m)`+engine+`\.go:\d+: .*// planted$`, notes.String())
			if o.Batch > 0 {
				assert.Regexp(t, `the best batch takes .* for each move`, notes.String())
				assert.Regexp(t, `\A# one batch\n`, output.String())
				assert.Len(t, regexp.MustCompile(`(?m)^\w\w \w\w \d+$`).FindAllString(output.String(), -1), o.Batch)
			}
		})
	}
}
