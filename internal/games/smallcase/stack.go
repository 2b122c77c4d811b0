package smallcase

import (
	"fmt"
	"iter"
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

// cost ranks by the board and the pieces, then by the turns until the end, then
// by the coloured cells. The larger of size and pieces counts first, so that ten
// pieces on the smallest board do not pass for a small case.
func (b boards) cost(c *stack.Case) int {
	turns := b.play(c, stack.JudgeTurns).turn
	if turns == stack.NoStack {
		turns = stack.JudgeTurns + 1
	}
	coloured := 0
	for _, colour := range c.Cells {
		if colour != stack.White {
			coloured++
		}
	}
	return max(c.Size, len(c.Pieces))<<26 | c.Size<<22 | len(c.Pieces)<<18 | turns<<8 | coloured
}

func (b boards) cuts(c *stack.Case) iter.Seq[stack.Case] {
	return func(yield func(stack.Case) bool) {
		for _, kind := range []func(*stack.Case) []stack.Case{
			plainest, withFewerPieces, cropped, b.startedLater, b.whitenedWhereUnseen, whitened, nudged,
		} {
			for _, cut := range kind(c) {
				if cut.Validate() == nil && !yield(cut) {
					return
				}
			}
		}
	}
}

// plainest is the case that costs least of all, for a solution that always fails.
func plainest(c *stack.Case) []stack.Case {
	plain := emptyBoard(4)
	plain.Stack, plain.Turns = c.Stack, c.Turns
	for col := range 4 {
		plain.Pieces = append(plain.Pieces, pieceAt(0, col, stack.Right))
	}
	return []stack.Case{plain}
}

func withFewerPieces(c *stack.Case) (cuts []stack.Case) {
	for from, to := range spans(len(c.Pieces)) {
		if len(c.Pieces)-(to-from) >= stack.JudgeMinPieces {
			cut := c.Clone()
			cut.Pieces = slices.Delete(cut.Pieces, from, to)
			cuts = append(cuts, cut)
		}
	}
	return cuts
}

// cropped takes out one row and one column. Pieces on them move over.
func cropped(c *stack.Case) (cuts []stack.Case) {
	if c.Size <= stack.JudgeMinSize {
		return nil
	}
	closeUp := func(at uint16, gap int) uint16 {
		if int(at) > gap || int(at) == c.Size-1 {
			return at - 1
		}
		return at
	}
	for gap := range c.Cells {
		row, col := gap/c.Size, gap%c.Size
		cut := c.Clone()
		cut.Size, cut.Cells = c.Size-1, cut.Cells[:0]
		for i, colour := range c.Cells {
			if i/c.Size != row && i%c.Size != col {
				cut.Cells = append(cut.Cells, colour)
			}
		}
		for i, p := range c.Pieces {
			cut.Pieces[i].Row, cut.Pieces[i].Col = closeUp(p.Row, row), closeUp(p.Col, col)
		}
		cuts = append(cuts, cut)
	}
	return cuts
}

// startedLater begins the game from some of its own later positions, the latest
// first. Only a position without stacks can be written as a case.
func (b boards) startedLater(c *stack.Case) (cuts []stack.Case) {
	var positions [][]stack.Placed
	rules.WithStack(b.rule, c, func(g *rules.Stack) {
		for ; !g.Over() && g.Turn < stack.JudgeTurns; g.PlayTurn() {
			if g.IsSpread() {
				positions = append(positions, g.AppendPosition(nil))
			}
		}
	})
	for turn := len(positions) - 1; turn > 0; turn /= 2 {
		cut := c.Clone()
		for i, p := range positions[turn] {
			cut.Pieces[i] = p.Piece
		}
		cuts = append(cuts, cut)
	}
	return cuts
}

// whitenedWhereUnseen keeps only the colours that the right game depends on.
func (b boards) whitenedWhereUnseen(c *stack.Case) []stack.Case {
	cut := c.Clone()
	clear(cut.Cells)
	rules.WithStack(b.rule, c, func(g *rules.Stack) {
		g.Case.Turns = min(c.Turns, stack.JudgeTurns)
		for m := &g.Move; g.PlayMove(); {
			for _, cell := range [2]rules.Cell{g.Next(m.From, m.Faced), g.Next(m.From, m.Faces)} {
				if m.Outcome != rules.Buried && g.OnBoard(cell) && (m.Load > 1 || g.Colour(cell) == stack.Blue) {
					row, col := g.RowCol(cell)
					cut.Cells[row*c.Size+col] = g.Colour(cell)
				}
			}
		}
	})
	return []stack.Case{cut}
}

func whitened(c *stack.Case) (cuts []stack.Case) {
	var coloured []int
	for i, colour := range c.Cells {
		if colour != stack.White {
			coloured = append(coloured, i)
		}
	}
	for from, to := range spans(len(coloured)) {
		cut := c.Clone()
		for _, i := range coloured[from:to] {
			cut.Cells[i] = stack.White
		}
		cuts = append(cuts, cut)
	}
	return cuts
}

// nudged turns one piece, or starts it a cell further on, in case the game then ends sooner.
func nudged(c *stack.Case) (cuts []stack.Case) {
	for i, p := range c.Pieces {
		for d := range stack.Direction(4) {
			cut := c.Clone()
			cut.Pieces[i].Dir = d
			if d == p.Dir {
				rows, cols := d.Step()
				cut.Pieces[i] = pieceAt(int(p.Row)+rows, int(p.Col)+cols, d)
			}
			cuts = append(cuts, cut)
		}
	}
	return cuts
}
