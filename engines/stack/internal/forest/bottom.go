package forest

import (
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/engines/stack/internal/board"
)

// Bottom is the board for newgame. Its stacks only move whole, so a bottom piece
// can keep hold of its root, and no tree is ever climbed or cut.
type Bottom struct {
	Any
	roots []uint32 // by piece; 0 unless it is at the bottom
	tips  []uint32 // by end, for roots: the piece at that end of the stack
}

// Load sets up c.
func (b *Bottom) Load(c *stack.Case) {
	b.Any.Load(c)
	b.roots, b.tips = board.Resize(b.roots, len(c.Pieces)), board.Resize(b.tips, 2*len(b.nodes))
	for i := range uint32(len(c.Pieces)) {
		leaf := b.firstLeaf + i
		b.roots[i], b.tips[2*leaf], b.tips[2*leaf+1] = leaf, i, i
	}
}

// Play plays whole turns.
func (b *Bottom) Play(clock *board.Clock, until int64) (ended bool) {
	for ; clock.Turns < until && clock.Fuel > 0; clock.Turns++ {
		clock.Fuel -= len(b.roots)
		for i, root := range b.roots {
			if root != 0 && b.moveWhole(i, root) {
				return true
			}
		}
	}
	return false
}

func (b *Bottom) moveWhole(mover int, root uint32) (ended bool) {
	n := b.nodes[root]
	from := n.link.cell()
	to, step := board.Aim(b.grid.Colours, from, b.steps[mover])
	b.steps[mover] = step
	colour := b.grid.Colours[to]
	if colour == stack.Blue {
		return false
	}
	top := end(root)<<1 | n.link.outer() ^ end(colour&stack.Red)
	b.grid.Occupants[from], b.roots[mover] = 0, 0
	host := b.grid.Occupants[to]
	if host == 0 {
		b.nodes[root].link, b.grid.Occupants[to] = onCell(to, top), root
		b.roots[b.tips[top^1]] = root
		return false
	}
	bottom := b.tips[end(host)<<1|b.nodes[host].link.outer()^1]
	ended = b.land(top^1, 0, b.heights[root], to)
	root = b.grid.Occupants[to]
	b.roots[bottom], b.tips[2*root], b.tips[2*root+1] = root, bottom, b.tips[top]
	return ended
}
