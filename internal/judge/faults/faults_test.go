package faults

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/games/smallcase"
)

func TestWithoutFaultsTheAnswerIsRight(t *testing.T) {
	for _, g := range []*game.Stack{game.NewGame(), game.NewGame2()} {
		requireRight(t, g, Stack(g.Rule), smallcase.Stack(g.Rule))
	}
	requireRight(t, game.KingGame(), King(), smallcase.King())
}

func requireRight[C, R any](t *testing.T, g *game.Game[C, R], set Set[C], space smallcase.Space[C]) {
	engine, result := g.Reference().New(), make([]R, 1)
	for n := range 60 {
		c := space.Nth(1, n)
		require.NoError(t, engine.Run(t.Context(), []C{c}, result))
		before := string(g.AppendCase(&c, nil))
		set.Answer(&c, set.List[n%len(set.List)], set.List[len(set.List)-1-n%len(set.List)])
		require.Equal(t, before, string(g.AppendCase(&c, nil)), "a fault changed the caller's case")
		want := strings.Fields(string(g.AppendAnswer(&result[0], nil)))
		require.Equal(t, want, strings.Fields(set.Answer(&c)), before)
	}
}

// Any two faults may be tried together, on any board.
func TestEveryPairOfFaultsLeavesEachPieceInOnePile(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var p StackPlay
	for _, rule := range []stack.Rule{stack.BottomMoves, stack.AnyMoves} {
		list := Stack(rule).List
		for i, first := range list {
			for _, second := range list[i:] {
				size := 1 + random.IntN(4)
				c := smallcase.RandomBoard(random, size, min(size*size, 6))
				p.Start(rule, &c, first, second)
				for range 40 {
					p.PlayMove()
				}
				for piece := range int32(len(c.Pieces)) {
					pile := p.Pile(p.Cell(piece))
					if !p.OnBoard(p.Cell(piece)) && p.lostAt[piece] == 0 || pile[p.Level(piece)] != piece {
						require.Failf(t, "a piece is lost", "%s with %s on\n%s", first.Name, second.Name, c.Append(nil))
					}
				}
			}
		}
	}
}

func TestFaultsLeftOutOfNewGameChangeNoAnswerThere(t *testing.T) {
	set, space := Stack(stack.BottomMoves), smallcase.Stack(stack.BottomMoves)
	for n := range 200 {
		c := space.Nth(2, 4*n)
		c.Turns = 50
		for _, f := range anyMovesFaults() {
			if strings.HasPrefix(f.Name, "turns-twice") || f.Name == "end-of-turn" {
				require.Equal(t, set.Answer(&c), set.Answer(&c, f), "%s on\n%s", f.Name, c.Append(nil))
			}
		}
	}
}

func TestFind(t *testing.T) {
	for _, f := range King().List {
		found, err := King().Find(f.Name)
		require.NoError(t, err)
		assert.Equal(t, f.Does, found[0].Does)
	}
	_, err := Stack(stack.AnyMoves).Find("turn-twice")
	assert.ErrorContains(t, err, `did you mean "turns-twice"`)
}

func TestGivesAgreesWithAnswer(t *testing.T) {
	set, space := Stack(stack.AnyMoves), smallcase.Stack(stack.AnyMoves)
	for n := range 8 {
		c := space.Nth(3, 4*n)
		c.Turns = 60
		for i, f := range set.List {
			if f.Large {
				continue // some play 10,000 turns
			}
			pair := []*Fault{f, set.List[(i+n+1)%len(set.List)]}
			answer := set.Answer(&c, pair...)
			require.True(t, set.Gives(&c, answer, pair...), Describe(pair))
			require.Equal(t, answer == "2", set.Gives(&c, "2", pair...), Describe(pair))
		}
	}
}
