package game

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"

	"github.com/boardbench/boardbench/internal/casefile"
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
		AppendResult: g.AppendResult,
		Outside:      g.describeOutside(),
	}, in, out)
}

// AppendResult appends the answer and the final state.
func (g *Game[C, R]) AppendResult(r *R, text []byte) []byte {
	return g.AppendState(r, g.AppendAnswer(r, text))
}

func (g *Game[C, R]) describeOutside() (described []worker.Description) {
	for _, name := range g.Outside {
		spec, err := g.Engine(name)
		described = append(described, worker.Description{Name: name, Idea: spec.Idea})
		if err != nil {
			described[len(described)-1].Unavailable = err.Error()
		}
	}
	return described
}

// WorkerMain is the whole of a program that is run only as "PROGRAM worker GAME".
func (s Set) WorkerMain() {
	// Ctrl-C is for the parent, which then closes standard input.
	signal.Ignore(os.Interrupt)
	ctx := context.Background()
	err := s.With(os.Args[len(os.Args)-1],
		func(g *Stack) error { return g.Serve(ctx, os.Stdin, os.Stdout) },
		func(g *King) error { return g.Serve(ctx, os.Stdin, os.Stdout) })
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
}
