package forest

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

// A measured is an end with a span above it, so that one swap moves both.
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
