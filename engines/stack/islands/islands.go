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
// moves are never played. A move that is played costs O(load). Most take one piece to
// an empty cell, and the timeline in move.go is built to make those cheap.
//
// The engine loses on crowded boards, where nothing comes to rest and most moves
// involve three pieces or more, and on games that are over within a few turns, which
// do not repay its table. A game that has not come to rest after 32,768 moves is played
// again as package cycle plays it. The engine holds boards up to 14 by 14 with up to 15
// pieces.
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
	// maxPieces keeps the distance between the next goes of two pieces within a link.
	maxPieces = slots - 1
	// checkEvery is how many goes are played between looks at the context, in whole games.
	checkEvery = 1 << 14
)

var errTooLarge = fmt.Errorf("it holds at most %d pieces, on a board of at most %d by %[2]d", maxPieces, maxSize)

type engine struct {
	longLaps engines.Engine[stack.Case, stack.Result]
	game     game
}

func (*engine) Accept(c *stack.Case) error {
	if c.Size > maxSize || len(c.Pieces) > maxPieces {
		return errTooLarge
	}
	return nil
}

func (e *engine) Run(ctx context.Context, cases []stack.Case, out []stack.Result) error {
	goes := uint(checkEvery) // so that the first case looks at ctx
	for i := range cases {
		if goes >= checkEvery {
			goes = 0
			if err := ctx.Err(); err != nil {
				return err
			}
		}
		finished := e.game.play(&cases[i], &out[i])
		goes += e.game.now
		if finished {
			continue
		}
		if err := e.longLaps.Run(ctx, cases[i:i+1], out[i:i+1]); err != nil {
			return err
		}
	}
	return nil
}
