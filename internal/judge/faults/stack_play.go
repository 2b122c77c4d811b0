package faults

import (
	"slices"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/games/rules"
)

// StackEdits are the points at which a fault can step into a stacking game. Any may be nil.
type StackEdits struct {
	Read    func(p *StackPlay)     // may change p.Case, which is a copy, and p.Rule
	Turn    func(p *StackPlay)     // before the first go of each turn
	Planned func(p *StackPlay)     // may change p.Move, or call p.Haul
	Landed  func(p *StackPlay)     // after every go; may change the position and p.Ends
	Print   func(turn int64) int64 // may change the answer
}

// A StackPlay is a stacking game that is played one go at a time.
type StackPlay struct {
	rules.Stack
	Case stack.Case // as the solution has read it
	Turn int64

	// The latest go.
	Move rules.StackMove
	Load []int32 // the pieces that moved, bottom first as they stood; empty if none did
	Ends bool

	faults  []*Fault
	order   []int32 // in which the pieces move
	done    int     // goes so far in this turn
	hauled  bool
	exactly bool   // a stack ends the game only at the very height
	marked  []bool // a note on each piece, for the faults that need memory
	scratch []int32
}

// Start sets up the valid case c for a solution that has the given faults.
func (p *StackPlay) Start(rule stack.Rule, c *stack.Case, faults ...*Fault) {
	p.Rule, p.Case, p.Turn, p.Ends, p.exactly = rule, *c, 0, false, false
	p.faults, p.order, p.done = faults, p.order[:0], len(c.Pieces)
	p.marked = append(p.marked[:0], make([]bool, len(c.Pieces))...)
	for i := range c.Pieces {
		p.order = append(p.order, int32(i))
	}
	for _, f := range faults {
		if f.Stack.Read != nil {
			p.Case = p.Case.Clone()
			f.Stack.Read(p)
		}
	}
	p.Reset(p.Rule, &p.Case)
}

// Next gives the next piece its go, or returns false if the game is over.
func (p *StackPlay) Next() bool {
	if p.Over() {
		return false
	}
	if p.TurnIsOver() {
		p.Turn, p.done = p.Turn+1, 0
		for _, f := range p.faults {
			p.edit(f.Stack.Turn)
		}
	}
	p.Move, p.Load, p.hauled = p.Plan(p.order[p.done]), p.Load[:0], false
	p.done++
	for _, f := range p.faults {
		p.edit(f.Stack.Planned)
	}
	p.apply()
	p.Ends = p.Moves() && p.isTall(p.Move.To)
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

func (p *StackPlay) apply() {
	m := &p.Move
	switch {
	case !p.Moves():
		p.Load = p.Load[:0]
	case p.hauled:
		p.Face(m.Mover, m.Faces)
		p.SetPile(m.From, slices.DeleteFunc(p.Pile(m.From), func(i int32) bool { return slices.Contains(p.Load, i) }))
		p.scratch = append(p.Pile(m.To), p.Load...)
		if m.Reverse {
			slices.Reverse(p.scratch[p.Height(m.To):])
		}
		p.SetPile(m.To, p.scratch)
		return
	case p.Height(m.From) == 1:
		p.Load = append(p.Load[:0], m.Mover)
	default:
		p.Load = append(p.Load[:0], p.Pile(m.From)[p.Level(m.Mover):]...)
	}
	p.Apply(m)
}

// Over reports whether a stack has ended the game or the last turn is done.
func (p *StackPlay) Over() bool { return p.Ends || p.TurnIsOver() && p.Turn >= p.Case.Turns }

// TurnIsOver reports whether the latest go is the last of its turn.
func (p *StackPlay) TurnIsOver() bool { return p.done == len(p.order) }

// Answer returns what the solution prints, once the game is over.
func (p *StackPlay) Answer() int64 {
	answer := int64(stack.NoStack)
	if p.Ends {
		answer = p.Turn
	}
	for _, f := range p.faults {
		if f.Stack.Print != nil {
			answer = f.Stack.Print(answer)
		}
	}
	return answer
}

// Moves reports whether the mover leaves its cell.
func (p *StackPlay) Moves() bool { return p.Move.To != p.Move.From }

// Ahead returns the cell that the mover faced when its go began.
func (p *StackPlay) Ahead() rules.Cell { return p.Stack.Next(p.Move.From, p.Move.Faced) }

// Behind returns the cell that a bounce heads for.
func (p *StackPlay) Behind() rules.Cell { return p.Stack.Next(p.Move.From, p.Move.Faced.Reverse()) }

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
func (p *StackPlay) Haul(choose func(pile []int32, level int) []int32) {
	p.Load, p.hauled = append(p.Load[:0], choose(p.Pile(p.Move.From), p.Level(p.Move.Mover))...), true
}

// Restack lets reorder change the pile in which a load has just landed. The
// first under pieces of it were there before.
func (p *StackPlay) Restack(reorder func(pile []int32, under int)) {
	if p.Moves() {
		pile := p.Pile(p.Move.To)
		reorder(pile, len(pile)-len(p.Load))
		p.SetPile(p.Move.To, pile)
	}
}

// Riders returns the pieces that the mover has just carried, or would have but
// for being blocked. It is valid until the next call of Pile.
func (p *StackPlay) Riders() []int32 {
	if !p.Moves() {
		return p.Pile(p.Move.From)[p.Level(p.Move.Mover)+1:]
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
	return height == p.Case.Stack || height > p.Case.Stack && !p.exactly
}
