// Package islands plays newgame2, and leaves out the pieces whose future is known.
//
// An island is a group of pieces that is back in an earlier position, and has met
// no other piece since. It goes round that lap for ever unless it is disturbed, so
// it is taken off the board, and the cells of its lap are reserved. Only the other
// pieces are played. When one of them heads for a reserved cell, the island is put
// back where its lap has brought it. Once all the pieces are in islands, the final
// position is read off their laps, whatever the turn limit.
//
// Groups repeat long before the whole position does, so on the judge's boards most
// moves are never played. The ones that are cost O(load).
//
// It loses on crowded boards, where nothing comes to rest and the searches for laps
// are wasted, and on games that are over before the first search. It finds laps of
// up to 192 turns: a very long game with none is played again as package cycle plays
// it. It holds boards up to 14 by 14 with up to 15 pieces.
package islands

import (
	"context"
	"fmt"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/engines/stack/cycle"
)

// Spec describes the engine.
func Spec() engines.Spec[stack.Case, stack.Result] {
	return engines.Spec[stack.Case, stack.Result]{
		Name: "islands",
		Idea: "Takes each group of pieces off the board once it repeats, and plays only the rest",
		New: func() engines.Engine[stack.Case, stack.Result] {
			return &engine{longLaps: cycle.Spec(stack.AnyMoves).New()}
		},
	}
}

const (
	// maxSize is the largest board that, with a blue border, has a byte for each cell's number.
	maxSize = stride - 2
	// maxPieces is how many pieces four bits can name, with 0 for none.
	maxPieces = slots - 1
	// checkEvery is how many turns are played between looks at the context, in whole games.
	checkEvery = 1 << 11
)

var errTooLarge = fmt.Errorf("it holds at most %d pieces, on a board of at most %d by %[2]d", maxPieces, maxSize)

type engine struct {
	game     game
	longLaps engines.Engine[stack.Case, stack.Result]
}

func (*engine) Accept(c *stack.Case) error {
	if c.Size > maxSize || len(c.Pieces) > maxPieces {
		return errTooLarge
	}
	return nil
}

func (e *engine) Run(ctx context.Context, cases []stack.Case, out []stack.Result) error {
	turns := checkEvery // so that the first case looks at ctx
	for i := range cases {
		if turns >= checkEvery {
			turns = 0
			if err := ctx.Err(); err != nil {
				return err
			}
		}
		finished := e.game.play(&cases[i], &out[i])
		turns += e.game.turn
		if finished {
			continue
		}
		if err := e.longLaps.Run(ctx, cases[i:i+1], out[i:i+1]); err != nil {
			return err
		}
	}
	return nil
}
