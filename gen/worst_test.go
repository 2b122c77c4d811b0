package gen

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/catalog"
	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/rules"
)

func named[C any](t *testing.T, families []Family[C], name string) Family[C] {
	t.Helper()
	i := slices.IndexFunc(families, func(f Family[C]) bool { return f.Name == name })
	require.GreaterOrEqual(t, i, 0, "no family %s", name)
	return families[i]
}

func usual[C any](t *testing.T, families []Family[C], name string, count int) []C {
	t.Helper()
	family := named(t, families, name)
	return filled(t, family, family.Shape, 1, count)
}

func checkWorstPools[C, R any, P textCase[C]](t *testing.T, families []Family[C], specs []engines.Spec[C, R],
	count int,
) {
	t.Helper()
	for _, spec := range specs {
		if !slices.ContainsFunc(families, func(f Family[C]) bool { return f.Name == "worst-"+spec.Name }) {
			t.Logf("%s has no worst known input yet", spec.Name)
			continue
		}
		seen := map[string]bool{}
		for _, c := range usual(t, families, "worst-"+spec.Name, count) {
			require.NoError(t, P(&c).Validate())
			seen[string(P(&c).Append(nil))] = true
			if spec.Usable() == nil {
				require.NoError(t, spec.New().Accept(&c))
			}
		}
		assert.Len(t, seen, count, spec.Name)
	}
}

func TestWorstPoolsAreDistinctAndAccepted(t *testing.T) {
	checkWorstPools(t, NewGame(), catalog.NewGame(), 64)
	checkWorstPools(t, NewGame2(), catalog.NewGame2(), 64)
	checkWorstPools(t, King(), catalog.King(), 5)
}

func TestWorstBoardsDoWhatTheySay(t *testing.T) {
	counted := func(rule stack.Rule, name string) (all []rules.StackCounts) {
		for _, c := range usual(t, stacking(rule), name, 12) {
			counts, err := rules.CountStack(t.Context(), rule, &c)
			require.NoError(t, err)
			all = append(all, counts)
		}
		return all
	}
	for _, rule := range bothRules {
		stragglers := counted(rule, "worst-avx2")
		assert.GreaterOrEqual(t, stragglers[0].Moves, int64(4*stack.JudgeTurns))
		for _, counts := range append(counted(rule, "worst-packed"), stragglers[1:]...) {
			assert.Equal(t, int64(3), counts.Moves)
		}
		for _, c := range usual(t, stacking(rule), "worst-cycle", 5) {
			requireEndless(t, rule, &c)
		}
	}
	for _, counts := range counted(stack.BottomMoves, "worst-queue") {
		assert.Greater(t, counts.Carried, 8*counts.Moves)
	}
	for rule, name := range map[stack.Rule]string{stack.BottomMoves: "worst-linked", stack.AnyMoves: "worst-queue"} {
		variations := counted(rule, name)
		assert.Greater(t, 2*variations[0].Carried, variations[0].Moves)
		assert.Len(t, slices.Compact(variations), 1, "every variation plays as the record does")
	}
}

func TestWorstMovesDoWhatTheySay(t *testing.T) {
	jostled := usual(t, King(), "worst-grid", 1)[0]
	counts := rules.CountKing(&jostled)
	assert.InDelta(t, 0.5, float64(counts.Blocked)/float64(len(jostled.Moves)), 0.15)
	assert.Greater(t, counts.Pushes, int64(len(jostled.Moves)/20))

	adrift := usual(t, King(), "worst-avx2", 1)[0]
	assert.Zero(t, rules.CountKing(&adrift))

	lengths := func(cases []king.Case) (all []int) {
		for _, c := range cases {
			all = append(all, len(c.Moves))
		}
		return all
	}
	assert.Equal(t, []int{65536, 256, 256, 256, 65536}, lengths(usual(t, King(), "worst-table", 5)))
	short := lengths(usual(t, King(), "worst-bitboard", 99))
	slices.Sort(short)
	assert.Equal(t, []int{6, 7, 8, 9, 10, 11, 12}, slices.Compact(short))
}
