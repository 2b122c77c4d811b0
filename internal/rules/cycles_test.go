package rules_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/engines/stack/queue"
	"github.com/boardbench/boardbench/gen"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/rules"
)

func TestPlayerAgreesWithTheReferenceTurnByTurn(t *testing.T) {
	const turns = 60
	for _, rule := range []stack.Rule{stack.BottomMoves, stack.AnyMoves} {
		player, reference := rules.NewPlayer(rule), queue.Spec(rule).New()
		cases, out := make([]stack.Case, 1), make([]stack.Result, 1)
		for i := range 150 {
			shape := gen.Shape{Size: 3 + i%3, Pieces: 2 + i%7, Stack: 3 + i%4, Turns: 1}
			require.NoError(t, gen.NewGame()[0].Fill(t.Context(), shape, 1, i, cases))
			c := &cases[0]
			start := stack.Result{Turn: stack.NoStack}
			for _, p := range c.Pieces {
				start.Pieces = append(start.Pieces, stack.Placed{Piece: p})
			}
			firstSeen, want := map[string]int64{fmt.Sprint(start): 0}, rules.Fate{}
			for ; c.Turns <= turns && want.End+want.Period == 0; c.Turns++ {
				require.NoError(t, reference.Run(t.Context(), cases, out))
				if want.End = max(out[0].Turn, 0); want.End > 0 {
					break
				}
				state := fmt.Sprint(out[0])
				if _, seen := firstSeen[state]; !seen {
					firstSeen[state] = c.Turns
				}
				want.Period = c.Turns - firstSeen[state]
				first, err := player.FirstVisit(t.Context(), c, &out[0])
				require.NoError(t, err)
				require.Equal(t, firstSeen[state], first)
			}
			if got := player.Follow(t.Context(), c, 4*turns); want.End+want.Period > 0 {
				want.Played = got.Played
				require.Equal(t, want, got)
			}
		}
	}
}

// BenchmarkFollow times what the searches and the endless family lean on, and the counting of moves.
func BenchmarkFollow(b *testing.B) {
	for _, g := range []*game.Stack{game.NewGame(), game.NewGame2()} {
		for _, name := range []string{"random", "endless"} {
			family, err := g.Family(name)
			require.NoError(b, err)
			cases := make([]stack.Case, 32)
			require.NoError(b, family.Fill(b.Context(), family.Shape, 1, 0, cases))
			player := rules.NewPlayer(g.Rule)
			b.Run(g.Name+"/"+name, func(b *testing.B) {
				for b.Loop() {
					for i := range cases {
						player.Follow(b.Context(), &cases[i], stack.JudgeTurns)
					}
				}
			})
			b.Run(g.Name+"/"+name+"/count", func(b *testing.B) {
				for b.Loop() {
					require.NoError(b, g.CountMoves(b.Context(), cases, make([]int64, len(cases))))
				}
			})
		}
	}
}
