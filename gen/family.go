// Package gen makes cases: families that each stress something different.
//
// A case is a function of its family, shape, seed and index alone, so it is the
// same on every machine, and a longer list of cases begins with the shorter one.
package gen

import (
	"context"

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

	// Fill sets cases[i] to case number first+i of the seed's sequence. It returns
	// an error if the family has no cases of that shape. It reuses the memory of
	// cases, and may be called from several goroutines at once.
	Fill func(ctx context.Context, shape Shape, seed uint64, first int, cases []C) error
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
	families := []Family[stack.Case]{randomBoards(), endless(rule), towers(rule), stackRecords(game)}
	searched := slowestFamilies(game, casefile.Stack(), judgeShape(), rules.Symmetry.Board, (*stack.Case).Clone)
	families = append(families, worstBoards(rule, game)...)
	if rule == stack.AnyMoves {
		families = append(families, worstAsAVX2(families, "avx512"), worstAsAVX2(families, "neon"))
	}
	return append(families, searched...)
}

// King returns the families of king.
func King() []Family[king.Case] {
	families := []Family[king.Case]{randomMoves(), pushy(), walls(), kingRecords()}
	shape := Shape{Moves: king.JudgeMaxMoves}
	searched := slowestFamilies("king", casefile.King(), shape, rules.Symmetry.Walk, (*king.Case).Clone)
	families = append(families, worstMoves()...)
	families = append(families, worstPairs(), worstAsAVX2(families, "neon"))
	return append(families, searched...)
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
