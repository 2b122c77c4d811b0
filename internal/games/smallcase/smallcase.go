// Package smallcase makes, varies and shrinks cases within the judge's limits.
package smallcase

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/internal/rules"
)

// A Space is the judge-valid cases of one game. No function changes its argument.
type Space[C any] struct {
	// Draw returns a case in which much happens, of the given scale: 0 is the
	// smallest that the judge allows and MaxScale the largest.
	Draw func(random *rand.Rand, scale int) C
	// Vary returns c with one small change.
	Vary func(random *rand.Rand, c *C) C
	// Mirrors returns c turned and reflected: the same game in other directions.
	Mirrors func(c *C) []C

	// Cost says how hard c is to follow by hand.
	Cost func(c *C) int
	// IsSmall reports whether c is small enough that no other need be looked for.
	IsSmall func(c *C) bool
	// Cuts yields simplifications of c, the boldest first. Some may cost no less than c.
	Cuts func(c *C) iter.Seq[C]
	// Describe gives the dimensions of c, such as "4x4, 5 pieces".
	Describe func(c *C) string
}

// MaxScale is the scale of the largest cases.
const MaxScale = 8

// Nth returns case number n of a seed's endless sequence. Half of the cases are
// small, and a quarter are of the largest size.
func (s Space[C]) Nth(seed uint64, n int) C {
	random := rand.New(rand.NewPCG(seed, uint64(n)))
	return s.Draw(random, [4]int{0, 1, random.IntN(MaxScale), MaxScale}[n%4])
}

// Shrink cuts a failing case down until none of its cuts fails, and returns what is left. With an
// error it returns the smallest failing case so far.
//
// firstFailing gets cuts that cost less than the case, and returns the index of the first that
// still fails, or -1. It may try them one by one or many at once. After a cut, Shrink goes on from
// the same place in the list of cuts, so that those which have just passed are not all tried again at once.
func (s Space[C]) Shrink(c C, firstFailing func(cuts iter.Seq[C]) (int, error)) (C, error) {
	type offer struct {
		cut   C
		place int // in the list of all cuts
	}
	for skip := 0; ; {
		var offers []offer
		cost := s.Cost(&c)
		index, err := firstFailing(func(yield func(C) bool) {
			place := -1
			for cut := range s.Cuts(&c) {
				place++
				if place < skip || s.Cost(&cut) >= cost {
					continue
				}
				offers = append(offers, offer{cut, place})
				if !yield(cut) {
					return
				}
			}
		})
		switch {
		case err != nil || index < 0 && skip == 0:
			return c, err
		case index < 0:
			skip = 0
		default:
			c = offers[index].cut
			skip = offers[index].place
		}
	}
}

// spans yields the runs [from, to) that cut n items into one part, two, four and
// so on down to single items.
func spans(n int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for width := n; width > 0; width /= 2 {
			for from := 0; from < n; from += width {
				if !yield(from, min(from+width, n)) {
					return
				}
			}
		}
	}
}

// images returns the Mirrors of a space.
func images[C any](clone func(*C) C, apply func(rules.Symmetry, *C)) func(*C) []C {
	return func(c *C) []C {
		all := make([]C, rules.Symmetries)
		for i := range all {
			all[i] = clone(c)
			apply(rules.Symmetry(i), &all[i])
		}
		return all
	}
}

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
