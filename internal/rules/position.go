package rules

import (
	"slices"

	"github.com/boardbench/boardbench/engines/stack"
)

// Size returns the length of the board's side.
func (g *Stack) Size() int { return g.size }

// At returns the cell in the given row and column, both from 0.
func (g *Stack) At(row, col int) Cell { return Cell((row+1)*(g.size+2) + col + 1) }

// RowCol is the inverse of At.
func (g *Stack) RowCol(cell Cell) (row, col int) {
	return int(cell)/(g.size+2) - 1, int(cell)%(g.size+2) - 1
}

// Next returns the neighbour of a cell that is on the board.
func (g *Stack) Next(cell Cell, d stack.Direction) Cell { return cell + g.steps[d&3] }

// OnBoard tells the board from its edge.
func (g *Stack) OnBoard(cell Cell) bool {
	row, col := g.RowCol(cell)
	return 0 <= row && row < g.size && 0 <= col && col < g.size
}

// Colour returns a cell's colour. The edge is blue.
func (g *Stack) Colour(cell Cell) stack.Colour { return g.colours[cell] }

// Height returns the number of pieces on a cell.
func (g *Stack) Height(cell Cell) int {
	top := g.tops[cell]
	if top == 0 {
		return 0
	}
	return int(g.pieces[top-1].level) + 1
}

// Level returns a piece's level in its stack; 0 is the bottom.
func (g *Stack) Level(piece int32) int { return int(g.pieces[piece].level) }

// Cell returns where a piece stands.
func (g *Stack) Cell(piece int32) Cell { return g.pieces[piece].cell }

// Facing returns a piece's direction.
func (g *Stack) Facing(piece int32) stack.Direction { return g.pieces[piece].dir }

// AppendPile appends the pieces on a cell, bottom first.
func (g *Stack) AppendPile(pile []int32, cell Cell) []int32 {
	start := len(pile)
	for next := g.tops[cell] - 1; next != nobody; next = g.pieces[next].below {
		pile = append(pile, next)
	}
	slices.Reverse(pile[start:])
	return pile
}

// SetPile makes pile, bottom first, all that stands on a cell. It and Face are for
// variants that break the rules; the caller sees that each piece ends in one pile.
func (g *Stack) SetPile(cell Cell, pile []int32) {
	below := int32(nobody)
	for level, i := range pile {
		g.pieces[i] = piece{cell: cell, below: below, level: int32(level), dir: g.pieces[i].dir}
		below = i
	}
	g.tops[cell] = below + 1
}

// Face sets a piece's direction.
func (g *Stack) Face(piece int32, d stack.Direction) { g.pieces[piece].dir = d }

// AppendPosition appends where every piece is.
func (g *Stack) AppendPosition(position []stack.Placed) []stack.Placed {
	for _, p := range g.pieces {
		row, col := g.RowCol(p.cell)
		position = append(position, stack.Placed{
			Piece: stack.Piece{Row: uint16(row), Col: uint16(col), Dir: p.dir},
			Level: p.level,
		})
	}
	return position
}

// StandsAs reports whether AppendPosition would give this position.
func (g *Stack) StandsAs(position []stack.Placed) bool {
	for i, p := range g.pieces {
		want := &position[i]
		if p.cell != g.At(int(want.Row), int(want.Col)) || p.dir != want.Dir || p.level != want.Level {
			return false
		}
	}
	return true
}

// IsSpread reports whether every piece has a cell to itself, as in a case.
func (g *Stack) IsSpread() bool {
	return !slices.ContainsFunc(g.pieces, func(p piece) bool { return p.level > 0 })
}
