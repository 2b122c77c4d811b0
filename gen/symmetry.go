package gen

import (
	"slices"

	"github.com/boardbench/boardbench/engines/stack"
)

// symmetries counts the ways to turn and mirror a square.
const symmetries = 8

// turnBoard applies one of the symmetries, none of which changes how the game goes.
func turnBoard(c *stack.Case, symmetry int) {
	n, last := c.Size, uint16(c.Size-1)
	mirror, halfTurn, transpose := symmetry&1 != 0, symmetry&2 != 0, symmetry&4 != 0
	if halfTurn {
		slices.Reverse(c.Cells)
	}
	for row := 0; mirror && row < n; row++ {
		slices.Reverse(c.Cells[row*n:][:n])
	}
	for row := 0; transpose && row < n; row++ {
		for col := range row {
			c.Cells[row*n+col], c.Cells[col*n+row] = c.Cells[col*n+row], c.Cells[row*n+col]
		}
	}
	for i := range c.Pieces {
		p := &c.Pieces[i]
		if halfTurn {
			p.Row, p.Col, p.Dir = last-p.Row, last-p.Col, p.Dir.Reverse()
		}
		if mirror {
			p.Col = last - p.Col
			if p.Dir <= stack.Left {
				p.Dir = p.Dir.Reverse()
			}
		}
		if transpose {
			p.Row, p.Col, p.Dir = p.Col, p.Row, stack.Down-p.Dir
		}
	}
}
