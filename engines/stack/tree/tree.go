// Package tree plays the stacking games with each stack as a self-adjusting binary
// tree with lazy reversal, so that a newgame2 move is O(log height), amortised,
// wherever in the stack the mover is.
//
// It wins on tall stacks in newgame2. It loses to linked lists on short ones, and
// in newgame, where no stack is ever split. It plays cases of any size.
package tree

import (
	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/engines/stack/internal/board"
	"github.com/boardbench/boardbench/engines/stack/internal/forest"
)

// Spec describes the engine for the game that has the given rule.
func Spec(rule stack.Rule) engines.Spec[stack.Case, stack.Result] {
	return engines.Spec[stack.Case, stack.Result]{
		Name: "tree",
		Idea: "Stacks as self-adjusting trees with lazy reversal: O(log height) a move, from any level",
		New: func() engines.Engine[stack.Case, stack.Result] {
			if rule == stack.BottomMoves {
				return board.EveryTurn(new(forest.Bottom))
			}
			return board.EveryTurn(new(forest.Any))
		},
	}
}
