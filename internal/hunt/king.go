package hunt

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/games/rng"
	"github.com/boardbench/boardbench/internal/games/rules"
)

// ForKing returns the requested goal of the king game.
func ForKing(g *game.King, request Request) (*Goal[king.Case], error) {
	if request.Size != 0 || request.Pieces != 0 || request.Turns != 0 {
		return nil, fmt.Errorf("%s has no --size, --pieces or --turns; it has --moves", g.Name)
	}
	lists := moveLists(cmp.Or(request.Moves, king.JudgeMaxMoves))
	goal, err := choose(g.Name, request.Goal, []goalKind[king.Case]{
		{"work", "pushes", func(name string) (*Goal[king.Case], error) { return kingWork(g, name, lists) }},
		{"gap", "auto,grid", func(names string) (*Goal[king.Case], error) { return gapGoal(g, names, lists) }},
	})
	if err == nil {
		goal.fit = lists.fit
	}
	return goal, err
}

// moveLists is the space of king cases with that many moves.
type moveLists int

func (n moveLists) fit(c *king.Case) error {
	if len(c.Moves) != int(n) {
		return fmt.Errorf("it does not fit this search: it needs --moves %d", len(c.Moves))
	}
	return nil
}

func (moveLists) clone(c *king.Case) king.Case { return c.Clone() }

func (n moveLists) fresh(random *rng.Source, c *king.Case) {
	placeKing(random, c)
	c.Moves = c.Moves[:0]
	for range n {
		c.Moves = append(c.Moves, king.Move(random.Below(8)))
	}
}

func placeKing(random *rng.Source, c *king.Case) {
	c.King = king.Square(random.Below(64))
	c.Stone = c.King ^ king.Square(1+random.Below(63))
}

func (n moveLists) mutate(random *rng.Source, parent, child *king.Case) {
	*child = king.Case{King: parent.King, Stone: parent.Stone, Moves: append(child.Moves[:0], parent.Moves...)}
	// A stretch of any scale, since one move in a million changes no timing.
	stretch := child.Moves[random.Below(int(n)):]
	stretch = stretch[:1+random.Below(1+(len(stretch)-1)>>random.Below(12))]
	switch random.Below(8) {
	case 0:
		placeKing(random, child)
	case 1, 2:
		copy(stretch, parent.Moves[random.Below(int(n)):])
	case 3, 4:
		pattern := 1 + random.Below(8)
		for i := pattern; i < len(stretch); i++ {
			stretch[i] = stretch[i-pattern]
		}
	default:
		for i := range stretch {
			stretch[i] = king.Move(random.Below(8))
		}
	}
}

func kingWork(g *game.King, name string, lists moveLists) (*Goal[king.Case], error) {
	counter, err := chooseCounter(g.Name, name, []counter[rules.KingCounts]{
		{"pushes", "pushes", func(n rules.KingCounts) int64 { return n.Pushes }},
		{"blocked", "blocked moves", func(n rules.KingCounts) int64 { return n.Blocked }},
	})
	if err != nil {
		return nil, err
	}
	return &Goal[king.Case]{
		Describe:   counter.describe,
		perfect:    math.MaxInt64,
		once:       true,
		strategies: []strategy[king.Case]{optimizer{counter, int(lists)}},
		assess:     func(_ context.Context, c *king.Case) (int64, error) { return counter.of(rules.CountKing(c)), nil },
		confirm: func(ctx context.Context, best Scored[king.Case]) (Scored[king.Case], error) {
			counts, err := countByReference(ctx, g, &best.Case)
			if err == nil && counter.of(counts) != best.Score {
				err = disagreement(counter.describe(best.Score), counter.describe(counter.of(counts)))
			}
			return best, err
		},
	}, nil
}

// countByReference gives the reference one move at a time, and sees what moved.
func countByReference(ctx context.Context, g *game.King, c *king.Case) (counts rules.KingCounts, _ error) {
	engine, step, out := g.Reference().New(), []king.Case{*c}, make([]king.Result, 1)
	for move := range slices.Chunk(c.Moves, 1) {
		step[0].Moves = move
		if err := engine.Run(ctx, step, out); err != nil {
			return counts, err
		}
		if out[0].Stone != step[0].Stone {
			counts.Pushes++
		} else if out[0].King == step[0].King {
			counts.Blocked++
		}
		g.Resume(&out[0], &step[0])
	}
	return counts, nil
}
