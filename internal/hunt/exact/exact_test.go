package exact

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/hunt"
	"github.com/boardbench/boardbench/internal/rules"
)

func stackGames() []*game.Stack { return []*game.Stack{game.NewGame(), game.NewGame2()} }

func goalOf(t *testing.T, g *game.Stack, request hunt.Request) *Goal[stack.Case] {
	t.Helper()
	goal, err := ForStack(g, request, 0)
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
	t.Parallel()
	for _, g := range stackGames() {
		for goal, turn := range map[string]int64{"ends-at=1": 1, "ends-at=37": 37} {
			best := found(t, goalOf(t, g, hunt.Request{Goal: goal}), Search[stack.Case]{Seed: 1, Evals: 100_000})
			assert.Equal(t, turn, best.Score)
			assert.NoError(t, best.Case.WithinJudgeLimits())
		}
	}
}

func TestASeedGivesTheSameCaseOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, request := range []hunt.Request{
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
	t.Parallel()
	for _, name := range []string{"longest", "period"} {
		goal := goalOf(t, game.NewGame2(), hunt.Request{Goal: name, Size: 5})
		best := found(t, goal, Search[stack.Case]{Seed: 1, Evals: 300})
		for _, wrong := range []int64{best.Score - 1, best.Score + 1, 2 * best.Score} {
			err := goal.Confirm(t.Context(), Scored[stack.Case]{best.Case, wrong})
			assert.ErrorContains(t, err, "but for the reference engine", name)
		}
	}
}

func TestEarlierCasesAreMergedAndSmallBoardsPadded(t *testing.T) {
	t.Parallel()
	g := game.NewGame()
	small := found(t, goalOf(t, g, hunt.Request{Goal: "longest", Size: 6}), Search[stack.Case]{Seed: 1, Evals: 3000})
	goal := goalOf(t, g, hunt.Request{Goal: "longest"})
	earlier, err := goal.Assess(t.Context(), small.Case)
	require.NoError(t, err)
	best := found(t, goal, Search[stack.Case]{Seed: 2, Evals: 1, From: []Scored[stack.Case]{earlier}})
	assert.Equal(t, small.Score, best.Score)
	assert.Equal(t, stack.JudgeMaxSize, best.Case.Size)

	_, err = goalOf(t, g, hunt.Request{Goal: "longest", Size: 5}).Assess(t.Context(), small.Case)
	assert.ErrorContains(t, err, "--size 6")
}

func TestACancelledSearchKeepsItsBest(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	goal := goalOf(t, game.NewGame2(), hunt.Request{Goal: "work=bounces", Turns: 2})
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
	t.Parallel()
	// Six pushes cross the board; a seventh needs a step round the stone first.
	for moves, want := range map[int]int64{1: 1, 6: 6, 7: 6, 8: 7} {
		goal, err := ForKing(game.KingGame(), hunt.Request{Goal: "work=pushes", Moves: moves}, 0)
		require.NoError(t, err)
		assert.Equal(t, want, found(t, goal, Search[king.Case]{Evals: 1}).Score, "%d moves", moves)
	}
	goal, err := ForKing(game.KingGame(), hunt.Request{Goal: "work=pushes", Moves: 2*horizon + 7}, 0)
	require.NoError(t, err)
	assert.Greater(t, found(t, goal, Search[king.Case]{Evals: 1}).Score, int64(2*horizon*8/10))
}

// The records rest on this: arithmetic on two cycles names the turn that the reference finds by playing.
func TestPairingsEndWhenTheArithmeticSays(t *testing.T) {
	t.Parallel()
	for _, g := range stackGames() {
		h := stackHunt{game: g, rule: g.Rule}
		for _, halves := range halvings(h.rule, 8, 9, 9) {
			m := newPairSearch(halves, 0)
			_, _, err := m.parts.round(t.Context(), 1, 4000)
			require.NoError(t, err)
			partCycles, random, checked := m.followPool(t.Context()), rules.NewRandom(1), 0
			for range 100 {
				p := pairing{
					halving: halves, player: rules.NewPlayer(h.rule), shift: int64(random.Below(100)),
					a: favourFirst(&random, partCycles), b: favourFirst(&random, partCycles),
				}
				aim := int64(100 + random.Below(5000))
				game := p.latestEnding(t.Context(), 0, aim)
				if game.Score == 0 {
					continue
				}
				checked++
				require.LessOrEqual(t, game.Score, aim)
				require.Len(t, game.Case.Pieces, 9)
				result, err := h.reference(t.Context(), game.Case, aim)
				require.NoError(t, err)
				require.Equal(t, result.Turn, game.Score)
				end, ok := halves.endOf(t.Context(), &game.Case)
				require.True(t, ok)
				require.Equal(t, result.Turn, end)
			}
			assert.Greater(t, checked, 5, "%s, groups of %d", g.Name, halves.group)
		}
	}
}

func TestRegionsGiveThePeriodOfTheWholeGame(t *testing.T) {
	t.Parallel()
	for _, rule := range []stack.Rule{stack.BottomMoves, stack.AnyMoves} {
		space, scorer, random := hunt.NewBoards(6, 6, 6), newPeriodScorer(rule, 1<<20), rules.NewRandom(2)
		space.Arrange = cutIntoRegions
		var parent, c stack.Case
		for range 300 {
			space.Fresh(&random, &parent)
			space.Mutate(&random, &parent, &c)
			require.NoError(t, c.Validate())
			period, _, err := scorer.score(t.Context(), &c, 0, 1<<20)
			require.NoError(t, err)
			require.Equal(t, rules.NewPlayer(rule).Follow(t.Context(), &c, 1<<24).Period, max(period, 0))
		}
	}
}

// A transcript is what a hunt has printed.
type transcript struct{ output, notes strings.Builder }

func (r *transcript) options(request hunt.Request) hunt.Options {
	notef := func(format string, args ...any) { fmt.Fprintf(&r.notes, format+"\n", args...) }
	return hunt.Options{Request: request, Seed: 1, Output: &r.output, Progress: io.Discard, Warnf: notef}
}

func TestAnInterruptedHuntDoesNotWaitForTheReference(t *testing.T) {
	const record = "../../../gen/records/newgame2/longest.in" // the reference needs many seconds for it
	var got transcript
	o := got.options(hunt.Request{Goal: "longest"})
	o.From, o.Out = []string{record}, filepath.Join(t.TempDir(), "best.in")
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	go func() {
		defer interrupt()
		for _, err := os.Stat(o.Out); err != nil && ctx.Err() == nil; _, err = os.Stat(o.Out) {
			time.Sleep(time.Millisecond)
		}
	}()
	require.NoError(t, Run(ctx, game.Builtin(), "newgame2", o))
	assert.Contains(t, got.notes.String(), "there was no time to confirm it")
	saved, err := os.ReadFile(o.Out)
	require.NoError(t, err)
	assert.Equal(t, got.output.String()+"# found by: boardbench hunt newgame2 --goal longest\n", string(saved))
}

func TestEarlierCasesPastTheTimeAreLeftUnscored(t *testing.T) {
	var got transcript
	o := got.options(hunt.Request{Goal: "work=pushes", Moves: 1})
	o.From, o.Time = []string{filepath.Join(t.TempDir(), "many.in")}, time.Nanosecond
	require.NoError(t, os.WriteFile(o.From[0], slices.Repeat([]byte("A1 A2 1\nT\n"), 100), 0o600))
	require.NoError(t, Run(t.Context(), game.Builtin(), "king", o))
	assert.Contains(t, got.notes.String(), "time for only 1 of the 100 cases")
	assert.Equal(t, "A1 A2 1\nT\n", got.output.String())
}
