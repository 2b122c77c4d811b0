package faults

import (
	"slices"

	"github.com/boardbench/boardbench/engines/stack"
)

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

// A sides is some of the board's four edges, each as 1 or 0.
type sides struct {
	name, words              string
	top, bottom, left, right int
}

// someSides are the edges that one test, or one pair of tests, is about.
var someSides = []sides{
	{name: "top", words: "the top edge", top: 1},
	{name: "bottom", words: "the bottom edge", bottom: 1},
	{name: "left", words: "the left edge", left: 1},
	{name: "right", words: "the right edge", right: 1},
	{name: "top-bottom", words: "the top and bottom edges", top: 1, bottom: 1},
	{name: "left-right", words: "the left and right edges", left: 1, right: 1},
}

// farAway is how many cells past an untested edge a piece is followed. There it stays, and ends no game.
const farAway = 10

// edgeFaults test the edge wrongly on one axis or in one direction only.
func edgeFaults() (list []*Fault) {
	for _, s := range someSides {
		untested := onRead(s.name+"-untested", "never tests "+s.words+", and lets pieces walk off the board",
			s.widen(farAway))
		untested.Stack.Planned = when(s.isFarAway, (*StackPlay).skip)
		untested.Stack.Landed = func(p *StackPlay) { p.Ends = p.Ends && !s.isFarAway(p) }
		list = append(list, untested, onRead(s.name+"-one-past", "lets pieces go one cell past "+s.words, s.widen(1)))
	}
	for _, s := range someSides[:4] {
		list = append(list,
			onRead(s.name+"-one-short", "treats the cells along "+s.words+" as off the board", s.narrow))
	}
	return list
}

// widen adds white lines on the sides. A board is square, so the rest is blue, which acts as an edge.
func (s sides) widen(lines int) func(*StackPlay) {
	return func(p *StackPlay) {
		c, top, left := &p.Case, s.top*lines, s.left*lines
		height, width := top+c.Size+s.bottom*lines, left+c.Size+s.right*lines
		size := max(height, width)
		cells := slices.Repeat([]stack.Colour{stack.Blue}, size*size)
		for row := range height {
			clear(cells[row*size:][:width])
		}
		for row := range c.Size {
			copy(cells[(top+row)*size+left:], c.Cells[row*c.Size:][:c.Size])
		}
		for i := range c.Pieces {
			c.Pieces[i].Row += uint16(top)
			c.Pieces[i].Col += uint16(left)
		}
		c.Size, c.Cells = size, cells
	}
}

// narrow makes the outermost lines on the sides blue.
func (s sides) narrow(p *StackPlay) {
	size := p.Case.Size
	for i := range p.Case.Cells {
		if s.touch(size, i/size, i%size) {
			p.Case.Cells[i] = stack.Blue
		}
	}
}

func (s sides) touch(size, row, col int) bool {
	return row < s.top || row >= size-s.bottom || col < s.left || col >= size-s.right
}

func (s sides) isFarAway(p *StackPlay) bool {
	row, col := p.RowCol(p.Cell(p.Move.Mover))
	return s.touch(p.Size(), row, col)
}
