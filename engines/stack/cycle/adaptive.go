package cycle

import (
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/engines/stack/internal/board"
	"github.com/boardbench/boardbench/engines/stack/internal/forest"
	"github.com/boardbench/boardbench/engines/stack/internal/links"
)

// In the fuel of linked lists, which burn a unit for each piece that they carry:
const (
	treeMoveCost   = 16 // what a move would cost with trees
	conversionCost = 4  // for each piece
	// toleratedLoss keeps one heavy turn of a small game from bringing on a change that cannot be undone.
	toleratedLoss = 1 << 12
)

// adaptive is a newgame2 board that starts with linked lists, and changes to trees
// for good once the lists have lost more time than the change takes. A case does
// not show beforehand whether tall stacks will form.
type adaptive struct {
	board.Saver // lists or trees
	lists       links.Any
	trees       forest.Any

	c        *stack.Case
	loss     int
	saved    bool // by the board now in use
	position []stack.Placed
}

func (a *adaptive) Load(c *stack.Case) {
	a.Saver, a.c, a.loss = &a.lists, c, 0
	a.lists.Load(c)
}

func (a *adaptive) Play(clock *board.Clock, until int64) (ended bool) {
	if a.Saver == &a.trees {
		return a.trees.Play(clock, until)
	}
	// The lists get a little of the fuel at a time, so that heavy loads are noticed early.
	heldBack := max(0, clock.Fuel-links.Overdraft)
	clock.Fuel -= heldBack
	before := *clock
	if a.lists.Play(clock, until) {
		clock.Fuel += heldBack
		return true
	}
	pieces := len(a.c.Pieces)
	goes := int(clock.Turns-before.Turns)*pieces + clock.Gone - before.Gone
	a.loss = max(0, a.loss+before.Fuel-clock.Fuel-goes*treeMoveCost)
	clock.Fuel += heldBack
	if a.loss > pieces*conversionCost+toleratedLoss {
		a.position = board.Resize(a.position, pieces)
		a.lists.Report(a.position)
		a.trees.Resume(a.c, a.position)
		a.Saver, a.saved = &a.trees, false
	}
	return false
}

func (a *adaptive) Save() {
	a.Saver.Save()
	a.saved = true
}

func (a *adaptive) AtSaved() bool { return a.saved && a.Saver.AtSaved() }
