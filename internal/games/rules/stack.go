// Package rules states the three games one move at a time, for code that needs
// to see the moves: counters, faulty variants and replays.
//
// Every move is first planned, which changes nothing, and then applied. A faulty
// variant is an edit to the plan between those two steps.
package rules

import (
	"slices"

	"github.com/boardbench/boardbench/engines/stack"
)

// A Cell is a place on the board, or in the ring of blue that stands for its edge.
type Cell int32

// An Outcome is what becomes of a piece's go.
type Outcome uint8

// The outcomes.
const (
	Buried  Outcome = iota // it may not move, because it is not at the bottom
	Stepped                // it moves the way it faces
	Bounced                // it turns round and moves the other way
	Blocked                // it turns round and stays
)

// A StackMove is one piece's go.
type StackMove struct {
	Mover    int32
	From, To Cell // the same if it stays
	Outcome  Outcome
	Faced    stack.Direction // before the move
	Faces    stack.Direction // after it
	Reverse  bool            // the load lands upside down
}

const nobody = -1

type piece struct {
	cell  Cell
	below int32
	level int32
	dir   stack.Direction
}

// A Stack is a stacking game in progress. Reset starts one.
type Stack struct {
	Rule stack.Rule

	size    int
	steps   [4]Cell
	colours []stack.Colour
	tops    []int32 // the top piece of each cell plus one, so that 0 is an empty cell
	pieces  []piece
}

// Reset sets up the valid case c, reusing the memory of the game before.
func (g *Stack) Reset(rule stack.Rule, c *stack.Case) {
	for _, p := range g.pieces {
		g.tops[p.cell] = 0
	}
	stride := c.Size + 2
	g.Rule, g.size = rule, c.Size
	g.steps = [4]Cell{stack.Right: 1, stack.Left: -1, stack.Up: Cell(-stride), stack.Down: Cell(stride)}
	if cells := stride * stride; len(g.colours) < cells {
		g.colours, g.tops = make([]stack.Colour, cells), make([]int32, cells)
	}
	for cell := range stride * stride {
		g.colours[cell] = stack.Blue
	}
	for row := range c.Size {
		copy(g.colours[g.At(row, 0):], c.Cells[row*c.Size:][:c.Size])
	}
	g.pieces = slices.Grow(g.pieces[:0], len(c.Pieces))
	for i, p := range c.Pieces {
		cell := g.At(int(p.Row), int(p.Col))
		g.pieces = append(g.pieces, piece{cell: cell, below: nobody, dir: p.Dir})
		g.tops[cell] = int32(i) + 1
	}
}

// Plan returns what the rules say of the given piece's go.
func (g *Stack) Plan(mover int32) (m StackMove) {
	p := &g.pieces[mover]
	m = StackMove{Mover: mover, From: p.cell, To: p.cell, Faced: p.dir, Faces: p.dir}
	if g.Rule == stack.BottomMoves && p.level > 0 {
		return m
	}
	m.Outcome = Stepped
	to := g.Next(m.From, m.Faces)
	if g.colours[to] == stack.Blue {
		m.Outcome, m.Faces = Bounced, m.Faces.Reverse()
		to = g.Next(m.From, m.Faces)
		if g.colours[to] == stack.Blue {
			m.Outcome = Blocked
			return m
		}
	}
	m.To, m.Reverse = to, g.colours[to] == stack.Red
	return m
}

// Apply makes a planned move. It returns the number of pieces that moved, the
// mover included, and the height of the stack that they land in, or two zeros.
func (g *Stack) Apply(m *StackMove) (load, height int) {
	mover := &g.pieces[m.Mover]
	mover.dir = m.Faces
	if m.To == m.From {
		return 0, 0
	}
	top, rest, under := g.tops[m.From]-1, mover.below, g.tops[m.To]-1
	moved, base := g.pieces[top].level-mover.level+1, int32(g.Height(m.To))
	g.tops[m.From] = rest + 1
	if m.Reverse {
		for next, level := top, base; next != rest; level++ {
			p := &g.pieces[next]
			next, under, p.below = p.below, next, under
			p.cell, p.level = m.To, level
		}
		top = m.Mover
	} else {
		lift := base - mover.level
		for next := top; next != rest; {
			p := &g.pieces[next]
			p.cell, p.level, next = m.To, p.level+lift, p.below
		}
		mover.below = under
	}
	g.tops[m.To] = top + 1
	return int(moved), int(base + moved)
}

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
	if top := g.tops[cell]; top != 0 {
		return int(g.pieces[top-1].level) + 1
	}
	return 0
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
