package compare

import (
	"context"
	"slices"

	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/games/workload"
)

// A Subject is a game without its types. Past this point cases are text, and
// engines are names that a worker knows.
type Subject struct {
	name            string
	engines         []string
	reference, auto string
	recipes         []workload.Recipe

	usable   func(engine string) error
	generate func(ctx context.Context, recipe workload.Recipe, seed uint64) (*pool, error)
	read     func(ctx context.Context, path string, warn func(string)) (*pool, error)
}

// NewSubject describes a game and its workloads.
func NewSubject[C, R any](g *game.Game[C, R], recipes []workload.Recipe) *Subject {
	s := &Subject{name: g.Name, reference: g.ReferenceName, auto: g.AutoName, recipes: recipes}
	for _, spec := range g.Engines {
		s.engines = append(s.engines, spec.Name)
	}
	s.usable = func(engine string) error {
		_, err := g.Engine(engine)
		return err
	}
	s.generate = func(ctx context.Context, recipe workload.Recipe, seed uint64) (*pool, error) {
		built, err := workload.Build(ctx, g, recipe, seed)
		if err != nil {
			return nil, err
		}
		p := asText(s, g, built)
		p.Info, p.minSlice = recipe.Info, recipe.MinSlice
		return p, nil
	}
	s.read = func(ctx context.Context, path string, warn func(string)) (*pool, error) {
		cases, err := g.Read(ctx, path, warn)
		if err != nil {
			return nil, err
		}
		return count(ctx, s, g, cases)
	}
	return s
}

// Subjects describes the named games of a set, each once.
func Subjects(games game.Set, names []string) (subjects []*Subject, err error) {
	for _, name := range names {
		var s *Subject
		err := games.With(name,
			func(g *game.Stack) error { s = NewSubject(g, workload.Stacking(g)); return nil },
			func(g *game.King) error { s = NewSubject(g, workload.King(g)); return nil })
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(subjects, func(other *Subject) bool { return other.name == s.name }) {
			subjects = append(subjects, s)
		}
	}
	return subjects, nil
}
