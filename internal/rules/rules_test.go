package rules

import (
	"context"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/king/grid"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/engines/stack/queue"
)

func randomBoard(random *rand.Rand) stack.Case {
	size := 1 + random.IntN(7)
	c := stack.Case{Size: size, Stack: 2 + random.IntN(12), Turns: 1 + random.Int64N(60)}
	for range size * size {
		c.Cells = append(c.Cells, stack.Colour(random.IntN(5)%3))
	}
	for _, cell := range random.Perm(size * size)[:1+random.IntN(size*size)] {
		c.Pieces = append(c.Pieces,
			stack.Piece{Row: uint16(cell / size), Col: uint16(cell % size), Dir: stack.Direction(random.IntN(4))})
	}
	return c
}

func TestStackAgreesWithTheReference(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var g Stack
	for i := range 2000 {
		rule, c := stack.Rule(i%2), randomBoard(random)
		want := make([]stack.Result, 1)
		require.NoError(t, queue.Spec(rule).New().Run(t.Context(), []stack.Case{c}, want))
		g.Reset(rule, &c)
		for g.PlayMove() && g.PlayTurn() { // the two may be mixed
		}
		require.Equal(t, want[0].Turn, g.Answer(), "%s", c.Append(nil))
		require.Equal(t, want[0].Pieces, g.AppendPosition(nil), "%s", c.Append(nil))
	}
}

func TestKingAgreesWithTheReference(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		squares := random.Perm(64)
		c := king.Case{King: king.Square(squares[0]), Stone: king.Square(squares[1])}
		g := KingAtStart(&c)
		for range 50 {
			m := king.Move(random.IntN(8))
			c.Moves = append(c.Moves, m)
			g, _ = g.Plan(StepOf(m))
		}
		want := make([]king.Result, 1)
		require.NoError(t, grid.Spec().New().Run(t.Context(), []king.Case{c}, want))
		require.Equal(t, want[0].King.String()+want[0].Stone.String(), g.King.String()+g.Stone.String())
	}
}

// corridor has a row "white white red", two pieces heading right along it, and
// a third that is walled in.
func corridor() stack.Case {
	return stack.Case{
		Size: 3, Stack: 4, Turns: 2,
		Cells:  []stack.Colour{0, 0, 1, 2, 2, 2, 0, 2, 0},
		Pieces: []stack.Piece{{}, {Col: 1}, {Row: 2}},
	}
}

func TestCountStack(t *testing.T) {
	c := corridor()
	for rule, want := range map[stack.Rule]StackCounts{
		stack.BottomMoves: {Moves: 5, Carried: 2, Reversals: 1, Bounces: 3},
		stack.AnyMoves:    {Moves: 6, Carried: 2, Reversals: 1, Bounces: 3},
	} {
		got, err := CountStack(t.Context(), rule, &c)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}

func TestCountStackStopsWhenCancelled(t *testing.T) {
	c := corridor()
	c.Turns = stack.MaxTurns
	ctx, cancel := context.WithCancel(t.Context())
	go cancel()
	_, err := CountStack(ctx, stack.AnyMoves, &c)
	assert.ErrorIs(t, err, context.Canceled)
}

func TestCountKing(t *testing.T) {
	c := king.Case{King: king.At(5, 0), Stone: king.At(6, 0), Moves: []king.Move{king.R, king.R, king.B, king.T}}
	assert.Equal(t, KingCounts{Pushes: 1, Blocked: 2}, CountKing(&c))
}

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
