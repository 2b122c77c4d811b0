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
	name    string
	engines []string // the reference first
	recipes []workload.Recipe

	usable   func(engine string) error
	generate func(ctx context.Context, recipe workload.Recipe, seed uint64) (*pool, error)
	read     func(ctx context.Context, path string, warn func(string)) (*pool, error)
}

// NewSubject describes a game and its workloads.
func NewSubject[C, R any](g *game.Game[C, R], recipes []workload.Recipe) *Subject {
	s := &Subject{
		name: g.Name, recipes: recipes,
		usable: func(engine string) error {
			_, err := g.Engine(engine)
			return err
		},
		generate: func(ctx context.Context, recipe workload.Recipe, seed uint64) (*pool, error) {
			built, err := workload.Build(ctx, g, recipe, seed)
			if err != nil {
				return nil, err
			}
			return asText(g, built), nil
		},
		read: func(ctx context.Context, path string, warn func(string)) (*pool, error) {
			cases, err := g.Read(ctx, path, warn)
			if err != nil {
				return nil, err
			}
			counted, err := workload.Count(ctx, g, cases)
			if err != nil {
				return nil, err
			}
			return asText(g, counted), nil
		},
	}
	for _, spec := range g.Engines {
		s.engines = append(s.engines, spec.Name)
	}
	return s
}

// Subjects describes the named games, each once.
func Subjects(names []string) (subjects []*Subject, err error) {
	for _, name := range names {
		var s *Subject
		err := game.Builtin().With(name,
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

// A pool is a workload's cases in the judge's format.
type pool struct {
	workload.Tally
	text     []byte
	offsets  []int // of each case in text, and of the end
	forJudge bool  // every case is within the judge's limits
}

func asText[C, R any](g *game.Game[C, R], from *workload.Pool[C]) *pool {
	p := &pool{Tally: from.Tally, offsets: []int{0}, forJudge: true}
	for i := range from.Cases {
		p.text = g.AppendCase(&from.Cases[i], p.text)
		p.offsets = append(p.offsets, len(p.text))
		p.forJudge = p.forJudge && g.WithinJudgeLimits(&from.Cases[i]) == nil
	}
	return p
}

// slice returns the text of count cases from first on.
func (p *pool) slice(first, count int) []byte {
	return p.text[p.offsets[first]:p.offsets[first+count]]
}

// part returns a pool of count cases from first on.
func (p *pool) part(first, count int) *pool {
	part := &pool{text: p.slice(first, count), forJudge: p.forJudge}
	for i := range count + 1 {
		part.offsets = append(part.offsets, p.offsets[first+i]-p.offsets[first])
		part.Tally = append(part.Tally, p.Moves(first, i))
	}
	return part
}
