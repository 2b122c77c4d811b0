package hunt

import (
	"slices"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/rules"
)

// boards is a space of stacking cases that differ from a blank one in the colours
// of its open cells and in their pieces.
type boards struct {
	blank    stack.Case
	open     []int // the cells that may change colour or hold a piece at the start
	pieces   int
	fewest   int  // mutation may take pieces away, down to this many, and put them back
	anyTurns bool // an earlier case keeps its own turn limit
	walled   bool // a fresh board is cut into regions
}

func wholeBoards(size, fewest, pieces int, turns int64) *boards {
	b := &boards{
		blank:  stack.Case{Size: size, Cells: make([]stack.Colour, size*size), Stack: stack.JudgeStack, Turns: turns},
		open:   make([]int, size*size),
		pieces: pieces, fewest: fewest,
	}
	for cell := range b.open {
		b.open[cell] = cell
	}
	return b
}

func (*boards) clone(c *stack.Case) stack.Case { return c.Clone() }

func (b *boards) copy(from, to *stack.Case) {
	*to = stack.Case{
		Size: from.Size, Stack: b.blank.Stack, Turns: b.blank.Turns,
		Cells: append(to.Cells[:0], from.Cells...), Pieces: append(to.Pieces[:0], from.Pieces...),
	}
}

func (b *boards) fresh(random *rules.Random, c *stack.Case) {
	b.copy(&b.blank, c)
	blue, red := random.Below(25), random.Below(100)
	for _, cell := range b.open {
		switch {
		case random.Below(100) < blue:
			c.Cells[cell] = stack.Blue
		case random.Below(100) < red:
			c.Cells[cell] = stack.Red
		default:
			c.Cells[cell] = stack.White
		}
	}
	if b.walled {
		cutIntoRegions(random, c, b.pieces)
	}
	for len(c.Pieces) < b.pieces {
		c.Pieces = append(c.Pieces, b.newPiece(random, c))
	}
}

// newPiece returns a piece on an empty open cell, of which there must be one.
func (b *boards) newPiece(random *rules.Random, c *stack.Case) stack.Piece {
	for {
		p := pieceOn(c, b.open[random.Below(len(b.open))], random)
		if isVacant(c, p) {
			return p
		}
	}
}

func pieceOn(c *stack.Case, cell int, random *rules.Random) stack.Piece {
	return stack.Piece{Row: uint16(cell / c.Size), Col: uint16(cell % c.Size), Dir: stack.Direction(random.Below(4))}
}

func isVacant(c *stack.Case, at stack.Piece) bool {
	return !slices.ContainsFunc(c.Pieces, func(p stack.Piece) bool { return p.Row == at.Row && p.Col == at.Col })
}

func (b *boards) mutate(random *rules.Random, parent, child *stack.Case) {
	b.copy(parent, child)
	for b.edit(random, child); random.OneIn(3); {
		b.edit(random, child)
	}
}

func (b *boards) edit(random *rules.Random, c *stack.Case) {
	cell, i := b.open[random.Below(len(b.open))], random.Below(len(c.Pieces))
	moved := pieceOn(c, cell, random)
	switch kind := random.Below(32); {
	case kind < 3 && isVacant(c, moved):
		c.Pieces[i] = moved
	case kind < 5:
		c.Pieces[i].Dir ^= stack.Direction(1 + random.Below(3))
	case kind < 6:
		j := random.Below(len(c.Pieces))
		c.Pieces[i], c.Pieces[j] = c.Pieces[j], c.Pieces[i]
	case kind < 7 && len(c.Pieces) > b.fewest:
		c.Pieces = slices.Delete(c.Pieces, i, i+1)
	case kind < 9 && len(c.Pieces) < b.pieces && isVacant(c, moved):
		c.Pieces = slices.Insert(c.Pieces, i, moved)
	case c.Cells[cell] == stack.Blue:
		c.Cells[cell] = stack.Colour(random.Below(2))
	case random.OneIn(4):
		c.Cells[cell] = stack.Blue
	default:
		c.Cells[cell] ^= stack.Red
	}
}

// cutIntoRegions paints blue walls and deals pieces out among the regions, in pairs
// that meet on the first turn.
func cutIntoRegions(random *rules.Random, c *stack.Case, pieces int) {
	type area struct{ top, left, rows, cols int }
	areas := []area{{0, 0, c.Size, c.Size}}
	for range random.Below(max(1, pieces/2)) {
		r := areas[0] // the oldest, and so about the largest
		switch {
		case max(r.rows, r.cols) < 5:
			continue
		case r.rows >= r.cols:
			wall := r.rows/2 - random.Below(2)
			for col := range r.cols {
				c.Cells[(r.top+wall)*c.Size+r.left+col] = stack.Blue
			}
			below := area{r.top + wall + 1, r.left, r.rows - wall - 1, r.cols}
			areas = append(areas[1:], below, area{r.top, r.left, wall, r.cols})
		default:
			wall := r.cols/2 - random.Below(2)
			for row := range r.rows {
				c.Cells[(r.top+row)*c.Size+r.left+wall] = stack.Blue
			}
			right := area{r.top, r.left + wall + 1, r.rows, r.cols - wall - 1}
			areas = append(areas[1:], right, area{r.top, r.left, r.rows, wall})
		}
	}
	for i := range pieces {
		r := areas[i*len(areas)/pieces]
		p := pieceOn(c, (r.top+random.Below(r.rows))*c.Size+r.left+random.Below(r.cols), random)
		if i%2 == 1 {
			last := c.Pieces[len(c.Pieces)-1]
			rows, cols := last.Dir.Step()
			row, col := int(last.Row)+rows, int(last.Col)+cols
			if r.top <= row && row < r.top+r.rows && r.left <= col && col < r.left+r.cols {
				p = stack.Piece{Row: uint16(row), Col: uint16(col), Dir: last.Dir ^ 2 ^ p.Dir&1}
			}
		}
		if isVacant(c, p) {
			c.Pieces = append(c.Pieces, p)
		}
	}
}
