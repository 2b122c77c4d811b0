// Package gen makes cases: families that each stress something different.
//
// A case is a function of its family, shape, seed and index alone, so it is the
// same on every machine, and a longer list of cases begins with the shorter one.
//
// The family worst-ENGINE is another name for whichever family, in whichever shape, is the
// slowest known for that engine. A later release may know a slower one.
package gen

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/casefile"
	"github.com/boardbench/boardbench/internal/rules"
)

// A Shape gives the dimensions of the cases to make. The stacking games use all
// but Moves; the king uses Moves alone.
type Shape struct {
	Size, Pieces, Stack int
	Turns               int64
	Moves               int
}

// A Family is one kind of case.
type Family[C any] struct {
	Name  string
	About string // what the cases are like, and what they stress
	Shape Shape  // the usual dimensions

	// Against names the engine that the family was made or searched to hurt, if there is one.
	Against string

	// Fill sets cases[i] to case number first+i of the seed's sequence. It returns
	// an error if the family has no cases of that shape. It reuses the memory of
	// cases, and may be called from several goroutines at once.
	Fill func(ctx context.Context, shape Shape, seed uint64, first int, cases []C) error

	// Write writes the text of the case that Fill gives for the index. It makes the text a piece
	// at a time, so the case need not fit in memory. Only some families have it; it is nil in the rest.
	Write func(w io.Writer, shape Shape, seed uint64, index int) error
}

// NewGame returns the families of newgame.
func NewGame() []Family[stack.Case] { return stacking(stack.BottomMoves) }

// NewGame2 returns the families of newgame2.
func NewGame2() []Family[stack.Case] { return stacking(stack.AnyMoves) }

func stacking(rule stack.Rule) []Family[stack.Case] {
	game := "newgame2"
	if rule == stack.BottomMoves {
		game = "newgame"
	}
	families := slices.Concat(
		[]Family[stack.Case]{randomBoards(), endless(rule), towers(rule), stackRecords(game)},
		hardBoards(rule, game),
		searched(game, casefile.Stack(), judgeShape(), rules.Symmetry.Board, (*stack.Case).Clone))
	return append(families, worst(game, families)...)
}

// King returns the families of king.
func King() []Family[king.Case] {
	const game = "king"
	families := slices.Concat(
		[]Family[king.Case]{randomMoves(), pushy(), walls(), kingRecords()},
		hardMoves(),
		searched(game, casefile.King(), Shape{Moves: king.JudgeMaxMoves}, rules.Symmetry.Walk, (*king.Case).Clone))
	return append(families, worst(game, families)...)
}

// A fill is the type of [Family.Fill].
type fill[C any] = func(ctx context.Context, shape Shape, seed uint64, first int, cases []C) error

// caseSource returns the random numbers of one case.
func caseSource(seed uint64, index int) rules.Random { return rules.NewRandom(seed, uint64(index)) }

// fillEach makes a Fill for a family whose cases are made one at a time.
func fillEach[C any](check func(Shape) error, build func(Shape, *rules.Random, *C)) fill[C] {
	return func(ctx context.Context, shape Shape, seed uint64, first int, cases []C) error {
		if err := check(shape); err != nil {
			return err
		}
		var random rules.Random
		for i := range cases {
			if err := ctx.Err(); err != nil {
				return err
			}
			random = caseSource(seed, first+i)
			build(shape, &random, &cases[i])
		}
		return nil
	}
}

// resized returns a slice of length n, in the memory of s if that is enough.
func resized[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	return s[:n]
}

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
