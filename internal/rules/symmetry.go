package rules

import (
	"slices"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
)

// A Symmetry turns and reflects a square board, which never changes how a game
// goes. Its number decides what gen makes of a seed, so the bits must stay as they are.
type Symmetry uint8

// A Symmetry is any combination of these three.
const (
	Mirror    Symmetry = 1 << iota // left for right
	HalfTurn                       // about the centre
	Transpose                      // rows for columns, after the other two

	// Symmetries is how many there are, from 0, which changes nothing.
	Symmetries = 8
)

// cell returns the image of a cell. On a board of size 1, that is the image of a step.
func (s Symmetry) cell(size, row, col int) (int, int) {
	if s&HalfTurn != 0 {
		row, col = size-1-row, size-1-col
	}
	if s&Mirror != 0 {
		col = size - 1 - col
	}
	if s&Transpose != 0 {
		return col, row
	}
	return row, col
}

// Piece returns the image of a piece on a board of the given size.
func (s Symmetry) Piece(size int, p stack.Piece) stack.Piece {
	row, col := s.cell(size, int(p.Row), int(p.Col))
	return stack.Piece{Row: uint16(row), Col: uint16(col), Dir: imageOfStep(s, p.Dir)}
}

// Board replaces c by its image.
func (s Symmetry) Board(c *stack.Case) {
	before := slices.Clone(c.Cells)
	for row := range c.Size {
		for col, colour := range before[row*c.Size:][:c.Size] {
			toRow, toCol := s.cell(c.Size, row, col)
			c.Cells[toRow*c.Size+toCol] = colour
		}
	}
	for i, p := range c.Pieces {
		c.Pieces[i] = s.Piece(c.Size, p)
	}
}

// Walk replaces c by its image.
func (s Symmetry) Walk(c *king.Case) {
	c.King = king.At(s.cell(8, c.King.Col(), c.King.Row()))
	c.Stone = king.At(s.cell(8, c.Stone.Col(), c.Stone.Row()))
	for i, m := range c.Moves {
		c.Moves[i] = imageOfStep(s, m)
	}
}

// A stepper is a direction or a king's move. Both are numbered from 0.
type stepper interface {
	~uint8
	Step() (int, int)
}

func imageOfStep[S stepper](s Symmetry, step S) S {
	a, b := step.Step()
	wantA, wantB := s.cell(1, a, b)
	for image := S(0); ; image++ {
		a, b = image.Step()
		if a == wantA && b == wantB {
			return image
		}
	}
}
