// Package cycle plays the stacking games until a position comes round again, then
// skips all the whole laps that fit before the last turn. The final state is exact.
//
// It uses Brent's method: one position is saved, at intervals that double, and the
// later ones are compared with it. A game that enters a cycle of P turns after M
// costs O(M + P) turns, whatever its limit. Where nothing repeats it loses only the
// saves, since a comparison usually stops at its first piece.
//
// It moves the pieces as package linked does, and changes to the trees of package
// tree if newgame2 loads grow heavy. It plays cases of any size.
package cycle

import (
	"context"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/engines/stack/internal/board"
	"github.com/boardbench/boardbench/engines/stack/internal/forest"
	"github.com/boardbench/boardbench/engines/stack/internal/links"
)

// Spec describes the engine for the game that has the given rule.
func Spec(rule stack.Rule) engines.Spec[stack.Case, stack.Result] {
	return engines.Spec[stack.Case, stack.Result]{
		Name: "cycle",
		Idea: "Finds a repeated position in constant extra memory and jumps to the last turn",
		New: func() engines.Engine[stack.Case, stack.Result] {
			if rule == stack.BottomMoves {
				return board.NewEngine[board.Saver](new(links.Bottom), skipLaps)
			}
			return board.NewEngine[board.Saver](new(adaptive), skipLaps)
		},
	}
}

const (
	// stride is the number of turns between comparisons. Any multiple of the period
	// serves as a lap, and a piece that paces to and fro has an even period already,
	// so comparing less often seldom delays the find.
	stride = 4
	// firstWindow is the number of turns before the first save, and for which that is kept.
	firstWindow = 4 * stride
)

// skipLaps drives a board to the end of the game or of turn last, without playing
// the laps of a cycle.
func skipLaps(ctx context.Context, b board.Saver, clock *board.Clock, last int64) (ended bool, err error) {
	var plain board.Board = b // converted once, not at every stride
	ended, err = board.Drive(ctx, plain, clock, min(firstWindow, last))
	for window := int64(firstWindow); !ended && err == nil && clock.Turns < last; window *= 2 {
		savedAt := clock.Turns
		// A lap is worth finding only while another fits after it.
		giveUpAt := savedAt + min(window, (last-savedAt)/2)
		if giveUpAt < savedAt+firstWindow {
			return board.Drive(ctx, plain, clock, last)
		}
		b.Save()
		for !ended && err == nil && clock.Turns < giveUpAt {
			ended, err = board.Drive(ctx, plain, clock, clock.Turns+stride)
			if !ended && err == nil && b.AtSaved() {
				lap := clock.Turns - savedAt
				clock.Turns = last - (last-clock.Turns)%lap
				return board.Drive(ctx, plain, clock, last)
			}
		}
	}
	return ended, err
}

// These costs are in the fuel of linked lists, which burn a unit for each piece that they carry. They are round
// numbers, with which cycle keeps up with the faster of linked and tree along the sweep of heights.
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
