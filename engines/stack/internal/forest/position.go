package forest

import (
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/engines/stack/internal/board"
)

// Report stores the position.
func (b *Any) Report(pieces []stack.Placed) {
	for root, n := range b.nodes {
		if n.link.isRoot() {
			b.reportStack(end(root)<<1|n.link.outer(), n.link.cell(), pieces)
		}
	}
}

// reportStack visits the leaves from the bottom up. Subtrees are named by their top ends.
func (b *Any) reportStack(top end, cell uint32, pieces []stack.Placed) {
	above := b.trail[:0]
	for level := int32(0); ; level++ {
		for top.node() < b.firstLeaf {
			upper, lower := b.children[top], b.children[top^1]
			above = append(above, end(upper)<<1|b.nodes[upper].link.outer())
			top = end(lower)<<1 | (b.nodes[lower].link.outer() ^ 1)
		}
		i := top.node() - b.firstLeaf
		pieces[i] = stack.Placed{Piece: b.grid.Decode(cell, b.steps[i]), Level: level}
		if len(above) == 0 {
			return
		}
		top, above = above[len(above)-1], above[:len(above)-1]
	}
}

// Save remembers the position. Equal stacks may have different trees, so it is kept as a report.
func (b *Any) Save() {
	b.saved, b.current = board.Resize(b.saved, len(b.steps)), board.Resize(b.current, len(b.steps))
	b.witness = 0
	b.Report(b.saved)
}

// AtSaved reports whether the position is the saved one. The cheaper tests come first.
func (b *Any) AtSaved() bool {
	l := b.nodes[b.firstLeaf+uint32(b.witness)].link
	for !l.isRoot() {
		l = b.nodes[l.parent().node()].link
	}
	witnessBack := b.grid.Decode(l.cell(), b.steps[b.witness]) == b.saved[b.witness].Piece
	sameDirection := func(i int) bool { return board.Direction(b.steps[i]) == b.saved[i].Dir }
	if !witnessBack || !board.AllMatch(len(b.saved), &b.witness, sameDirection) {
		return false
	}
	b.Report(b.current)
	return board.AllMatch(len(b.saved), &b.witness, func(i int) bool { return b.current[i] == b.saved[i] })
}
