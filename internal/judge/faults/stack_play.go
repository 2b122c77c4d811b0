package faults

import (
	"slices"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/rules"
)

// StackEdits are the points at which a fault can step into a stacking game. Any may be nil.
type StackEdits struct {
	Read    func(p *StackPlay)     // may change p.Case, which is a copy, and p.Rule
	Turn    func(p *StackPlay)     // before the first go of each turn; may change p.Order
	Go      func(p *StackPlay)     // before each go; may change the position
	Planned func(p *StackPlay)     // may change p.Move, or call p.Haul
	Landed  func(p *StackPlay)     // after every go; may change the position and p.Ends
	Print   func(turn int64) int64 // may change the answer
}

// A StackPlay is a game of package rules whose goes the faults edit.
type StackPlay struct {
	rules.Stack
	Load []int32 // the pieces that the latest go moved, bottom first as they stood

	faults  []*Fault
	choose  func(pile []int32, level int) []int32 // the load of the planned move, if not the usual one
	unseen  int                                   // bit n: a stack of Case.Stack+n does not end the game
	marked  []bool                                // a note on each piece, for the faults that need memory
	lostAt  []rules.Cell                          // for each piece that has been lost from its pile, where; otherwise 0
	scratch []int32
}

// Start sets up the valid case c for a solution that has the given faults.
func (p *StackPlay) Start(rule stack.Rule, c *stack.Case, faults ...*Fault) {
	p.Rule, p.Case, p.faults, p.unseen, p.Planned = rule, *c, faults, 0, p.editPlan
	p.marked = append(p.marked[:0], make([]bool, len(c.Pieces))...)
	p.lostAt = append(p.lostAt[:0], make([]rules.Cell, len(c.Pieces))...)
	for _, f := range faults {
		if f.Stack.Read != nil {
			p.Case = p.Case.Clone()
			f.Stack.Read(p)
		}
	}
	p.Reset(p.Rule, &p.Case)
}

// PlayMove gives the next piece its go, or returns false if the game is over.
func (p *StackPlay) PlayMove() bool {
	if p.Over() {
		return false
	}
	if p.TurnIsOver() {
		for _, f := range p.faults {
			p.edit(f.Stack.Turn)
		}
	}
	for _, f := range p.faults {
		p.edit(f.Stack.Go)
	}
	p.Stack.PlayMove()
	p.Ends = p.Ends && p.isTall(p.Move.To)
	for _, f := range p.faults {
		p.edit(f.Stack.Landed)
	}
	return true
}

func (p *StackPlay) edit(edit func(*StackPlay)) {
	if edit != nil {
		edit(p)
	}
}

// editPlan lets the faults change the planned move, and notes its load.
func (p *StackPlay) editPlan() {
	p.choose, p.Load = nil, p.Load[:0]
	for _, f := range p.faults {
		p.edit(f.Stack.Planned)
	}
	if !p.Leaves() {
		return
	}
	if p.Height(p.Move.From) == 1 { // most moves
		p.Load = append(p.Load, p.Move.Mover)
		return
	}
	pile, level := p.Pile(p.Move.From), p.Level(p.Move.Mover)
	if p.choose == nil {
		p.Load = append(p.Load, pile[level:]...)
		return
	}
	// The rules move only the top of a pile, so the chosen pieces go there first.
	p.Load = append(p.Load, p.choose(pile, level)...)
	rest := slices.DeleteFunc(pile, func(i int32) bool { return slices.Contains(p.Load, i) })
	p.SetPile(p.Move.From, append(rest, p.Load...))
	p.Move.Lowest = p.Load[0]
}

// Answer returns what the solution prints, once the game is over.
func (p *StackPlay) Answer() int64 {
	answer := p.Stack.Answer()
	for _, f := range p.faults {
		if f.Stack.Print != nil {
			answer = f.Stack.Print(answer)
		}
	}
	return answer
}

// Leaves reports whether the mover leaves its cell.
func (p *StackPlay) Leaves() bool { return p.Move.To != p.Move.From }

// Ahead returns the cell that the mover faced when its go began.
func (p *StackPlay) Ahead() rules.Cell { return p.Next(p.Move.From, p.Move.Faced) }

// Behind returns the cell that a bounce heads for.
func (p *StackPlay) Behind() rules.Cell { return p.Next(p.Move.From, p.Move.Faced.Reverse()) }

// Turned reports whether blue or the edge was in the mover's way.
func (p *StackPlay) Turned() bool {
	return p.Move.Outcome == rules.Bounced || p.Move.Outcome == rules.Blocked
}

// Pile returns the pieces on a cell, bottom first. It is valid until the next call.
func (p *StackPlay) Pile(cell rules.Cell) []int32 {
	p.scratch = p.AppendPile(p.scratch[:0], cell)
	return p.scratch
}

// Haul makes the planned move take other pieces than the mover and those above it.
// choose gets the mover's pile and its level there.
func (p *StackPlay) Haul(choose func(pile []int32, level int) []int32) { p.choose = choose }

// Restack lets reorder change the pile in which a load has just landed. The
// first under pieces of it were there before.
func (p *StackPlay) Restack(reorder func(pile []int32, under int)) {
	if p.Leaves() && p.Height(p.Move.To) >= len(p.Load) { // another fault may have lost the mover
		pile := p.Pile(p.Move.To)
		reorder(pile, len(pile)-len(p.Load))
		p.SetPile(p.Move.To, pile)
	}
}

// Riders returns the pieces that the mover has just carried, or would have but
// for being blocked. It is valid until the next call of Pile.
func (p *StackPlay) Riders() []int32 {
	if !p.Leaves() {
		return p.Pile(p.Cell(p.Move.Mover))[p.Level(p.Move.Mover)+1:]
	}
	p.scratch = slices.DeleteFunc(append(p.scratch[:0], p.Load...), func(i int32) bool { return i == p.Move.Mover })
	return p.scratch
}

// Stay keeps the mover on its cell.
func (p *StackPlay) Stay() { p.Move.To, p.Move.Reverse = p.Move.From, false }

// skip takes the mover's go away.
func (p *StackPlay) skip() {
	p.Stay()
	p.Move.Outcome, p.Move.Faces = rules.Buried, p.Move.Faced
}

// head sends the mover to a cell, unless that is blue.
func (p *StackPlay) head(to rules.Cell) {
	if p.Colour(to) == stack.Blue {
		p.Stay()
	} else {
		p.Move.To, p.Move.Reverse = to, p.Colour(to) == stack.Red
	}
}

func (p *StackPlay) isTall(cell rules.Cell) bool {
	height := p.Height(cell)
	return height >= p.Case.Stack && p.unseen>>(height-p.Case.Stack)&1 == 0 && p.OnBoard(cell)
}
