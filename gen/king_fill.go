package gen

import (
	"context"
	"fmt"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/internal/casefile"
	"github.com/boardbench/boardbench/internal/rules"
)

// A drawMoves fills moves, going on from a position. It returns the position
// after them, if its moves depend on that. It takes a random word for every 16
// moves, so a case may be drawn in pieces of any multiple of 16.
type drawMoves func(from position, random *rules.Random, moves []king.Move) position

// fillMoves makes a Fill for king cases that start in an allowed position. It can stream them.
func fillMoves(allowed func(position) bool, draw drawMoves) fill[king.Case] {
	whole := fillEach(checkMoves, func(shape Shape, random *rules.Random, c *king.Case) {
		start := anyPosition(random, allowed)
		*c = king.Case{King: start.king, Stone: start.stone, Moves: resized(c.Moves, shape.Moves)}
		draw(start, random, c.Moves)
	})
	return func(ctx context.Context, shape Shape, seed uint64, first int, cases []king.Case) error {
		stream := casefile.StreamOf(ctx)
		if stream == nil {
			return whole(ctx, shape, seed, first, cases)
		}
		err := checkMoves(shape)
		for i := 0; i < len(cases) && err == nil; i++ {
			random := caseSource(seed, first+i)
			err = streamMoves(stream, anyPosition(&random, allowed), shape.Moves, &random, draw)
		}
		return err
	}
}

func streamMoves(stream casefile.Stream, at position, count int, random *rules.Random, draw drawMoves) error {
	const piece = 1 << 16
	text := fmt.Appendf(nil, "%s %s %d\n", at.king, at.stone, count)
	err := stream(text)
	moves := make([]king.Move, piece)
	for ; count > 0 && err == nil; count -= piece {
		moves = moves[:min(count, piece)]
		at = draw(at, random, moves)
		text = casefile.AppendMoves(text[:0], moves)
		err = stream(text)
	}
	return err
}
