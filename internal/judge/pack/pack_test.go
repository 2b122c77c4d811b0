package pack

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/games/smallcase"
	"github.com/boardbench/boardbench/internal/judge/faults"
	"github.com/boardbench/boardbench/internal/judge/pack/mutant"
	"github.com/boardbench/boardbench/internal/rules"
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
	var cases []C
	for _, entry := range entries {
		require.NoError(t, g.WithinJudgeLimits(&entry.Case), entry.Name)
		cases = append(cases, entry.Case)
	}
	cases = cases[:Chosen]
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
		for _, entry := range entries[:Chosen] {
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

// A reach is the situations of each kind that some games have been in.
type reach map[string]map[string]bool

func (r reach) note(kind string, situation ...any) {
	if r[kind] == nil {
		r[kind] = map[string]bool{}
	}
	r[kind][fmt.Sprintln(situation...)] = true
}

func (r reach) play(rule stack.Rule, c *stack.Case) {
	var p faults.StackPlay
	p.Start(rule, c)
	m := &p.Move
	for p.PlayMove() {
		switch {
		case m.Outcome == rules.Blocked:
			r.note("blocked", m.Faced, p.OnBoard(p.Ahead()), p.OnBoard(p.Behind()))
		case p.Leaves():
			r.note("landing", m.Load, p.Height(m.To), m.Reverse)
			r.note("carrying", m.Load, m.Reverse, m.Faced, m.Outcome, p.OnBoard(p.Ahead()))
			r.note("leaving", m.Load, p.Height(m.From), m.Reverse)
		}
	}
	if !p.Ends {
		return
	}
	// The ending counts only if a solution that misses it cannot print the same turn.
	height, ending, edge := p.Height(m.To), *m, !p.OnBoard(p.Ahead())
	for !p.TurnIsOver() {
		p.Ends = false
		p.PlayMove()
		inOtherStack := func(i int32) bool { return p.Level(i) >= 3 && p.Height(p.Cell(i)) != height }
		if slices.ContainsFunc(p.Order, inOtherStack) {
			return
		}
	}
	r.note("ending load", height, ending.Load)
	r.note("ending colour", height, ending.Reverse)
	r.note("ending bounce", height, ending.Outcome, edge)
	r.note("ending direction", height, ending.Faced)
}

func TestStackingPacksReachEverySituation(t *testing.T) {
	for _, g := range []*game.Stack{game.NewGame(), game.NewGame2()} {
		entries, err := Load(t.Context(), g)
		require.NoError(t, err)
		reached := reach{}
		for _, entry := range entries[:Chosen] {
			reached.play(g.Rule, &entry.Case)
		}
		// A load is 1 to 3 pieces, lands on 0 to 3 and on 2 colours, and makes a last stack of 4 to 6.
		// It comes in 4 directions and in 3 ways: straight, off blue or off the edge.
		want := map[string]int{
			"blocked": 4 * 3, "landing": 3 * 4 * 2, "carrying": 3 * 2 * 4 * 3, "leaving": (3 + 2 + 1) * 2,
			"ending load": 3 + 2 + 1, "ending colour": 3 * 2, "ending bounce": 3 * 3, "ending direction": 3 * 4,
		}
		if g.Rule == stack.BottomMoves {
			want["leaving"] = 3 * 2 // nothing is left behind
		}
		for kind, count := range want {
			assert.Len(t, reached[kind], count, "%s: %s", g.Name, kind)
		}
	}
}

// A program that is wrong for a whole row or column is wrong for each of its cells, so cells are enough.
func TestAnEndingThatIsMissedOnAnyOneCellIsCaught(t *testing.T) {
	for _, g := range []*game.Stack{game.NewGame(), game.NewGame2()} {
		entries, err := Load(t.Context(), g)
		require.NoError(t, err)
		set := faults.Stack(g.Rule)
		for cell := range stack.JudgeMaxSize * stack.JudgeMaxSize {
			blind := &faults.Fault{Stack: faults.StackEdits{Landed: func(p *faults.StackPlay) {
				row, col := p.RowCol(p.Move.To)
				p.Ends = p.Ends && row*stack.JudgeMaxSize+col != cell
			}}}
			assert.True(t, set.Shows(&entries[Chosen+cell].Case, blind), "%s: %s", g.Name, entries[Chosen+cell].Name)
		}
	}
}

func TestTheKingAndTheStoneEachEndOnEverySquare(t *testing.T) {
	entries, err := Load(t.Context(), game.KingGame())
	require.NoError(t, err)
	kings, stones := map[string]bool{}, map[string]bool{}
	for _, entry := range entries {
		kingSquare, stoneSquare, _ := strings.Cut(faults.King().Answer(&entry.Case), " ")
		kings[kingSquare] = true
		stones[stoneSquare] = true
	}
	assert.Len(t, kings, 64)
	assert.Len(t, stones, 64)
}
