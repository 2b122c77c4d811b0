// Package links stores stacks as linked lists: one board for each stacking game.
// Pieces are numbered from 1, so that 0 can mean none.
package links

import (
	"math/bits"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/engines/stack/internal/board"
)

// Bottom is the board for newgame, where a stack only ever moves whole.
//
// Its bottom piece speaks for a stack. Each piece keeps the XOR of its two
// neighbours, so a list reads the same from either end, and reversing it only
// hands the bottom's role to the top. A cell's occupant is its bottom piece.
type Bottom struct {
	grid       board.Grid
	pieces     []base
	neighbours []uint32
	bottoms    []uint64 // a bit for each piece
	busy       []uint64 // a bit for each word of bottoms that may have one set
	stacks     int
	goal       uint32

	saved   []savedStack
	witness int
}

// A base is a piece. All but its step is stale unless it is at the bottom.
type base struct {
	step              int32
	cell, top, height uint32
}

// Load sets up c.
func (b *Bottom) Load(c *stack.Case) {
	for bottom := range b.eachBottom {
		b.grid.Occupants[b.pieces[bottom].cell] = 0
	}
	b.grid.Load(c)
	b.stacks, b.goal = len(c.Pieces), uint32(c.Stack)
	b.pieces, b.neighbours = board.Resize(b.pieces, b.stacks+1), board.Resize(b.neighbours, b.stacks+1)
	b.bottoms, b.busy = board.Resize(b.bottoms, b.stacks/64+1), board.Resize(b.busy, b.stacks/(64*64)+1)
	clear(b.neighbours)
	clear(b.bottoms)
	clear(b.busy)
	for i, p := range c.Pieces {
		id := uint32(i + 1)
		cell, step := b.grid.Encode(p)
		b.pieces[id] = base{step: step, cell: cell, top: id, height: 1}
		b.grid.Occupants[cell] = id
		b.mark(id)
	}
}

func (b *Bottom) mark(id uint32) {
	b.bottoms[id/64] |= 1 << (id % 64)
	b.busy[id/(64*64)] |= 1 << (id / 64 % 64)
}

func (b *Bottom) unmark(id uint32) { b.bottoms[id/64] &^= 1 << (id % 64) }

func (b *Bottom) eachBottom(yield func(uint32) bool) {
	for w, word := range b.bottoms {
		for ; word != 0; word &= word - 1 {
			if !yield(uint32(w*64 + bits.TrailingZeros64(word))) {
				return
			}
		}
	}
}

// Play plays whole turns.
func (b *Bottom) Play(clock *board.Clock, until int64) (ended bool) {
	for ; clock.Turns < until && clock.Fuel > 0; clock.Turns++ {
		clock.Fuel -= b.stacks + len(b.busy)
		if len(b.bottoms) == 1 {
			ended = b.playWord(0)
		} else {
			ended = b.playBusyWords()
		}
		if ended {
			return true
		}
	}
	return false
}

func (b *Bottom) playBusyWords() (ended bool) {
	for group := range b.busy {
		for pending := b.busy[group]; pending != 0; {
			bit := uint32(bits.TrailingZeros64(pending)) % 64
			w := uint32(group)*64 + bit
			if b.playWord(w) {
				return true
			}
			if b.bottoms[w] == 0 {
				b.busy[group] &^= 1 << bit
			}
			pending = b.busy[group] & (^uint64(1) << bit)
		}
	}
	return false
}

// playWord moves the bottom pieces among 64.
func (b *Bottom) playWord(w uint32) (ended bool) {
	colours := b.grid.Colours
	occupants := b.grid.Occupants[:len(colours)]
	first := w * 64
	for pending := b.bottoms[w]; pending != 0; {
		id := first + uint32(bits.TrailingZeros64(pending))
		pending &= pending - 1
		p := &b.pieces[id]
		from := p.cell
		to, step := board.Aim(colours, from, p.step)
		p.step = step
		colour := colours[to]
		if colour == stack.Blue {
			continue
		}
		occupants[from] = 0
		reverses := uint32(colour) & ((1 - p.height) >> 31) // red, and more than one piece
		if reverses|occupants[to] == 0 {
			p.cell, occupants[to] = to, id
			continue
		}
		if b.land(id, to, reverses != 0) {
			return true
		}
		// A new bottom has its go in this turn if its number is higher.
		pending = b.bottoms[first/64] & (^uint64(1) << (id % 64))
	}
	return false
}

// land puts down a stack that is reversed on the way, or meets another, or both.
func (b *Bottom) land(bottom, cell uint32, reverse bool) (ended bool) {
	p := &b.pieces[bottom]
	top, height := p.top, p.height
	b.unmark(bottom)
	if reverse {
		bottom, top = top, bottom
	}
	occupant := &b.grid.Occupants[cell]
	if *occupant == 0 {
		p = &b.pieces[bottom]
		p.cell, p.top, p.height, *occupant = cell, top, height, bottom
		b.mark(bottom)
		return false
	}
	host := &b.pieces[*occupant]
	b.neighbours[host.top] ^= bottom
	b.neighbours[bottom] ^= host.top
	host.top, host.height = top, host.height+height
	b.stacks--
	return host.height >= b.goal
}

// A savedStack is all that can change about a stack until it merges: only its two
// ends ever turn. Stacks never part, so an equal number of them means no merge.
type savedStack struct {
	bottom, cell        uint32
	bottomStep, topStep int32
}

func (b *Bottom) describe(bottom uint32) savedStack {
	p := &b.pieces[bottom]
	return savedStack{bottom, p.cell, p.step, b.pieces[p.top].step}
}

// Save remembers the position, in time that follows the number of stacks.
func (b *Bottom) Save() {
	b.saved, b.witness = board.Resize(b.saved, b.stacks)[:0], 0
	for bottom := range b.eachBottom {
		b.saved = append(b.saved, b.describe(bottom))
	}
}

// AtSaved reports whether the position is the saved one.
func (b *Bottom) AtSaved() bool {
	return b.stacks == len(b.saved) && board.AllMatch(len(b.saved), &b.witness, func(i int) bool {
		s := b.saved[i]
		return b.grid.Occupants[s.cell] == s.bottom && b.describe(s.bottom) == s
	})
}

// Report stores the position.
func (b *Bottom) Report(pieces []stack.Placed) {
	for bottom := range b.eachBottom {
		cell := b.pieces[bottom].cell
		for below, id, level := uint32(0), bottom, int32(0); id != 0; level++ {
			pieces[id-1] = stack.Placed{Piece: b.grid.Decode(cell, b.pieces[id].step), Level: level}
			below, id = id, b.neighbours[id]^below
		}
	}
}
