package game

import (
	"context"

	"github.com/boardbench/boardbench/internal/games/casefile"
)

// Read returns every case in the file at path, or in standard input for "-". It
// calls warn for each answer pasted beneath a case that is not the real one.
func (g *Game[C, R]) Read(ctx context.Context, path string, warn func(string)) ([]C, error) {
	input, name, err := casefile.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = input.Close() }() // it was only read
	file, err := casefile.ReadAll(ctx, g.Syntax, name, input)
	if err != nil {
		return nil, err
	}
	engine, result := g.Auto().New(), make([]R, 1)
	for _, claim := range file.Claims {
		if err := engine.Run(ctx, file.Cases[claim.Case:][:1], result); err != nil {
			return nil, err
		}
		warning := claim.Warning(name, g.AppendAnswer(&result[0], nil))
		if warning != "" {
			warn(warning)
		}
	}
	return file.Cases, nil
}
