// Package gen makes cases: families that each stress something different.
//
// A case is a function of its family, shape, seed and index alone, so it is the
// same on every machine, and a longer list of cases begins with the shorter one.
package gen

import (
	"context"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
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
	// an error if the family has no cases of that shape.
	Fill func(ctx context.Context, shape Shape, seed uint64, first int, cases []C) error
}

// NewGame returns the families of newgame.
func NewGame() []Family[stack.Case] { return nil }

// NewGame2 returns the families of newgame2.
func NewGame2() []Family[stack.Case] { return nil }

// King returns the families of king.
func King() []Family[king.Case] { return nil }
