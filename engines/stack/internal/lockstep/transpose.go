package lockstep

import (
	"github.com/boardbench/boardbench/engines/internal/lanes"
	"github.com/boardbench/boardbench/engines/stack"
)

func newPlaces(pitch int) *[256]stack.Piece {
	places := new([256]stack.Piece)
	for i := range places[lanes.FirstCell:] {
		places[lanes.FirstCell+i] = stack.Piece{Row: uint16(i / pitch), Col: uint16(i % pitch)}
	}
	return places
}

// load spreads a case over one lane of a group's vectors.
func (e *engine[V, B]) load(g *lanes.Games[V, B], lane int, c *stack.Case) {
	lane &= width[V]() - 1
	pitch := byte(e.Pitch)
	strides := [2]byte{1, -pitch}
	pieces := c.Pieces[:min(len(c.Pieces), lanes.Pieces)]
	for i, p := range pieces {
		g.Now.Cell[i][lane] = lanes.FirstCell + byte(p.Row)*pitch + byte(p.Col)
		g.Now.Back[i][lane] = byte(p.Dir) & 1
		g.Stride[i][lane] = strides[p.Dir>>1&1]
		if e.Rule == stack.BottomMoves {
			g.OtherEnd[i][lane], g.Height[i][lane], g.Touching[i][lane] = byte(i+1), 1, 0
		} else {
			g.Now.Level[i][lane] = 0
		}
	}
	for i := len(pieces); i < lanes.Pieces; i++ {
		g.Now.Cell[i][lane], g.Now.Level[i][lane], g.Stride[i][lane] = lanes.Nowhere, 0, 1
	}
	g.Safe[lane] = byte(min(c.Stack-1, lanes.Pieces))
	e.Boards.Put(g, lane, c)
}

// unload gathers the position of one lane: of the given pieces, which must be whole stacks.
func (e *engine[V, B]) unload(g *lanes.Games[V, B], lane int, c *stack.Case, pieces pieceSet, out []stack.Placed) {
	lane &= width[V]() - 1
	place := func(i int, cell, level byte) {
		piece := e.places[cell]
		piece.Dir = c.Pieces[i].Dir&^1 | stack.Direction(g.Now.Back[i][lane])
		out[i] = stack.Placed{Piece: piece, Level: int32(level)}
	}
	switch {
	case e.FromTop:
		var heights [256]byte
		for i := range pieces.all {
			heights[g.Now.Cell[i][lane]]++
		}
		for i := range pieces.all {
			cell := g.Now.Cell[i][lane]
			place(i, cell, heights[cell]-1-g.Now.Level[i][lane])
		}
	case e.Rule == stack.AnyMoves:
		for i := range pieces.all {
			place(i, g.Now.Cell[i][lane], g.Now.Level[i][lane])
		}
	default:
		for i := range pieces.all {
			// Climb from each bottom piece. Of the two that a piece touches, one is where we came from.
			cell := g.Now.Cell[i][lane]
			var below, level byte
			for piece := byte(i + 1); piece != 0 && cell != lanes.Nowhere; level++ {
				place(int(piece-1), cell, level)
				below, piece = piece, g.Touching[piece-1][lane]^below
			}
		}
	}
}
