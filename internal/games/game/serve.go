package game

import (
	"bytes"
	"context"
	"io"

	"github.com/boardbench/boardbench/internal/games/casefile"
	"github.com/boardbench/boardbench/internal/measure/worker"
)

// Serve makes this process a worker for the game's engines, until in ends.
func (g *Game[C, R]) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	return worker.Serve(ctx, worker.Task[C, R]{
		Parse: func(text []byte) ([]C, error) {
			file, err := casefile.ReadAll(ctx, g.Syntax, "workload", bytes.NewReader(text))
			return file.Cases, err
		},
		NewEngine: func(name string) (worker.Engine[C, R], error) {
			spec, err := g.Engine(name)
			if err != nil {
				return nil, err
			}
			return spec.New(), nil
		},
		AppendResult: func(r *R, text []byte) []byte { return g.AppendState(r, g.AppendAnswer(r, text)) },
	}, in, out)
}
