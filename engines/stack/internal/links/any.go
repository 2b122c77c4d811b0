package links

import (
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/engines/stack/internal/board"
)

// Any is the board for newgame2, where a piece may move from any level.
//
// A cell's occupant is its top piece, and each piece links to the one below. A
// move walks down the load once and never touches what stays behind. It burns a
// unit of fuel for each piece walked.
type Any struct {
	grid   board.Grid
	pieces []piece // element 0 is the ground, with height 0
	goal   uint32

	saved   []piece
	witness int
}

type piece struct {
	step        int32
	cell, below uint32
	height      uint32 // of the stack up to and including this piece
}

// Overdraft is how far Any lets the fuel fall below zero before it breaks off a turn.
const Overdraft = board.MaxFuel / 16

// Load sets up c.
func (b *Any) Load(c *stack.Case) {
	for _, p := range b.pieces {
		b.grid.Occupants[p.cell] = 0
	}
	b.grid.Load(c)
	b.pieces, b.goal = board.Resize(b.pieces, len(c.Pieces)+1), uint32(c.Stack)
	for i, p := range c.Pieces {
		cell, step := b.grid.Encode(p)
		b.pieces[i+1] = piece{step: step, cell: cell, height: 1}
		b.grid.Occupants[cell] = uint32(i + 1)
	}
}

// Play may stop in mid-turn, since one turn of tall stacks is a great deal of work.
func (b *Any) Play(clock *board.Clock, until int64) (ended bool) {
	for clock.Turns < until && clock.Fuel > 0 {
		if b.sweep(clock) {
			return true
		}
		clock.EndTurn(len(b.pieces) - 1)
	}
	return false
}

// sweep gives pieces their go until the turn is over or the fuel is used up.
func (b *Any) sweep(clock *board.Clock) (ended bool) {
	pieces, colours := b.pieces, b.grid.Colours
	occupants := b.grid.Occupants[:len(colours)]
	first, last := clock.Reserve(len(pieces) - 1)
	for id := first + 1; id <= last; id++ {
		p := &pieces[id]
		from := p.cell
		to, step := board.Aim(colours, from, p.step)
		p.step = step
		if colours[to] == stack.Blue {
			continue
		}
		top, under := occupants[from], occupants[to]
		occupants[from], occupants[to] = p.below, id
		height := pieces[under].height + 1
		if top == id {
			p.cell, p.below, p.height = to, under, height
			if height >= b.goal {
				return true
			}
			continue
		}

		carried := pieces[top].height - p.height
		if colours[to] == stack.Red {
			for top != id {
				q := &pieces[top]
				top, under, q.below = q.below, top, under
				q.cell, q.height = to, height
				height++
			}
			p.cell, p.below, p.height = to, under, height
		} else {
			occupants[to] = top
			rise := height - p.height
			p.cell, p.below, p.height = to, under, height
			height += carried
			for top != id {
				q := &pieces[top]
				q.cell, top = to, q.below
				q.height += rise
			}
		}
		if height >= b.goal {
			return true
		}
		clock.Fuel -= int(carried)
		if clock.Fuel < -Overdraft {
			clock.Gone = int(id)
			break
		}
	}
	return false
}

// Save remembers the position.
func (b *Any) Save() {
	b.saved, b.witness = append(b.saved[:0], b.pieces...), 0
}

// AtSaved reports whether the position is the saved one.
func (b *Any) AtSaved() bool {
	return board.AllMatch(len(b.saved), &b.witness, func(i int) bool { return b.pieces[i] == b.saved[i] })
}

// Report stores the position.
func (b *Any) Report(pieces []stack.Placed) {
	for i, p := range b.pieces[1:] {
		pieces[i] = stack.Placed{Piece: b.grid.Decode(p.cell, p.step), Level: int32(p.height - 1)}
	}
}
