package faults

import "github.com/boardbench/boardbench/engines/stack"

// readingFaults are mistakes in taking in the case, and in the size of the board.
func readingFaults() []*Fault {
	directions := func(name, does string, meaning ...stack.Direction) *Fault {
		return onRead(name, does, func(p *StackPlay) {
			for i, piece := range p.Case.Pieces {
				p.Case.Pieces[i].Dir = meaning[piece.Dir]
			}
		})
	}
	const right, left, up, down = stack.Right, stack.Left, stack.Up, stack.Down
	return []*Fault{
		directions("up-down-swapped", "takes direction 3 as down and 4 as up", right, left, down, up),
		directions("left-right-swapped", "takes direction 1 as left and 2 as right", left, right, up, down),
		directions("axes-swapped", "takes directions 1 to 4 as down, up, left, right: rows and columns are swapped",
			down, up, left, right),
		directions("directions-udlr", "takes directions 1 to 4 as up, down, left, right", up, down, left, right),
		directions("directions-clockwise", "takes directions 1 to 4 as right, down, left, up", right, down, left, up),
		onRead("row-column-swapped", "reads a piece's column before its row", func(p *StackPlay) {
			for i, piece := range p.Case.Pieces {
				p.Case.Pieces[i].Row, p.Case.Pieces[i].Col = piece.Col, piece.Row
			}
		}),
		redraws("board-transposed", "looks up a cell's colour with its row and column swapped", 0,
			func(c *stack.Case, row, col int) stack.Colour { return colourAt(c, col, row) }),
		redraws("red-blue-swapped", "takes 1 as blue and 2 as red", 0,
			func(c *stack.Case, row, col int) stack.Colour { return (3 - colourAt(c, row, col)) % 3 }),
		redraws("blue-ignored", "treats blue as white", 0,
			func(c *stack.Case, row, col int) stack.Colour { return colourAt(c, row, col) % 2 }),
		redraws("board-one-larger", "lets pieces go one cell past the last row and the last column", 1, colourAt),
		redraws("board-one-smaller", "treats the last row and the last column as off the board", 0,
			func(c *stack.Case, row, col int) stack.Colour { return walledAt(c, row, col, c.Size-1) }),
		large(redraws("board-at-most-11", "has room for 11 rows and columns, and treats the twelfth as off the board",
			0,
			func(c *stack.Case, row, col int) stack.Colour { return walledAt(c, row, col, 11) })),
		large(redraws("board-at-most-10", "has room for 10 rows and columns, and treats the rest as off the board", 0,
			func(c *stack.Case, row, col int) stack.Colour { return walledAt(c, row, col, 10) })),
	}
}

// redraws is the fault of seeing another board, larger by extra rows and columns.
func redraws(name, does string, extra int, colour func(c *stack.Case, row, col int) stack.Colour) *Fault {
	return onRead(name, does, func(p *StackPlay) {
		size := p.Case.Size + extra
		cells := make([]stack.Colour, size*size)
		for i := range cells {
			cells[i] = colour(&p.Case, i/size, i%size)
		}
		p.Case.Size, p.Case.Cells = size, cells
	})
}

// colourAt is white beyond the board, as an array of zeros is.
func colourAt(c *stack.Case, row, col int) stack.Colour {
	if max(row, col) >= c.Size {
		return stack.White
	}
	return c.Cells[row*c.Size+col]
}

func walledAt(c *stack.Case, row, col, room int) stack.Colour {
	if max(row, col) >= room {
		return stack.Blue
	}
	return colourAt(c, row, col)
}
