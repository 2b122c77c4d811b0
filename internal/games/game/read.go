package game

import (
	"context"
	"math"

	"github.com/boardbench/boardbench/internal/casefile"
)

// Read returns every case in the file at path, or in standard input for "-". It
// calls warn for each answer pasted beneath a case that is not the real one.
func (g *Game[C, R]) Read(ctx context.Context, path string, warn func(string)) ([]C, error) {
	cases, _, err := g.Sample(ctx, path, math.MaxInt, 0, warn)
	return cases, err
}

// Sample is Read that keeps at most so many cases, in the file's order and each as
// likely as any other. The seed decides which. It reads and counts them all, but
// only those that it keeps take memory and have their pasted answers compared.
func (g *Game[C, R]) Sample(ctx context.Context, path string, most int, seed uint64, warn func(string),
) (cases []C, total int64, err error) {
	input, name, err := casefile.Open(path)
	if err != nil {
		return nil, 0, err
	}
	defer func() { _ = input.Close() }() // it was only read
	file, err := casefile.ReadSample(ctx, g.Syntax, name, input, most, seed)
	if err != nil {
		return nil, 0, err
	}
	engine, result := g.Auto().New(), make([]R, 1)
	for _, claim := range file.Claims {
		if err := engine.Run(ctx, file.Cases[claim.Case:][:1], result); err != nil {
			return nil, 0, err
		}
		warning := claim.Warning(name, g.AppendAnswer(&result[0], nil))
		if warning != "" {
			warn(warning)
		}
	}
	return file.Cases, file.Total, nil
}
