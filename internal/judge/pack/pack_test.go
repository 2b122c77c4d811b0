package pack

import (
	"flag"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/games/smallcase"
	"github.com/boardbench/boardbench/internal/judge/faults"
	"github.com/boardbench/boardbench/internal/judge/pack/mutant"
)

var masks = flag.Int("masks", 4, "how many held-out combinations of rules to make mutants from")

func TestPacks(t *testing.T) {
	for _, g := range []*game.Stack{game.NewGame(), game.NewGame2()} {
		rule := g.Rule
		testPack(t, g, faults.Stack(rule), smallcase.Stack(rule), mutant.Stack(rule))
	}
	testPack(t, game.KingGame(), faults.King(), smallcase.King(), mutant.King())
}

func testPack[C, R any](t *testing.T, g *game.Game[C, R],
	set faults.Set[C], space smallcase.Space[C], lab mutant.Lab[C],
) {
	entries, err := Load(t.Context(), g)
	require.NoError(t, err)
	require.Len(t, entries, 40)
	var cases []C
	for _, entry := range entries {
		require.NoError(t, g.WithinJudgeLimits(&entry.Case), entry.Name)
		cases = append(cases, entry.Case)
	}
	require.True(t, space.IsSmall(&cases[0]))

	t.Run(g.Name+"/catches every fault", func(t *testing.T) {
		for _, f := range set.List {
			assert.True(t, slices.ContainsFunc(cases, func(c C) bool { return set.Shows(&c, f) }), f.Name)
		}
	})

	// These mutants strike in combinations of rules that the pack was not chosen
	// for, and come from other cases than it was.
	t.Run(g.Name+"/catches held-out mutants", func(t *testing.T) {
		sample := make([]C, 40+20**masks)
		for n := range sample {
			sample[n] = space.Nth(99, n)
		}
		mutants, _ := lab.Catchable(sample[40:], heldOutMasks(lab))
		byPack, byOthers := shareCaught(lab, cases, mutants), shareCaught(lab, sample[:40], mutants)
		t.Logf("of %d mutants, the pack catches %.1f%% and 40 generated cases %.1f%%", len(mutants), byPack, byOthers)
		assert.Greater(t, byPack, 85.0)
		assert.Greater(t, byPack, byOthers)
	})
}

func heldOutMasks[C any](lab mutant.Lab[C]) (chosen []mutant.Situation) {
	random := rand.New(rand.NewPCG(1, 1))
	for len(chosen) < *masks {
		fields := random.Perm(lab.Fields)
		mask := mutant.Mask(mutant.Field(fields[0]), mutant.Field(fields[1]))
		if !slices.Contains(lab.Masks, mask) && !slices.Contains(chosen, mask) {
			chosen = append(chosen, mask)
		}
	}
	return chosen
}

func shareCaught[C any](lab mutant.Lab[C], cases []C, mutants []mutant.Mutant) float64 {
	missed := slices.Clone(mutants)
	for i := range cases {
		situations, catches := lab.Try(&cases[i])
		situations = slices.Compact(slices.Sorted(slices.Values(situations)))
		caught := func(m mutant.Mutant) bool { return slices.ContainsFunc(situations, m.Holds) && catches(m) }
		missed = slices.DeleteFunc(missed, caught)
	}
	return 100 - 100*float64(len(missed))/float64(len(mutants))
}

func TestStackingPacksReachEveryLimit(t *testing.T) {
	for _, g := range []*game.Stack{game.NewGame(), game.NewGame2()} {
		entries, err := Load(t.Context(), g)
		require.NoError(t, err)
		var shapes, endings [][2]int
		var turns []int64
		var play faults.StackPlay
		for _, entry := range entries {
			c := entry.Case
			c.Turns = stack.JudgeTurns + 1
			for play.Start(g.Rule, &c); play.PlayMove(); {
			}
			shapes, turns = append(shapes, [2]int{c.Size, len(c.Pieces)}), append(turns, play.Answer())
			endings = append(endings, [2]int{len(play.Load), play.Height(play.Move.To)})
		}
		assert.Subset(t, shapes, [][2]int{{4, 4}, {4, 10}, {12, 4}, {12, 10}})
		assert.Subset(t, endings, [][2]int{{1, 4}, {2, 4}, {3, 4}, {2, 5}, {3, 5}, {3, 6}})
		assert.Subset(t, turns, []int64{1, 999, 1000, 1001, stack.NoStack})
	}
}
