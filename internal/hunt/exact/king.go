package exact

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/hunt"
	"github.com/boardbench/boardbench/internal/rules"
)

// ForKing returns the requested goal of the king game, which has no use for a ceiling.
func ForKing(g *game.King, request hunt.Request, _ int64) (*Goal[king.Case], error) {
	_, name, err := request.KingGoal(g)
	if err != nil {
		return nil, err
	}
	return kingWork(g, name, moveLists(cmp.Or(request.Moves, king.JudgeMaxMoves)))
}

// moveLists is the dimensions of king cases with that many moves.
type moveLists int

func (n moveLists) Fits(c *king.Case) error {
	if len(c.Moves) != int(n) {
		return fmt.Errorf("it does not fit this search: it needs --moves %d", len(c.Moves))
	}
	return nil
}

func (moveLists) Fit(*king.Case) {}

func kingWork(g *game.King, name string, lists moveLists) (*Goal[king.Case], error) {
	counter, err := chooseCounter(g.Name, name, []counter[rules.KingCounts]{
		{"pushes", "pushes", func(n rules.KingCounts) int64 { return n.Pushes }},
		{"blocked", "blocked moves", func(n rules.KingCounts) int64 { return n.Blocked }},
	})
	if err != nil {
		return nil, err
	}
	return &Goal[king.Case]{
		Describe:      counter.describe,
		perfect:       math.MaxInt64,
		dimensions:    lists,
		needsOneRound: true,
		strategies:    []strategy[king.Case]{optimizer{counter, int(lists)}},
		assess: func(_ context.Context, c *king.Case) (int64, error) {
			return counter.of(rules.CountKing(c)), nil
		},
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

const (
	kingPositions = 64 * 64
	// horizon is how many moves a plan looks ahead. A case no longer is optimal.
	horizon = 2048
)

// An optimizer makes the king case with the most of a counter. There are so few
// positions that dynamic programming beats any search.
type optimizer struct {
	counter counter[rules.KingCounts]
	moves   int
}

type edge struct{ next, gain int32 }

func caseFrom(position int) king.Case {
	return king.Case{King: king.Square(position >> 6), Stone: king.Square(position & 63)}
}

func (p optimizer) edges() [][8]edge {
	square := func(at rules.Point) int32 { return int32(king.At(at.Col, at.Row)) }
	edges := make([][8]edge, kingPositions)
	for position := range edges {
		one := caseFrom(position)
		for move := range king.LB + 1 {
			one.Moves = append(one.Moves[:0], move)
			after, _ := rules.KingAtStart(&one).Plan(rules.StepOf(move))
			gain := p.counter.of(rules.CountKing(&one))
			edges[position][move] = edge{square(after.King)<<6 | square(after.Stone), int32(gain)}
		}
	}
	return edges
}

func (optimizer) startFrom(context.Context, Scored[king.Case]) {}

// round picks at random among the best cases.
func (p optimizer) round(_ context.Context, seed uint64, _ int64) (int64, *Scored[king.Case], error) {
	edges := p.edges()
	// worth[n][position] is the most that n moves can gain from there.
	worth := make([][kingPositions]int16, min(p.moves, horizon)+1)
	through := func(e edge, left int) int { return int(e.gain) + int(worth[left-1][e.next]) }
	for left := 1; left < len(worth); left++ {
		for position := range edges {
			for _, e := range &edges[position] {
				worth[left][position] = max(worth[left][position], int16(through(e, left)))
			}
		}
	}

	random := rules.NewRandom(seed)
	position := anyBest(&random, kingPositions, func(position int) int {
		c := caseFrom(position)
		if c.King == c.Stone {
			return -1
		}
		return int(worth[len(worth)-1][position])
	})
	best := Scored[king.Case]{Case: caseFrom(position)}
	for left := p.moves; left > 0; left-- {
		ahead := left
		if left > horizon { // follow the first half of one plan after another
			ahead = horizon/2 + 1 + (left-1)%(horizon/2)
		}
		move := anyBest(&random, 8, func(move int) int { return through(edges[position][move], ahead) })
		best.Case.Moves = append(best.Case.Moves, king.Move(move))
		best.Score += int64(edges[position][move].gain)
		position = int(edges[position][move].next)
	}
	return 1, &best, nil
}

// anyBest returns one of the numbers below n that have the highest value.
func anyBest(random *rules.Random, n int, value func(int) int) int {
	best, ties := 0, 1
	for i := 1; i < n; i++ {
		switch cmp.Compare(value(i), value(best)) {
		case 1:
			best, ties = i, 1
		case 0:
			ties++
			if random.OneIn(ties) {
				best = i
			}
		}
	}
	return best
}
