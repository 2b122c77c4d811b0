// Package linked plays the stacking games with each stack as a linked list.
//
// In newgame a move is O(1) at any height, reversal included, and a turn visits
// only the bottom pieces, which are kept in a bitset. In newgame2 a move costs time
// in proportion to its load, with no search for the mover: that wins on short
// stacks, and loses on tall ones, where following links is slower than copying an
// array. It plays cases of any size.
package linked

import (
	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/engines/stack/internal/board"
	"github.com/boardbench/boardbench/engines/stack/internal/links"
)

// Spec describes the engine for the game that has the given rule.
func Spec(rule stack.Rule) engines.Spec[stack.Case, stack.Result] {
	return engines.Spec[stack.Case, stack.Result]{
		Name: "linked",
		Idea: "Linked stacks; in newgame a move is O(1) at any height and only bottom pieces are visited",
		New: func() engines.Engine[stack.Case, stack.Result] {
			if rule == stack.BottomMoves {
				return board.EveryTurn(new(links.Bottom))
			}
			return board.EveryTurn(new(links.Any))
		},
	}
}
