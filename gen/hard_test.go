package gen

import (
	"slices"
	"strings"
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

func checkHardPools[C, R any, P textCase[C]](t *testing.T, families []Family[C], specs []engines.Spec[C, R],
	count int,
) {
	t.Helper()
	for _, spec := range specs {
		for _, family := range families {
			isWorst := family.Name == "worst-"+spec.Name
			if !isWorst && family.Against != spec.Name {
				continue
			}
			cases := count
			if isWorst {
				cases = 1 // it may be huge, and its family is checked under its own name
			}
			seen := map[string]bool{}
			for _, c := range filled(t, family, family.Shape, 1, cases) {
				require.NoError(t, P(&c).Validate())
				seen[string(P(&c).Append(nil))] = true
				if spec.Usable() == nil {
					require.NoError(t, spec.New().Accept(&c), family.Name)
				}
			}
			if !strings.HasPrefix(family.Name, "slowest-") {
				assert.Len(t, seen, cases, family.Name)
			}
		}
	}
}

func TestHardPoolsAreDistinctAndAccepted(t *testing.T) {
	checkHardPools(t, NewGame(), catalog.NewGame(), 64)
	checkHardPools(t, NewGame2(), catalog.NewGame2(), 64)
	checkHardPools(t, King(), catalog.King(), 5)
}

func TestHardBoardsDoWhatTheySay(t *testing.T) {
	counted := func(rule stack.Rule, name string) (all []rules.StackCounts) {
		for _, c := range usual(t, stacking(rule), name, 12) {
			counts, err := rules.CountStack(t.Context(), rule, &c)
			require.NoError(t, err)
			all = append(all, counts)
		}
		return all
	}
	for _, rule := range bothRules {
		stragglers := counted(rule, "stragglers")
		assert.GreaterOrEqual(t, stragglers[0].Moves, int64(4*stack.JudgeTurns))
		for _, counts := range append(counted(rule, "short"), stragglers[1:]...) {
			assert.Equal(t, int64(3), counts.Moves)
		}
		for _, c := range usual(t, stacking(rule), "few-pieces", 5) {
			requireEndless(t, rule, &c)
		}
	}
	for _, counts := range counted(stack.BottomMoves, "one-stack") {
		assert.Greater(t, counts.Carried, 8*counts.Moves)
	}
	for rule, name := range map[stack.Rule]string{stack.BottomMoves: "reversals", stack.AnyMoves: "carrying"} {
		variations := counted(rule, name)
		assert.Greater(t, 2*variations[0].Carried, variations[0].Moves)
		assert.Len(t, slices.Compact(variations), 1, "every variation plays as the record does")
	}
}

func TestHardMovesDoWhatTheySay(t *testing.T) {
	jostled := usual(t, King(), "jostling", 1)[0]
	counts := rules.CountKing(&jostled)
	assert.InDelta(t, 0.5, float64(counts.Blocked)/float64(len(jostled.Moves)), 0.15)
	assert.Greater(t, counts.Pushes, int64(len(jostled.Moves)/20))

	adrift := usual(t, King(), "adrift", 1)[0]
	assert.Zero(t, rules.CountKing(&adrift))

	lengths := func(cases []king.Case) (all []int) {
		for _, c := range cases {
			all = append(all, len(c.Moves))
		}
		return all
	}
	assert.Equal(t, []int{65536, 256, 256, 256, 65536}, lengths(usual(t, King(), "uneven", 5)))
	short := lengths(usual(t, King(), "short", 99))
	slices.Sort(short)
	assert.Equal(t, []int{6, 7, 8, 9, 10, 11, 12}, slices.Compact(short))
}

func TestOpenBoardsKeepCarrying(t *testing.T) {
	family := named(t, NewGame2(), "open")
	var moves, carried int64
	for _, c := range filled(t, family, family.Shape, 1, 20) {
		counts, err := rules.CountStack(t.Context(), stack.AnyMoves, &c)
		require.NoError(t, err)
		moves, carried = moves+counts.Moves, carried+counts.Carried
	}
	assert.EqualValues(t, 20*stack.JudgeMaxPieces*stack.JudgeTurns, moves, "no game ends")
	assert.Greater(t, 5*carried, moves)
}

func TestOpenBoardsKeepJoining(t *testing.T) {
	family := named(t, NewGame(), "open")
	cases := filled(t, family, family.Shape, 1, 20)
	out := make([]stack.Result, len(cases))
	require.NoError(t, fastest(stack.BottomMoves).Run(t.Context(), cases, out))
	joins := 0
	for _, result := range out {
		assert.EqualValues(t, stack.NoStack, result.Turn)
		for _, piece := range result.Pieces {
			joins += min(1, int(piece.Level))
		}
	}
	assert.Greater(t, joins, 7*len(cases), "of nine a game at most")
}

func checkStored[C, R any, P textCase[C]](t *testing.T, game string, families []Family[C],
	specs []engines.Spec[C, R], count int,
) {
	t.Helper()
	for _, spec := range specs {
		file, err := searchedFiles.ReadFile("slowest/" + game + "/" + spec.Name + ".in")
		if err != nil {
			t.Logf("%s %s has no searched case", game, spec.Name)
			continue
		}
		text := string(file)
		assert.Regexp(t, `\A# command: boardbench hunt `+game+` --goal slowest=`+spec.Name+` .*\n# score: `, text[:200])
		cases, seen := usual(t, families, "slowest-"+spec.Name, count), map[string]bool{}
		assert.Contains(t, text, "\n"+string(P(&cases[0]).Append(nil)), "the first case is as it was found")
		for _, c := range cases {
			require.NoError(t, P(&c).Validate())
			seen[string(P(&c).Append(nil))] = true
			if spec.Usable() == nil {
				require.NoError(t, spec.New().Accept(&c))
			}
		}
		assert.GreaterOrEqual(t, len(seen), rules.Symmetries, "%s %s", game, spec.Name)
	}
}

func TestStoredCasesGiveTheirCommandAndMakeAPool(t *testing.T) {
	checkStored(t, "newgame", NewGame(), catalog.NewGame(), 256)
	checkStored(t, "newgame2", NewGame2(), catalog.NewGame2(), 256)
	checkStored(t, "king", King(), catalog.King(), 4000)
}
