package smallcase

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/rules"
)

type boards struct{ rule stack.Rule }

// Stack returns the cases of the stacking game that has the given rule.
func Stack(rule stack.Rule) Space[stack.Case] {
	b := boards{rule}
	return Space[stack.Case]{
		Draw: b.draw, Vary: varyBoard, Cost: b.cost, Cuts: b.cuts,
		Mirrors:  images((*stack.Case).Clone, rules.Symmetry.Board),
		IsSmall:  func(c *stack.Case) bool { return c.Size <= 5 && len(c.Pieces) <= 5 },
		Describe: func(c *stack.Case) string { return fmt.Sprintf("%dx%[1]d, %d pieces", c.Size, len(c.Pieces)) },
	}
}

// An ending is how a game ends: on which turn, or stack.NoStack, and with how high a stack.
type ending struct{ turn, height int }

// play plays c up to the given turn.
func (b boards) play(c *stack.Case, last int) (e ending) {
	rules.WithStack(b.rule, c, func(g *rules.Stack) {
		g.Case.Turns = int64(last)
		for g.PlayTurn() {
		}
		e.turn = int(g.Answer())
		for _, piece := range g.Order {
			e.height = max(e.height, g.Level(piece)+1)
		}
	})
	return e
}

// draw climbs a little way toward a game that ends, and ends late. Most random
// boards answer -1 whatever a solution gets wrong; in a game that ends late,
// nearly any slip changes the answer. A third of the climbs first seek a high last
// stack, since chance seldom gives one of five and hardly ever one of six.
func (b boards) draw(random *rand.Rand, scale int) stack.Case {
	pieces := stack.JudgeMaxPieces
	if scale < MaxScale {
		pieces = stack.JudgeMinPieces + random.IntN(min(1+scale*3/2, 7))
	}
	c := RandomBoard(random, stack.JudgeMinSize+scale, pieces)
	if random.IntN(10) == 0 {
		return c
	}
	horizon := 10 << random.IntN(3+scale/3)
	height := 0
	if random.IntN(3) == 0 {
		height = b.raise(random, &c, min(pieces, stack.JudgeStack+1+random.IntN(2)))
	}
	best := b.play(&c, horizon).turn
	for step := 0; step < 30 || best < 0 && step < 200; step++ {
		next := varyBoard(random, &c)
		e := b.play(&next, horizon)
		if e.turn >= best && e.height >= height {
			c, best = next, e.turn
		}
	}
	return c
}

// raise varies c toward a short game that ends on a stack of the given height, and returns the height that it gets.
func (b boards) raise(random *rand.Rand, c *stack.Case, wanted int) (height int) {
	for step := 0; step < 2000 && height < wanted; step++ {
		next := varyBoard(random, c)
		e := b.play(&next, 10)
		if e.height >= height {
			*c, height = next, e.height
		}
	}
	return height
}

// RandomBoard returns a case of the given dimensions, with any mix of colours.
func RandomBoard(random *rand.Rand, size, pieces int) stack.Case {
	c := emptyBoard(size)
	blue, red := random.IntN(30), 15+random.IntN(50)
	for i := range c.Cells {
		if random.IntN(100) < blue {
			c.Cells[i] = stack.Blue
		} else if random.IntN(100) < red {
			c.Cells[i] = stack.Red
		}
	}
	for _, cell := range random.Perm(size * size)[:pieces] {
		c.Pieces = append(c.Pieces, pieceAt(cell/size, cell%size, stack.Direction(random.IntN(4))))
	}
	return c
}

func emptyBoard(size int) stack.Case {
	cells := make([]stack.Colour, size*size)
	return stack.Case{Size: size, Cells: cells, Stack: stack.JudgeStack, Turns: stack.JudgeTurns}
}

func pieceAt(row, col int, d stack.Direction) stack.Piece {
	return stack.Piece{Row: uint16(row), Col: uint16(col), Dir: d}
}

func varyBoard(random *rand.Rand, c *stack.Case) stack.Case {
	next := c.Clone()
	i := random.IntN(len(c.Pieces))
	switch random.IntN(6) {
	case 0, 1, 2:
		cell := &next.Cells[random.IntN(len(c.Cells))]
		*cell = (*cell + 1 + stack.Colour(random.IntN(2))) % 3
	case 3:
		j := random.IntN(len(c.Pieces))
		next.Pieces[i], next.Pieces[j] = c.Pieces[j], c.Pieces[i]
	default:
		p := pieceAt(random.IntN(c.Size), random.IntN(c.Size), stack.Direction(random.IntN(4)))
		there := slices.IndexFunc(c.Pieces, func(q stack.Piece) bool { return q.Row == p.Row && q.Col == p.Col })
		if there >= 0 {
			i = there
		}
		next.Pieces[i] = p
	}
	return next
}
