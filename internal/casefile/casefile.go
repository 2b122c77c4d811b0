// Package casefile is the one reader of cases.
package casefile

import (
	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
)

// A Syntax is the text format of one kind of case.
type Syntax[C any] struct{}

// Stack returns the syntax of the stacking games.
func Stack() Syntax[stack.Case] { return Syntax[stack.Case]{} }

// King returns the syntax of the king game.
func King() Syntax[king.Case] { return Syntax[king.Case]{} }
