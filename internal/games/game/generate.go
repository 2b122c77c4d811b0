package game

import (
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/boardbench/boardbench/gen"
	"github.com/boardbench/boardbench/internal/games/turnstile"
)

// Generate makes the first count cases of a seed on all cores, and gives their
// text to emit in order, some cases at a time.
func (g *Game[C, R]) Generate(ctx context.Context, family gen.Family[C], shape gen.Shape, seed uint64, count int,
	emit func(text []byte, cases int) error,
) error {
	const blockElements, hugeCase = 1 << 16, 1 << 26
	elements := shape.Size*shape.Size + shape.Pieces + shape.Moves + 1
	blockCases, jobs := max(1, blockElements/elements), runtime.GOMAXPROCS(0)
	if elements > hugeCase {
		jobs = 1
	}

	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var group errgroup.Group
	var inOrder turnstile.Turnstile
	group.SetLimit(jobs)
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
