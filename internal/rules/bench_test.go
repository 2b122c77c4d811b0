package rules_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/rules"
)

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
