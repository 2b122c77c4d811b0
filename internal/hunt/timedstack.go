package hunt

import (
	"image"
	"math"
	"slices"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/gen"
	"github.com/boardbench/boardbench/internal/games/workload"
	"github.com/boardbench/boardbench/internal/hunt/guided"
	"github.com/boardbench/boardbench/internal/rules"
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
			Shorten: func(_ *rules.Random, c *stack.Case) stack.Case { return *c }, // mutation finds games that end early
		},
		shape:       gen.Shape{Size: blank.Size, Pieces: h.boards.pieces, Stack: blank.Stack, Turns: blank.Turns},
		poolSize:    int(max(2, min(workload.FullLanes, poolWork/h.mostWork()))),
		isShortened: func(*stack.Case) bool { return false },
	}
}

func (h stackHunt) freshOfAnyKind(random *rules.Random) (c stack.Case) {
	h.boards.fresh(random, &c)
	for random.OneIn(2) {
		h.editWidely(random, &c)
	}
	return c
}

// mutateWidely adds larger edits to those of the exact goals: an unknown engine may
// stumble over something that no number of single cells is likely to spell out.
func (h stackHunt) mutateWidely(random *rules.Random, parent *stack.Case) (child stack.Case) {
	if random.OneIn(3) {
		h.boards.copy(parent, &child)
		h.editWidely(random, &child)
	} else {
		h.boards.mutate(random, parent, &child)
	}
	return child
}

func (h stackHunt) editWidely(random *rules.Random, c *stack.Case) {
	piece, other := &c.Pieces[random.Below(len(c.Pieces))], c.Pieces[random.Below(len(c.Pieces))]
	colour := stack.Colour(random.Below(3))
	switch random.Below(11) {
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
	case 5, 6, 7:
		copySurroundings(random, c, other)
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

// copySurroundings copies a rectangle round a piece to another place, and takes pieces from
// elsewhere to copy those in it. Whatever happens in a corner of the board may then happen twice.
func copySurroundings(random *rules.Random, c *stack.Case, centre stack.Piece) {
	reach := func() int { return 1 + random.Below(4) }
	row, col := int(centre.Row), int(centre.Col)
	board, from := image.Rect(0, 0, c.Size, c.Size), image.Rect(col-reach(), row-reach(), col+1+reach(), row+1+reach())
	shift := image.Pt(random.Below(c.Size)-col, random.Below(c.Size)-row)
	before, to := c.Clone(), from.Add(shift).Intersect(board)
	for y := to.Min.Y; y < to.Max.Y; y++ {
		for x := to.Min.X; x < to.Max.X; x++ {
			source := image.Pt(x, y).Sub(shift)
			c.Cells[y*c.Size+x] = stack.Blue // as the edge is
			if source.In(board) {
				c.Cells[y*c.Size+x] = before.Cells[source.Y*c.Size+source.X]
			}
		}
	}
	place := func(p stack.Piece) image.Point { return image.Pt(int(p.Col), int(p.Row)) }
	var spare []int
	for i, p := range c.Pieces {
		if !place(p).In(from) {
			spare = append(spare, i)
		}
	}
	for _, p := range before.Pieces {
		target := place(p).Add(shift)
		p.Row, p.Col = uint16(target.Y), uint16(target.X)
		if target.In(to) && len(spare) > 0 && isVacant(c, p) {
			c.Pieces[spare[0]], spare = p, spare[1:]
		}
	}
}

func stepFrom(c *stack.Case, p stack.Piece, dir stack.Direction) (_ stack.Piece, onBoard bool) {
	rows, cols := dir.Step()
	p.Row, p.Col = p.Row+uint16(rows), p.Col+uint16(cols)
	return p, int(max(p.Row, p.Col)) < c.Size
}

// vary turns the board, or repaints cells that no move looks at. An engine may care about either.
func (h stackHunt) vary(random *rules.Random, original *stack.Case) stack.Case {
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
