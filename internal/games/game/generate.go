package game

import (
	"cmp"
	"context"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/boardbench/boardbench/gen"
	"github.com/boardbench/boardbench/internal/casefile"
)

// ShapeFlags returns the flags of "boardbench gen" that ask for a shape.
func ShapeFlags(s gen.Shape) string {
	if s.Size == 0 { // the king's shapes have no board
		return fmt.Sprintf("--moves %d", s.Moves)
	}
	return fmt.Sprintf("--size %d --pieces %d --stack %d --turns %d", s.Size, s.Pieces, s.Stack, s.Turns)
}

// Generate makes the first count cases of a seed on all cores, and gives their
// text to emit in order, with the number of cases that each piece completes.
func (g *Game[C, R]) Generate(ctx context.Context, family gen.Family[C], shape gen.Shape, seed uint64, count int,
	emit func(text []byte, cases int) error,
) error {
	const blockElements, longCase = 1 << 16, 1 << 22
	if shape.Moves > longCase && family.Write != nil {
		return generateStreamed(ctx, family, shape, seed, count, emit)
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
func generateStreamed[C any](ctx context.Context, family gen.Family[C], shape gen.Shape, seed uint64, count int,
	emit func(text []byte, cases int) error,
) error {
	out := writerFunc(func(text []byte) (int, error) {
		if err := cmp.Or(ctx.Err(), emit(text, 0)); err != nil {
			return 0, err
		}
		return len(text), nil
	})
	for index := range count {
		if err := family.Write(out, shape, seed, index); err != nil {
			return err
		}
		if err := emit(nil, 1); err != nil {
			return err
		}
	}
	return nil
}

type writerFunc func(text []byte) (int, error)

func (f writerFunc) Write(text []byte) (int, error) { return f(text) }
