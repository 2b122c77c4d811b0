package smallcase

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/internal/rules"
)

// King returns the cases of the king game.
func King() Space[king.Case] {
	return Space[king.Case]{
		Draw: drawWalk, Vary: varyWalk, Cuts: cutWalk,
		Mirrors: images((*king.Case).Clone, rules.Symmetry.Walk),
		Cost:    func(c *king.Case) int { return len(c.Moves) },
		IsSmall: func(c *king.Case) bool { return len(c.Moves) <= 3 },
		Describe: func(c *king.Case) string {
			if len(c.Moves) == 1 {
				return "1 move"
			}
			return fmt.Sprintf("%d moves", len(c.Moves))
		},
	}
}

// drawWalk starts near the edges and often heads for the stone, since a random
// walk seldom pushes it.
func drawWalk(random *rand.Rand, scale int) king.Case {
	moves := king.JudgeMaxMoves
	if scale < MaxScale {
		moves = 1 + scale*scale/2 + random.IntN(3+3*scale)
	}
	line := func() int { return min(max(random.IntN(12)-2, 0), 7) }
	c := king.Case{Stone: king.At(line(), line())}
	for c.King = c.Stone; c.King == c.Stone; {
		c.King = king.At(line(), line())
		near := rules.PointOf(c.Stone).Plus(rules.StepOf(king.Move(random.IntN(8))))
		if near.OnBoard() && random.IntN(4) > 0 {
			c.King = squareOf(near)
		}
	}
	g, chase := rules.KingAtStart(&c), 20+random.IntN(50)
	for range moves {
		m := king.Move(random.IntN(8))
		if random.IntN(100) < chase {
			m = towardStone(g)
		}
		c.Moves = append(c.Moves, m)
		g, _ = g.Plan(rules.StepOf(m))
	}
	return c
}

func squareOf(p rules.Point) king.Square { return king.At(p.Col, p.Row) }

func towardStone(g rules.King) king.Move {
	step := rules.Point{Col: min(max(g.Stone.Col-g.King.Col, -1), 1), Row: min(max(g.Stone.Row-g.King.Row, -1), 1)}
	m := king.R
	for m < king.LB && rules.StepOf(m) != step {
		m++
	}
	return m
}

func varyWalk(random *rand.Rand, c *king.Case) king.Case {
	next := c.Clone()
	i, m := random.IntN(len(c.Moves)), king.Move(random.IntN(8))
	square, kind := king.Square(random.IntN(64)), random.IntN(12)
	switch {
	case kind == 0 && square != c.Stone:
		next.King = square
	case kind == 1 && square != c.King:
		next.Stone = square
	case kind < 6:
		next.Moves = slices.Insert(slices.Delete(next.Moves, i, i+1), random.IntN(len(c.Moves)), m)
	default:
		next.Moves[i] = m
	}
	return next
}

// cutWalk plays a run of the moves from the position in which it began, or leaves a run out.
func cutWalk(c *king.Case) iter.Seq[king.Case] {
	return func(yield func(king.Case) bool) {
		positions := []rules.King{rules.KingAtStart(c)}
		for i, m := range c.Moves {
			next, _ := positions[i].Plan(rules.StepOf(m))
			positions = append(positions, next)
		}
		excerpt := func(from, to int) king.Case {
			g := positions[from]
			return king.Case{King: squareOf(g.King), Stone: squareOf(g.Stone), Moves: slices.Clone(c.Moves[from:to])}
		}
		n := len(c.Moves)
		for length := 1; length <= 3 && length < n; length++ {
			for from := range n - length + 1 {
				if !yield(excerpt(from, from+length)) {
					return
				}
			}
		}
		for from, to := range spans(n) {
			if to-from == n {
				continue
			}
			without := c.Clone()
			without.Moves = slices.Delete(without.Moves, from, to)
			if from == 0 && !yield(excerpt(to, n)) || !yield(without) {
				return
			}
		}
	}
}
