package game

import (
	"cmp"
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/boardbench/boardbench/gen"
	"github.com/boardbench/boardbench/internal/casefile"
)

// Generate makes the first count cases of a seed on all cores, and gives their
// text to emit in order, with the number of cases that each piece completes.
func (g *Game[C, R]) Generate(ctx context.Context, family gen.Family[C], shape gen.Shape, seed uint64, count int,
	emit func(text []byte, cases int) error,
) error {
	const blockElements, longCase = 1 << 16, 1 << 22
	if shape.Moves > longCase {
		return g.generateStreamed(ctx, family, shape, seed, count, emit)
	}
	elements := shape.Size*shape.Size + shape.Pieces + shape.Moves + 1
	blockCases := max(1, blockElements/elements)

	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var group errgroup.Group
	var inOrder casefile.Turnstile
	group.SetLimit(runtime.GOMAXPROCS(0))
	for block := 0; block*blockCases < count && ctx.Err() == nil; block++ {
		group.Go(func() error {
			cases := make([]C, min(blockCases, count-block*blockCases))
			err := family.Fill(ctx, shape, seed, block*blockCases, cases)
			var text []byte
			for i := 0; i < len(cases) && err == nil; i++ {
				text = g.AppendCase(&cases[i], text)
			}
			inOrder.Enter(block)
			defer inOrder.Leave()
			if err == nil && ctx.Err() == nil {
				err = emit(text, len(cases))
			}
			if err != nil {
				stop(err)
			}
			return nil
		})
	}
	_ = group.Wait() // the errors went to stop, in order
	return context.Cause(ctx)
}

// generateStreamed makes one case after another, and never holds a whole one.
func (g *Game[C, R]) generateStreamed(ctx context.Context, family gen.Family[C], shape gen.Shape, seed uint64,
	count int, emit func(text []byte, cases int) error,
) error {
	var isStreamed bool
	streaming := casefile.WithStream(ctx, func(text []byte) error {
		isStreamed = true
		return cmp.Or(ctx.Err(), emit(text, 0))
	})
	one := make([]C, 1)
	for index := range count {
		if err := family.Fill(streaming, shape, seed, index, one); err != nil {
			return err
		}
		var text []byte
		if !isStreamed { // a family of stored cases
			text = g.AppendCase(&one[0], nil)
		}
		if err := emit(text, 1); err != nil {
			return err
		}
	}
	return nil
}
