package catalog

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
)

// BenchmarkOneSmallCase shows what auto adds where there is least work to hide it.
func BenchmarkOneSmallCase(b *testing.B) {
	board := stack.Case{Size: 12, Cells: make([]stack.Colour, 144), Stack: stack.JudgeStack, Turns: stack.JudgeTurns}
	for col := range uint16(stack.JudgeMaxPieces) {
		board.Pieces = append(board.Pieces, stack.Piece{Col: col, Dir: stack.Right})
	}
	eachEngine(b, "newgame", NewGame(), board)
	eachEngine(b, "newgame2", NewGame2(), board)
	eachEngine(b, "king", King(), king.Case{Stone: 9, Moves: []king.Move{king.RT, king.R, king.T, king.LB}})
}

func eachEngine[C, R any](b *testing.B, game string, specs []engines.Spec[C, R], c C) {
	for _, spec := range specs {
		b.Run("game="+game+"/engine="+spec.Name, func(b *testing.B) {
			if err := spec.Usable(); err != nil {
				b.Skip(err)
			}
			ctx, engine, cases, out := b.Context(), spec.New(), []C{c}, make([]R, 1)
			var err error
			for b.Loop() {
				err = engine.Run(ctx, cases, out)
			}
			require.NoError(b, err)
		})
	}
}
