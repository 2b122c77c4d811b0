// Package cycle plays the stacking games until a position comes round again, then
// skips all the whole laps that fit before the last turn. The final state is exact.
//
// It uses Brent's method: one position is saved, at intervals that double, and the
// later ones are compared with it. A game that enters a cycle of P turns after M
// costs O(M + P) turns, whatever its limit. Where nothing repeats it loses only the
// saves, since a comparison usually stops at its first piece.
//
// It moves the pieces as package linked does, and changes to the trees of package
// tree if newgame2 loads grow heavy. It plays cases of any size.
package cycle

import (
	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/engines/stack/internal/board"
	"github.com/boardbench/boardbench/engines/stack/internal/links"
)

// Spec describes the engine for the game that has the given rule.
func Spec(rule stack.Rule) engines.Spec[stack.Case, stack.Result] {
	return engines.Spec[stack.Case, stack.Result]{
		Name: "cycle",
		Idea: "Finds a repeated position in constant extra memory and jumps to the last turn",
		New: func() engines.Engine[stack.Case, stack.Result] {
			if rule == stack.BottomMoves {
				return board.NewEngine[board.Saver](new(links.Bottom), skipLaps)
			}
			return board.NewEngine[board.Saver](new(adaptive), skipLaps)
		},
	}
}
