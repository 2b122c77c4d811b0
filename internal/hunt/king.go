package hunt

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/rules"
)

// ForKing returns the requested goal of the king game.
func ForKing(g *game.King, request Request) (*Goal[king.Case], error) {
	if request.Size != 0 || request.Pieces != 0 || request.Turns != 0 {
		return nil, fmt.Errorf("%s has no --size, --pieces or --turns; it has --moves", g.Name)
	}
	lists := moveLists(cmp.Or(request.Moves, king.JudgeMaxMoves))
	goal, err := choose(g.Name, request.Goal, []goalKind[king.Case]{
		{"work", "pushes", func(name string) (*Goal[king.Case], error) { return kingWork(g, name, lists) }},
		{"slowest", "auto", func(name string) (*Goal[king.Case], error) { return slowestGoal(lists.timed(), name) }},
		{"gap", "auto,grid", func(names string) (*Goal[king.Case], error) { return gapGoal(g, lists.timed(), names) }},
	})
	if err != nil {
		return nil, err
	}
	goal.fit = func(*king.Case) {}
	goal.fits = func(c *king.Case) error {
		isInBatch := goal.timed != nil && len(c.Moves) < int(lists)
		if len(c.Moves) != int(lists) && !isInBatch {
			return fmt.Errorf("it does not fit this search: it needs --moves %d", len(c.Moves))
		}
		return nil
	}
	return goal, nil
}

// moveLists is the space of king cases with that many moves.
type moveLists int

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
		confirm: func(ctx context.Context, best Scored[king.Case]) error {
			counts, err := countByReference(ctx, g, &best.Case)
			if err == nil && counter.of(counts) != best.Score {
				err = disagreement(counter.describe(best.Score), counter.describe(counter.of(counts)))
			}
			return err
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
