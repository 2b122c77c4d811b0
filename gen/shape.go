package gen

import (
	"cmp"
	"fmt"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
)

// judgeShape is the largest stacking case that the judge sets.
func judgeShape() Shape {
	return Shape{
		Size: stack.JudgeMaxSize, Pieces: stack.JudgeMaxPieces, Stack: stack.JudgeStack, Turns: stack.JudgeTurns,
	}
}

func checkBoard(s Shape) error {
	err := cmp.Or(
		within("the board size", int64(s.Size), 1, stack.MaxSize),
		within("the number of pieces", int64(s.Pieces), 1, stack.MaxPieces),
		within("the stack height", int64(s.Stack), stack.MinStack, stack.MaxStack),
		within("the number of turns", s.Turns, 1, stack.MaxTurns),
	)
	if err == nil && s.Pieces > s.Size*s.Size {
		return fmt.Errorf("%d pieces do not fit on a %dx%[2]d board: ask for at most %d pieces, or a larger size",
			s.Pieces, s.Size, s.Size*s.Size)
	}
	return err
}

func checkMoves(s Shape) error {
	return within("the number of moves", int64(s.Moves), 0, king.MaxMoves)
}

func within(what string, value, low, high int64) error {
	if value < low || value > high {
		return fmt.Errorf("expected %s to be from %d to %d, found %d", what, low, high, value)
	}
	return nil
}

// shapeBoard gives c the dimensions of s. Its cells and pieces may hold anything.
func shapeBoard(s Shape, c *stack.Case) {
	*c = stack.Case{
		Size: s.Size, Stack: s.Stack, Turns: s.Turns,
		Cells: resized(c.Cells, s.Size*s.Size), Pieces: resized(c.Pieces, s.Pieces),
	}
}
