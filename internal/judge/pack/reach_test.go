package pack

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/judge/faults"
	"github.com/boardbench/boardbench/internal/rules"
)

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
		for _, entry := range entries {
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
