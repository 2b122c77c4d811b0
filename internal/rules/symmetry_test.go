package rules

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/engines/stack/queue"
)

func TestAnImageEndsInTheImageOfTheEnd(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 3))
	for i := range 400 {
		s, c := Symmetry(i%Symmetries), randomBoard(random)
		image := c.Clone()
		s.Board(&image)
		out := make([]stack.Result, 2)
		require.NoError(t, queue.Spec(stack.AnyMoves).New().Run(t.Context(), []stack.Case{c, image}, out))
		for i, p := range out[0].Pieces {
			out[0].Pieces[i].Piece = s.Piece(c.Size, p.Piece)
		}
		require.Equal(t, out[0], out[1])
	}
}

func TestEachBitOfASymmetry(t *testing.T) {
	p := stack.Piece{Row: 0, Col: 1, Dir: stack.Right}
	assert.Equal(t, stack.Piece{Row: 0, Col: 3, Dir: stack.Left}, Mirror.Piece(5, p))
	assert.Equal(t, stack.Piece{Row: 4, Col: 3, Dir: stack.Left}, HalfTurn.Piece(5, p))
	assert.Equal(t, stack.Piece{Row: 1, Col: 0, Dir: stack.Down}, Transpose.Piece(5, p))

	walk := king.Case{King: king.At(0, 1), Stone: king.At(2, 2), Moves: []king.Move{king.R, king.LT}}
	Transpose.Walk(&walk)
	assert.Equal(t, king.Case{King: king.At(1, 0), Stone: king.At(2, 2), Moves: []king.Move{king.T, king.RB}}, walk)
}
