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
