package lockstep

import (
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/simd/lanes"
)

// A shape is what all boards of one size share.
type shape struct {
	edges lanes.Edges
	cells [256]struct{ row, col uint8 }
}

func newMemory() *memory {
	m := new(memory)
	for size := range m.shapes {
		m.shapes[size].fill(size)
	}
	return m
}

func (s *shape) fill(size int) {
	for cell := range size * size {
		row, col := cell/size, cell%size
		s.cells[cell+1].row, s.cells[cell+1].col = uint8(row), uint8(col)
		for d := range stack.Down + 1 {
			rows, cols := d.Step()
			if min(row+rows, col+cols) < 0 || max(row+rows, col+cols) >= size {
				s.edges[d][cell] = stack.Blue
			}
		}
	}
}

// load spreads a case over one lane of a group's vectors.
func (m *memory) load(g *lanes.Group, lane int, c *stack.Case, k *Kernels) {
	lane &= lanes.Width - 1
	copy(m.survey.Cells[:], c.Cells)

	size := byte(c.Size)
	strides := [2]byte{1, -size}
	pieces := c.Pieces[:min(len(c.Pieces), lanes.Pieces)]
	for i, p := range pieces {
		g.Now.Cell[i][lane] = byte(p.Row)*size + byte(p.Col) + 1
		g.Now.Back[i][lane] = byte(p.Dir) & 1
		g.Stride[i][lane] = strides[p.Dir>>1&1]
		if k.Rule == stack.BottomMoves {
			g.OtherEnd[i][lane], g.Height[i][lane], g.Touching[i][lane] = byte(i+1), 1, 0
		} else {
			g.Now.Level[i][lane] = 0
		}
	}
	for i := len(pieces); i < lanes.Pieces; i++ {
		g.Now.Cell[i][lane] = lanes.Nowhere
	}
	g.Safe[lane] = byte(min(c.Stack-1, lanes.Pieces))

	board := &g.Boards[lane]
	board[lanes.Nowhere] = lanes.Idle<<4 | lanes.Idle
	k.Survey(&board[1], &m.survey.Cells[0], &m.shapes[c.Size].edges, c.Size)
	g.Around[lane] = board[g.Now.Cell[0][lane]]
}

// unload gathers the position of one lane.
func (m *memory) unload(g *lanes.Group, lane int, c *stack.Case, rule stack.Rule, out []stack.Placed) {
	lane &= lanes.Width - 1
	cells := &m.shapes[c.Size].cells
	place := func(i int, cell, level byte) {
		dir := c.Pieces[i].Dir&^1 | stack.Direction(g.Now.Back[i][lane])
		piece := stack.Piece{Row: uint16(cells[cell].row), Col: uint16(cells[cell].col), Dir: dir}
		out[i] = stack.Placed{Piece: piece, Level: int32(level)}
	}
	for i := range out {
		cell := g.Now.Cell[i][lane]
		if rule == stack.AnyMoves {
			place(i, cell, g.Now.Level[i][lane])
			continue
		}
		if cell == lanes.Nowhere {
			continue
		}
		// Climb from this bottom piece. Of the two that a piece touches, one is where we came from.
		var below, level byte
		for piece := byte(i + 1); piece != 0; level++ {
			place(int(piece-1), cell, level)
			below, piece = piece, g.Touching[piece-1][lane]^below
		}
	}
}
