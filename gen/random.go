package gen

import (
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/rules"
)

// A palette is the chance, out of 65,536, that a cell is blue, and that it is red.
type palette struct{ blue, red uint32 }

const certain = 1 << 16

func uniform() palette { return palette{blue: certain / 3, red: certain / 3} }

func randomBoards() Family[stack.Case] {
	return Family[stack.Case]{
		Name:  "random",
		About: "Uniform colours, cells and directions. Most games fall into a short cycle and the rest end early",
		Shape: judgeShape(),
		Fill:  fillEach(checkBoard, uniform().board),
	}
}

// board makes a case with the palette's colours and pieces anywhere.
func (p palette) board(shape Shape, random *rules.Random, c *stack.Case) {
	shapeBoard(shape, c)
	p.paint(random, c.Cells)
	scatter(random, c)
}

func (p palette) paint(random *rules.Random, cells []stack.Colour) {
	var bits uint64
	for i := range cells {
		if i%4 == 0 {
			bits = random.Uint64()
		}
		// Sign bits stand in for comparisons, which no processor could predict.
		draw := uint32(uint16(bits))
		cells[i] = stack.Colour((draw-p.blue)>>31 + (draw-p.blue-p.red)>>31)
		bits >>= 16
	}
}

// scatter puts the pieces on distinct random cells, facing any way.
func scatter(random *rules.Random, c *stack.Case) {
	const taken = 1 << 7 // a mark on the cell's colour, removed below
	for i := 0; i < len(c.Pieces); {
		row, col := random.Below(c.Size), random.Below(c.Size)
		cell := &c.Cells[row*c.Size+col]
		if *cell&taken == 0 {
			*cell |= taken
			c.Pieces[i] = stack.Piece{Row: uint16(row), Col: uint16(col), Dir: stack.Direction(random.Below(4))}
			i++
		}
	}
	for _, p := range c.Pieces {
		c.Cells[int(p.Row)*c.Size+int(p.Col)] &^= taken
	}
}

// turnAtRandom applies one of the board's symmetries.
func turnAtRandom(random *rules.Random, c *stack.Case) {
	rules.Symmetry(random.Below(rules.Symmetries)).Board(c)
}
