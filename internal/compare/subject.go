package compare

import (
	"context"
	"errors"
	"slices"

	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/games/worker"
	"github.com/boardbench/boardbench/internal/games/workload"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/ui"
)

// A Subject is a game without its types. Past this point cases are text, and
// engines are names that a worker knows.
type Subject struct {
	name            string
	engines         []string
	reference, auto string
	recipes         []workload.Recipe

	ideas   map[string]string // by engine
	outside []worker.Description

	usableHere func(engine string) error
	examine    examineFunc
	generate   func(ctx context.Context, recipe workload.Recipe, seed uint64) (*pool, error)
	read       func(ctx context.Context, o *Options, warn func(string)) (p *pool, total int64, err error)
}

// NewSubject describes a game and its workloads.
func NewSubject[C, R any](g *game.Game[C, R], recipes []workload.Recipe) *Subject {
	s := &Subject{name: g.Name, reference: g.ReferenceName, auto: g.AutoName, recipes: recipes}
	s.examine = examinerOf(g)
	s.ideas = map[string]string{}
	for _, spec := range g.Engines {
		s.ideas[spec.Name] = spec.Idea
		s.engines = append(s.engines, spec.Name)
	}
	s.usableHere = func(engine string) error {
		_, err := g.Engine(engine)
		return err
	}
	s.generate = func(ctx context.Context, recipe workload.Recipe, seed uint64) (*pool, error) {
		built, err := workload.Build(ctx, g, recipe, seed)
		if err != nil {
			return nil, err
		}
		p := asText(s, g, built)
		p.Info = recipe.Info
		p.minSlice, p.partCases = recipe.MinSlice, recipe.Part
		return p, nil
	}
	s.read = func(ctx context.Context, o *Options, warn func(string)) (*pool, int64, error) {
		cases, total, err := g.Sample(ctx, o.Input, mostInputCases, o.Seed, warn)
		if err != nil {
			return nil, 0, err
		}
		p, err := count(ctx, s, g, cases)
		return p, total, err
	}
	return s
}

// usable returns nil if the game has an engine of that name that can run here, or else the reason.
func (s *Subject) usable(name string) error {
	known := slices.Clone(s.engines)
	for _, engine := range s.outside {
		known = append(known, engine.Name)
		if engine.Name == name && engine.Unavailable != "" {
			return errors.New(engine.Unavailable)
		}
	}
	switch {
	case slices.Contains(s.engines, name):
		return s.usableHere(name)
	case slices.Contains(known, name):
		return nil
	}
	return ui.UnknownName(s.name+" engine", name, known)
}

func (s *Subject) usableOutside() (names []string) {
	for _, engine := range s.outside {
		if engine.Unavailable == "" {
			names = append(names, engine.Name)
		}
	}
	return names
}

// series returns what a result folder says of an engine.
func (s *Subject) series(name string) result.Series {
	for _, engine := range s.outside {
		if engine.Name == name {
			return result.Series{Idea: engine.Idea, Featured: true}
		}
	}
	return result.Series{Idea: s.ideas[name], Delegates: name == s.auto}
}

// Subjects describes the named games of a set, each once.
func Subjects(games game.Set, names []string) (subjects []*Subject, err error) {
	for _, name := range names {
		var s *Subject
		err := games.With(name,
			func(g *game.Stack) error {
				s = NewSubject(g, workload.Stacking(g))
				return nil
			},
			func(g *game.King) error {
				s = NewSubject(g, workload.King(g))
				return nil
			})
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(subjects, func(other *Subject) bool { return other.name == s.name }) {
			subjects = append(subjects, s)
		}
	}
	return subjects, nil
}
