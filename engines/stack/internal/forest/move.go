package forest

import (
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/engines/stack/internal/board"
)

// longPath is the depth from which a path is worth halving.
const longPath = 24

// Play may stop in mid-turn.
func (b *Any) Play(clock *board.Clock, until int64) (ended bool) {
	for clock.Turns < until && clock.Fuel > 0 {
		if b.sweep(clock.Book(len(b.steps))) {
			return true
		}
		clock.Wrap(len(b.steps))
	}
	return false
}

func (b *Any) sweep(first, last uint32) (ended bool) {
	for i := first; i < last; i++ {
		leaf := b.firstLeaf + i
		n := &b.nodes[leaf]
		if !n.link.isRoot() {
			if b.moveStacked(leaf) >= b.goal {
				return true
			}
			continue
		}
		colours, from := b.grid.Colours, n.link.cell()
		to, step := board.Aim(colours, from, b.steps[i])
		b.steps[i] = step
		if colours[to] == stack.Blue {
			continue
		}
		occupants := b.grid.Occupants
		occupants[from] = 0
		if occupants[to] == 0 {
			n.link, occupants[to] = onCell(to, 0), leaf
		} else if b.land(end(leaf)<<1, 0, 1, to) >= b.goal {
			return true
		}
	}
	return false
}

// moveStacked moves a piece that is not alone, and returns the height of the stack
// that it lands in, or 0 in a game that no stack can end.
func (b *Any) moveStacked(leaf uint32) (height int32) {
	first := b.nodes[leaf].link
	var c cut
	if b.canEnd {
		b.climbCounting(leaf, &c)
	} else {
		b.climb(leaf, &c)
	}

	// The ground is one more parent, and the part that faces it is the one that stays.
	nodes, root := b.nodes, c.near.node()
	base := nodes[root]
	from, turn := base.link.cell(), turnAt(base.link, c.near)
	level := base.span + (c.nearSpan ^ int32(turn))
	height = b.heights[root] - level
	swap := (c.near ^ c.far) & turn
	lower, upper := c.near^swap, c.far^swap
	swapSpans := (c.nearSpan ^ c.farSpan) & int32(turn)
	lowerSpan, upperSpan := c.nearSpan^swapSpans, c.farSpan^swapSpans+1

	// The leaf now hangs from the gaps on both its sides. It keeps the one above.
	second := nodes[leaf].link
	swapLinks := (first ^ second) & link(c.turns^turn)
	beneath := (first ^ swapLinks).parent()
	nodes[leaf].link = second ^ swapLinks

	var left uint32 // some node next to the cut in what stays
	if lower.node() == leaf {
		b.grid.Occupants[from] = 0
	} else {
		nodes[lower.node()] = node{onCell(from, lower), level - lowerSpan}
		b.grid.Occupants[from] = lower.node()
		left = b.unhang(beneath)
		b.heights[b.grid.Occupants[from]] = level
	}

	// Only the root knew the cell, so a piece that cannot move is put back.
	to, step := board.Aim(b.grid.Colours, from, b.steps[leaf-b.firstLeaf])
	b.steps[leaf-b.firstLeaf] = step
	colour := b.grid.Colours[to]
	if colour == stack.Blue {
		to = from
	}
	red := int32(colour & stack.Red)
	height = b.land(upper^end(red), upperSpan+(height-2*upperSpan)*red, height, to)

	if c.depth > longPath {
		b.halve(leaf)
		if left != 0 {
			b.halve(left)
		}
	}
	if !b.canEnd {
		return 0
	}
	return height
}

// A cut is a stack in two parts, each named by the end of its root that faces the
// mover. A part with nothing else in it is the mover's leaf.
type cut struct {
	near, far         end   // near has the old root
	nearSpan, farSpan int32 // the pieces between the mover and each root
	turns             end   // all ones if near is not the part with the mover's first gap
	depth             int
}

// turnAt returns all ones if the mover, seen from the end facing, lies between a node and its parent.
func turnAt(l link, facing end) end { return -((end(l) ^ facing) & 1) }

// climb cuts a stack at a leaf. Each parent on the way up is on the same side of
// the leaf as its child, or else adopts the part on the other side in the child's
// place. Which of the two is a coin toss, so nothing here branches on it.
func (b *Any) climb(leaf uint32, c *cut) {
	nodes, children := b.nodes, b.children
	near, far := nodes[leaf].link.parent(), end(leaf)<<1
	turns, depth := end(0), 0
	for l := nodes[near.node()].link; int(l>>2) < len(nodes); l = nodes[l>>2].link {
		turn := turnAt(l, near)
		swap := (near ^ far) & turn
		near, far = near^swap, far^swap
		nodes[near.node()].link = l&^1 | link(near&1)
		children[l.parent()] = near.node()
		near = l.parent()
		turns ^= turn
		depth++
	}
	c.near, c.far, c.turns, c.depth = near, far, turns, depth
}

// climbCounting is climb for a game in which heights matter.
func (b *Any) climbCounting(leaf uint32, c *cut) {
	nodes, children := b.nodes, b.children
	near, far := nodes[leaf].link.parent(), end(leaf)<<1
	var nearSpan, farSpan int32
	c.turns, c.depth = 0, 0
	for n := nodes[near.node()]; int(n.link>>2) < len(nodes); n = nodes[n.link>>2] {
		turn := turnAt(n.link, near)
		c.turns ^= turn
		c.depth++
		span := n.span + (nearSpan ^ int32(turn))
		swapSpans := (nearSpan ^ farSpan) & int32(turn)
		nearSpan, farSpan = nearSpan^swapSpans, farSpan^swapSpans
		swap := (near ^ far) & turn
		near, far = near^swap, far^swap
		nodes[near.node()] = node{n.link&^1 | link(near&1), span - nearSpan}
		children[n.link.parent()] = near.node()
		near, nearSpan = n.link.parent(), span
	}
	c.near, c.far, c.nearSpan, c.farSpan = near, far, nearSpan, farSpan
}

// unhang frees a gap that has lost its child at the given end, the top of a stack.
// It returns the other child, which takes the gap's place.
func (b *Any) unhang(top end) uint32 {
	child, gap := b.children[top^1], b.nodes[top.node()]
	n := &b.nodes[child]
	*n = node{gap.link&^1 | link(n.link.outer()^1), gap.span - n.span}
	if gap.link.isRoot() {
		b.grid.Occupants[gap.link.cell()] = child
	} else {
		b.children[gap.link.parent()] = child
	}
	b.release(top.node())
	return child
}

// land puts a load on a cell and returns the height there. The load is named by the
// lower end of its root, which has span of the load's pieces beneath it.
func (b *Any) land(load end, span, height int32, cell uint32) int32 {
	root, host := load.node(), b.grid.Occupants[cell]
	if host == 0 {
		b.nodes[root] = node{onCell(cell, load^1), span}
	} else {
		gap := end(b.freeGap) << 1
		pair := b.children[gap:][:2]
		b.freeGap, pair[0], pair[1] = pair[0], host, root
		h, hostHeight := &b.nodes[host], b.heights[host]
		*h = node{under(gap, h.link.outer()^1), hostHeight - h.span}
		b.nodes[root] = node{under(gap+1, load^1), span}
		root, height = gap.node(), height+hostHeight
		b.nodes[root] = node{onCell(cell, 1), hostHeight}
	}
	b.grid.Occupants[cell], b.heights[root] = root, height
	return height
}

// halve rotates every other node on the straight stretches of the path above a
// node, as splaying does. It leaves the root where it is.
func (b *Any) halve(start uint32) {
	nodes := b.nodes
	for l := nodes[start].link; !l.isRoot(); {
		from := l.parent()
		p := &nodes[from.node()]
		if p.link.isRoot() {
			return
		}
		slot := p.link.parent()
		g := &nodes[slot.node()]
		if g.link.isRoot() {
			return
		}
		if p.link.outer() == from&1 {
			// g(p(a, inner), c) becomes p(a, g(inner, c)).
			inner := &nodes[b.children[from^1]]
			*inner = node{under(slot, inner.link.outer()^1), p.span - inner.span}
			turn := turnAt(g.link, slot)
			*p, *g = node{under(g.link.parent(), from^turn), g.span + (p.span ^ int32(turn)) - int32(turn)},
				node{under(from^1, slot^1), p.span}
			b.children[slot], b.children[from^1] = b.children[from^1], slot.node()
			b.children[p.link.parent()] = from.node()
		}
		l = p.link
	}
}
