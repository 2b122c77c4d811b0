package hunt

import (
	"context"
	"math"
	"slices"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/gen"
	"github.com/boardbench/boardbench/internal/games/cycles"
	"github.com/boardbench/boardbench/internal/games/rng"
	"github.com/boardbench/boardbench/internal/games/rules"
	"github.com/boardbench/boardbench/internal/games/workload"
	"github.com/boardbench/boardbench/internal/hunt/guided"
)

// slowest keeps the number of pieces, since its score is against ordinary cases of one size.
func (h stackHunt) slowest(engine string) (*Goal[stack.Case], error) {
	h.boards.fewest = h.boards.pieces
	return slowestGoal(h.timed(), engine)
}

func (h stackHunt) gap(names string) (*Goal[stack.Case], error) {
	return gapGoal(h.game, h.timed(), names)
}

// mostWork returns about the most cells and goes in a case.
func (h stackHunt) mostWork() int64 {
	blank := &h.boards.blank
	return int64(len(blank.Cells)) + int64(h.boards.pieces)*min(blank.Turns, math.MaxInt32)
}

func (h stackHunt) timed() *timedGoal[stack.Case] {
	const poolWork = workload.FullLanes * 12_000
	h.setTurns()
	blank := &h.boards.blank
	return &timedGoal[stack.Case]{
		space: guided.Space[stack.Case]{
			Fresh: h.freshOfAnyKind, Mutate: h.mutateWidely, Vary: h.vary, Append: h.game.AppendCase,
			Shorten: func(_ *rng.Source, c *stack.Case) stack.Case { return *c }, // mutation finds games that end early
		},
		shape:       gen.Shape{Size: blank.Size, Pieces: h.boards.pieces, Stack: blank.Stack, Turns: blank.Turns},
		poolSize:    int(max(2, min(workload.FullLanes, poolWork/h.mostWork()))),
		isShortened: func(*stack.Case) bool { return false },
		traits:      h.traits,
	}
}

func (h stackHunt) traits(ctx context.Context, c *stack.Case) ([]int64, error) {
	n, err := rules.CountStack(ctx, h.rule, c)
	fate := cycles.NewPlayer(h.rule).Follow(ctx, c, c.Turns)
	pieces, goes := int64(len(c.Pieces)), h.mostWork()
	beforeRepeat := fate.Played * pieces
	return []int64{
		n.Moves, goes - n.Moves, n.Carried, n.Reversals, n.Bounces, n.Moves - n.Bounces,
		beforeRepeat, max(0, n.Moves-beforeRepeat), fate.Period * pieces, fate.End * pieces,
	}, err
}

func (h stackHunt) freshOfAnyKind(random *rng.Source) (c stack.Case) {
	h.boards.fresh(random, &c)
	for random.OneIn(2) {
		h.editWidely(random, &c)
	}
	return c
}

// mutateWidely adds larger edits to those of the exact goals: an unknown engine may
// stumble over something that no number of single cells is likely to spell out.
func (h stackHunt) mutateWidely(random *rng.Source, parent *stack.Case) (child stack.Case) {
	if random.OneIn(3) {
		h.boards.copy(parent, &child)
		h.editWidely(random, &child)
	} else {
		h.boards.mutate(random, parent, &child)
	}
	return child
}

func (h stackHunt) editWidely(random *rng.Source, c *stack.Case) {
	piece, other := &c.Pieces[random.Below(len(c.Pieces))], c.Pieces[random.Below(len(c.Pieces))]
	colour := stack.Colour(random.Below(3))
	switch random.Below(8) {
	case 0: // a rectangle, often a line
		rows, cols := 1+random.Below(c.Size)>>random.Below(4), 1+random.Below(c.Size)>>random.Below(4)
		top, left := random.Below(c.Size-rows+1), random.Below(c.Size-cols+1)
		for row := range rows {
			copy(c.Cells[(top+row)*c.Size+left:], slices.Repeat([]stack.Colour{colour}, cols))
		}
	case 1: // cells all over the board
		oneIn := 1 << random.Below(6)
		for cell := range c.Cells {
			if random.OneIn(oneIn) {
				c.Cells[cell] = colour
			}
		}
	case 2: // the cell ahead of a piece
		ahead, ok := stepFrom(c, *piece, piece.Dir)
		if ok {
			c.Cells[int(ahead.Row)*c.Size+int(ahead.Col)] = colour
		}
	case 3:
		piece.Dir = other.Dir
	case 4:
		rules.Symmetry(random.Below(rules.Symmetries)).Board(c)
	default: // a piece steps aside, or goes next to another
		if random.OneIn(3) {
			other = *piece
		}
		beside, ok := stepFrom(c, other, stack.Direction(random.Below(4)))
		if ok && isVacant(c, beside) {
			piece.Row, piece.Col = beside.Row, beside.Col
		}
	}
}

func stepFrom(c *stack.Case, p stack.Piece, dir stack.Direction) (_ stack.Piece, onBoard bool) {
	rows, cols := dir.Step()
	p.Row, p.Col = p.Row+uint16(rows), p.Col+uint16(cols)
	return p, int(max(p.Row, p.Col)) < c.Size
}

// vary turns the board, or repaints cells that no move looks at. An engine may care about either.
func (h stackHunt) vary(random *rng.Source, original *stack.Case) stack.Case {
	const quickToPlay = 1 << 22
	c := original.Clone()
	if random.OneIn(4) || h.mostWork() > quickToPlay {
		rules.Symmetry(random.Below(rules.Symmetries)).Board(&c)
		return c
	}
	oneIn := 1 << random.Below(5)
	for cell, used := range rules.CellsInUse(h.rule, &c) {
		if !used && random.OneIn(oneIn) {
			c.Cells[cell] = stack.Colour(random.Below(3))
		}
	}
	return c
}
