package hunt

import (
	"slices"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/rules"
)

// A region is a set of pieces that can meet no others, because blue is in the way.
type region struct {
	pieces      []stack.Piece
	fingerprint uint64 // of the pieces and of the cells that they can reach
}

func (r *region) alone(c *stack.Case) stack.Case {
	alone := *c
	alone.Pieces = r.pieces
	return alone
}

func (r *region) hash(value int) {
	random := rules.NewRandom(r.fingerprint ^ uint64(value))
	r.fingerprint = random.Uint64()
}

// regions finds the regions of one case after another, reusing its memory.
type regions struct {
	found   []region
	labels  []int // for each cell, its region's index plus one
	pending []int
}

func (rs *regions) of(c *stack.Case) []region {
	rs.found = rs.found[:0]
	rs.labels = slices.Grow(rs.labels[:0], len(c.Cells))[:len(c.Cells)]
	clear(rs.labels)
	for _, p := range c.Pieces {
		start := int(p.Row)*c.Size + int(p.Col)
		cell := start
		// A piece that starts on blue belongs where it first steps. If it cannot
		// step, it is a region of its own.
		for _, dir := range []stack.Direction{p.Dir, p.Dir.Reverse()} {
			next, ok := openNeighbour(c, start, dir)
			if ok && c.Cells[cell] == stack.Blue {
				cell = next
			}
		}
		if rs.labels[cell] == 0 {
			rs.found = append(rs.found, region{})
			rs.flood(c, cell)
		}
		r := &rs.found[rs.labels[cell]-1]
		r.pieces = append(r.pieces, p)
		r.hash(-(start<<2 | int(p.Dir)))
	}
	return rs.found
}

func (rs *regions) flood(c *stack.Case, from int) {
	label := len(rs.found)
	rs.labels[from], rs.pending = label, append(rs.pending[:0], from)
	for i := 0; i < len(rs.pending); i++ {
		cell := rs.pending[i]
		rs.found[label-1].hash(cell<<2 | int(c.Cells[cell]))
		for dir := stack.Right; dir <= stack.Down && c.Cells[cell] != stack.Blue; dir++ {
			next, ok := openNeighbour(c, cell, dir)
			if ok && rs.labels[next] == 0 {
				rs.labels[next], rs.pending = label, append(rs.pending, next)
			}
		}
	}
}

func openNeighbour(c *stack.Case, cell int, dir stack.Direction) (int, bool) {
	rows, cols := dir.Step()
	row, col := cell/c.Size+rows, cell%c.Size+cols
	next := row*c.Size + col
	return next, min(row, col) >= 0 && max(row, col) < c.Size && c.Cells[next] != stack.Blue
}
