package forest

import (
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/engines/stack/internal/board"
)

// Play plays until the given turn, the end of the game or the end of the fuel. It may stop in mid-turn.
func (b *Any) Play(clock *board.Clock, until int64) (ended bool) {
	for clock.Turns < until && clock.Fuel > 0 {
		if b.sweep(clock.Reserve(len(b.steps))) {
			return true
		}
		clock.EndTurn(len(b.steps))
	}
	return false
}

func (b *Any) sweep(first, last uint32) (ended bool) {
	for i := first; i < last; i++ {
		leaf := b.firstLeaf + i
		n, step := &b.nodes[leaf], &b.steps[i]
		if !n.link.isRoot() {
			if b.moveStacked(leaf, n, step) {
				return true
			}
			continue
		}
		colours, from := b.grid.Colours, n.link.cell()
		to, aimed := board.Aim(colours, from, *step)
		*step = aimed
		if colours[to] == stack.Blue {
			continue
		}
		occupants := b.grid.Occupants
		occupants[from] = 0
		if occupants[to] == 0 {
			n.link, occupants[to] = onCell(to, 0), leaf
		} else if b.land(end(leaf)<<1, 0, 1, to) {
			return true
		}
	}
	return false
}

// moveStacked moves a piece that is not alone on its cell. mover is the node of its leaf, and step its direction.
func (b *Any) moveStacked(leaf uint32, mover *node, step *int32) (ended bool) {
	first := mover.link
	var c cut
	if b.canEnd {
		c.climbMeasuring(b.nodes, b.children, first.parent(), end(leaf)<<1)
	} else {
		c.climb(b.nodes, b.children, first.parent(), end(leaf)<<1)
	}

	// The leaf now hangs from the gaps on both its sides, and keeps the one above.
	beneath, above := first, mover.link
	if c.turns&1 != 0 {
		beneath, above = above, beneath
	}
	mover.link = above

	from, lower := c.cell, c.lower.node()
	oldRoot := b.grid.Occupants[from]
	var left uint32 // a node beside the cut, in the part that stays
	if lower == leaf {
		b.grid.Occupants[from] = 0
	} else {
		b.nodes[lower] = node{onCell(from, c.lower), c.level - c.lowerSpan}
		b.grid.Occupants[from] = lower
		left = b.unhang(beneath.parent())
	}

	// Only the root knew the cell, so a piece that cannot move is put back.
	to, aimed := board.Aim(b.grid.Colours, from, *step)
	*step = aimed
	colour := b.grid.Colours[to]
	if colour == stack.Blue {
		to = from
	}
	var span, height int32
	if b.canEnd {
		span, height = c.upperSpan+1, b.heights[oldRoot]-c.level
		if colour == stack.Red {
			span = height - span
		}
		b.heights[b.grid.Occupants[from]] = c.level
	}
	ended = b.land(c.upper^end(colour&stack.Red), span, height, to)

	if c.depth-2*c.turns > straightSlack {
		b.halve(leaf)
		if left != 0 {
			b.halve(left)
		}
	}
	return ended
}

// unhang frees a gap that has lost its child at the given end, the top of a stack.
// It returns the other child, which takes the gap's place.
func (b *Any) unhang(top end) uint32 {
	nodes, children := b.nodes, b.children
	child, gap := children[top^1], &nodes[top.node()]
	l, n := gap.link, &nodes[child]
	*n = node{l&^1 | ^n.link&1, gap.span - n.span}
	if l.isRoot() {
		b.grid.Occupants[l.cell()] = child
	} else {
		children[l.parent()] = child
	}
	*gap, b.freeGap = node{span: int32(b.freeGap)}, top.node()
	return child
}

// land puts a load of the given height on a cell, and reports whether that ends the
// game. The load is named by the lower end of its root, which has span pieces beneath it.
func (b *Any) land(load end, span, height int32, cell uint32) (ended bool) {
	nodes, occupant := b.nodes, &b.grid.Occupants[cell]
	root, host := load.node(), *occupant
	if host == 0 {
		nodes[root] = node{onCell(cell, load^1), span}
	} else {
		gap := end(b.freeGap) << 1
		g, h := &nodes[b.freeGap], &nodes[host]
		b.freeGap = uint32(g.span)
		b.children[gap], b.children[gap+1] = host, root
		nodes[root] = node{under(gap+1, load^1), span}
		g.link, h.link = onCell(cell, 1), under(gap, h.link.outer()^1)
		if b.canEnd {
			g.span = b.heights[host]
			h.span, height = g.span-h.span, height+g.span
		}
		root = gap.node()
	}
	*occupant = root
	if !b.canEnd {
		return false
	}
	b.heights[root] = height
	return height >= b.goal
}

// A cut is a stack parted at a mover. Each part is named by the end of its root that
// faces the mover; a part with nothing else in it is the mover's leaf.
type cut struct {
	cell         uint32
	lower, upper end
	depth        int32 // the steps of the climb
	turns        int32 // those that changed sides, and the one to the ground if it did

	// Only climbMeasuring sets these.
	level                int32 // of the mover
	lowerSpan, upperSpan int32 // the pieces between the mover and each root
}

// climb cuts a stack at the leaf far, whose parent is near. Each parent on the way
// up is on the same side of the leaf as its child, or else adopts the part on the
// other side in the child's place. The ground is the last parent, and adopts the
// part that stays. Which it is at each step is a coin toss, so the swaps are kept
// in a form that compiles to conditional moves.
func (c *cut) climb(nodes []node, children []uint32, near, far end) {
	var turns, depth int32
	l := nodes[near.node()].link
	for ; int(l>>2) < len(nodes); l = nodes[l>>2].link { // the test for a root is the bounds check too
		depth++
		turn := (end(l) ^ near) & 1
		turns += int32(turn)
		if turn != 0 {
			near, far = far, near
		}
		nodes[near.node()].link = l&^1 | link(near&1)
		children[l.parent()] = near.node()
		near = l.parent()
	}
	turn := (end(l) ^ near) & 1
	if turn != 0 {
		near, far = far, near
	}
	c.cell, c.lower, c.upper, c.depth, c.turns = l.cell(), near, far, depth, turns+int32(turn)
}

// A measured holds an end in its low half and a span in its high half, so that one swap moves both.
type measured uint64

func measure(e end, span int32) measured { return measured(uint32(span))<<32 | measured(e) }
func (m measured) span() int32           { return int32(m >> 32) }

// climbMeasuring is climb for a game in which heights matter.
func (c *cut) climbMeasuring(nodes []node, children []uint32, parent, leaf end) {
	near, far := measure(parent, 0), measure(leaf, 0)
	c.turns, c.depth = 0, 0
	for n := &nodes[parent.node()]; ; c.depth++ {
		l := n.link
		turn := int32(end(l)^end(near)) & 1
		c.turns += turn
		span := n.span + (near.span() ^ -turn) // after a turn, less that span and the mover
		if turn != 0 {
			near, far = far, near
		}
		if int(l>>2) >= len(nodes) {
			c.cell, c.lower, c.upper = l.cell(), end(near), end(far)
			c.level, c.lowerSpan, c.upperSpan = span, near.span(), far.span()
			return
		}
		n = &nodes[l>>2]
		nodes[end(near).node()] = node{l&^1 | link(near&1), span - near.span()}
		children[l.parent()] = end(near).node()
		near = measure(l.parent(), span)
	}
}

// straightSlack is by how many the straight steps of a path may outnumber its turns
// before it is halved. Cutting shortens a winding path by itself.
const straightSlack = 6

// halve rotates every other node on the straight stretches of the path above a
// node, as splaying does. It leaves the root where it is.
func (b *Any) halve(start uint32) {
	nodes, children := b.nodes, b.children
	for l := nodes[start].link; int(l>>2) < len(nodes); {
		from, p := l.parent(), &nodes[l>>2]
		l = p.link
		if int(l>>2) >= len(nodes) || l.outer() != from&1 {
			continue
		}
		slot, g := l.parent(), &nodes[l>>2]
		l = g.link
		if l.isRoot() {
			return
		}
		// g(p(a, inner), c) becomes p(a, g(inner, c)).
		id := children[from^1]
		inner, turn := &nodes[id], (l.outer()^slot)&1
		children[slot], children[from^1], children[l.parent()] = id, slot.node(), from.node()
		inner.link = under(slot, inner.link.outer()^1)
		p.link, g.link = under(l.parent(), from^turn), under(from^1, slot^1)
		if b.canEnd {
			inner.span, p.span, g.span = p.span-inner.span, g.span+p.span*(1-2*int32(turn)), p.span
		}
		l = p.link
	}
}
