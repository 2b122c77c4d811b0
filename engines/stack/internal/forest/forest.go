// Package forest stores each stack as a self-adjusting binary tree, so that a move
// from any level takes O(log height) time, amortised.
//
// The leaves are the pieces, and each inner node is the gap between two
// neighbours. A move walks from the mover's leaf to the root once, dealing the
// gaps on the way to the part that stays or the part that goes. The gap beneath
// the mover falls free, and becomes the root over the load and the stack that it
// lands on, so there is no search and no second descent.
//
// No node knows which way is up. It has ends 0 and 1, and its link says which of
// them faces away from its parent. Only a root's link to the ground fixes the
// direction, so reversing a load is flipping one bit.
//
// Cutting never makes a subtree larger, and on well-mixed stacks it leaves the
// tree as shallow as a random one. It does to a winding path what a splay tree's
// zig-zag step does, so rotations are kept for paths that are mostly straight; the
// usual potential argument for splay trees then gives the bound.
package forest

import (
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/engines/stack/internal/board"
)

// An end is one end of a node: 2*node + 0 or 1. A gap has a child at each.
type end uint32

func (e end) node() uint32 { return uint32(e >> 1) }

// A link says where a node hangs: 2*(its parent's end) + the node's outer side, the
// one that faces away from the parent. A root has ground and its cell in place of
// the parent's end, and its outer side is its top.
type link uint32

const ground link = 1 << 31

func under(parent end, outer end) link { return link(parent<<1 | outer&1) }
func onCell(cell uint32, top end) link { return ground | under(end(cell), top) }

func (l link) parent() end  { return end(l >> 1) }
func (l link) outer() end   { return end(l & 1) }
func (l link) isRoot() bool { return l&ground != 0 }
func (l link) cell() uint32 { return uint32(l&^ground) >> 1 }

type node struct {
	link link
	// span is the number of pieces between this gap and its parent, or the ground.
	// It means nothing in a leaf, or in a game that no stack can end. A free
	// gap keeps the next free one here.
	span int32
}

// Any is the board for newgame2. A cell's occupant is the root of its stack.
type Any struct {
	grid     board.Grid
	nodes    []node   // 0 is unused; then the gaps; then the pieces, from firstLeaf
	children []uint32 // by end
	heights  []int32  // by node, for roots, if a stack can end the game
	steps    []int32  // by piece

	firstLeaf uint32
	freeGap   uint32
	goal      int32
	canEnd    bool

	trail          []end // scratch
	saved, current []stack.Placed
	witness        int
}

// Load sets up c.
func (b *Any) Load(c *stack.Case) {
	b.reset(c)
	for i, p := range c.Pieces {
		cell, step := b.grid.Encode(p)
		b.steps[i] = step
		b.land(end(b.firstLeaf+uint32(i))<<1, 0, 1, cell)
	}
}

// Resume sets up c in a later position.
func (b *Any) Resume(c *stack.Case, position []stack.Placed) {
	b.reset(c)
	// A counting sort by level puts each piece after the one that it stands on.
	starts, leaves := b.heights[:len(position)+1], b.trail[:len(position)]
	clear(starts)
	for _, p := range position {
		starts[p.Level+1]++
	}
	for level := range position {
		starts[level+1] += starts[level]
	}
	for i, p := range position {
		leaves[starts[p.Level]] = end(b.firstLeaf+uint32(i)) << 1
		starts[p.Level]++
	}
	for _, leaf := range leaves {
		i := leaf.node() - b.firstLeaf
		cell, step := b.grid.Encode(position[i].Piece)
		b.steps[i] = step
		b.land(leaf, 0, 1, cell)
	}
}

func (b *Any) reset(c *stack.Case) {
	for _, n := range b.nodes {
		if n.link.isRoot() {
			b.grid.Occupants[n.link.cell()] = 0
		}
	}
	b.grid.Load(c)
	count := len(c.Pieces)
	b.nodes, b.children = board.Resize(b.nodes, 2*count), board.Resize(b.children, 2*count)
	b.heights, b.steps = board.Resize(b.heights, 2*count), board.Resize(b.steps, count)
	b.trail = board.Resize(b.trail, count)
	b.firstLeaf, b.freeGap = uint32(count), 1
	b.goal, b.canEnd = int32(c.Stack), c.Stack <= count
	for gap := range count {
		b.nodes[gap] = node{span: int32(gap + 1)}
	}
}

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
