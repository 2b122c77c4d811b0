// Package packed keeps a whole stack in one machine word, four bits a piece, and
// works out every cell's moves before the game starts. A move is then two table
// lookups and a few shifts, with no branch on the colour or on a bounce.
//
// It loses on games that end within a few turns, which do not repay the tables.
// It plays boards up to 14 by 14 with up to 15 pieces.
package packed

import (
	"fmt"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/engines/stack/internal/board"
)

// Spec describes the engine for the game that has the given rule.
func Spec(rule stack.Rule) engines.Spec[stack.Case, stack.Result] {
	return engines.Spec[stack.Case, stack.Result]{
		Name: "packed",
		Idea: "A whole stack in one machine word; moves precomputed per cell",
		New: func() engines.Engine[stack.Case, stack.Result] {
			if rule == stack.BottomMoves {
				return engine{board.EveryTurn(new(bottomBoard))}
			}
			return engine{board.EveryTurn(new(anyBoard))}
		},
	}
}

var errTooLarge = fmt.Errorf("a word holds at most %d pieces, on a board of at most %d by %[2]d", maxPieces, maxSize)

type engine struct{ *board.Engine[board.Board] }

func (engine) Accept(c *stack.Case) error {
	if c.Size > maxSize || len(c.Pieces) > maxPieces {
		return errTooLarge
	}
	return nil
}
