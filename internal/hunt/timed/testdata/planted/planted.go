// Package planted makes engines with a slow path that no family of cases reaches.
// In each package beneath it, the comment "planted" marks the lines of that path.
package planted

import (
	"context"

	"github.com/boardbench/boardbench/engines"
)

// Spec returns an engine that looks at each batch before the plain engine plays it.
func Spec[C, R any](name string, plain engines.Spec[C, R], look func([]C)) engines.Spec[C, R] {
	newEngine := func() engines.Engine[C, R] { return engine[C, R]{plain.New(), look} }
	return engines.Spec[C, R]{Name: name, Idea: "A slow path for hunt to find", New: newEngine}
}

type engine[C, R any] struct {
	engines.Engine[C, R]
	look func([]C)
}

func (e engine[C, R]) Run(ctx context.Context, cases []C, out []R) error {
	e.look(cases)
	return e.Engine.Run(ctx, cases, out)
}
