package smallcase

import (
	"iter"
	"slices"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/rules"
)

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
