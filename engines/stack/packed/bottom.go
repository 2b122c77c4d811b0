package packed

import (
	"math/bits"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/engines/stack/internal/board"
)

// bottomBoard is the board for newgame. The bottom piece is in a stack's lowest bits.
//
// Stacks never split, so each end of one keeps the word as it reads with that end
// at the bottom, and red only picks the other. A piece that is not at the bottom
// is on cell 0, where its go changes nothing: that is cheaper than a branch.
type bottomBoard struct {
	table
	upright  [maxPieces + 1]uint64
	otherEnd [maxPieces + 1]uint8
}

// Load sets up c.
func (b *bottomBoard) Load(c *stack.Case) {
	b.load(c)
	for piece := range b.upright {
		b.upright[piece], b.otherEnd[piece] = uint64(piece), uint8(piece)
	}
}

// Play plays whole turns.
func (b *bottomBoard) Play(clock *board.Clock, until int64) (ended bool) {
	return playTurns(clock, until, b.pieces, b.play)
}

func (b *bottomBoard) play(turns int) (finished int) {
	last := uint(b.pieces) & maxPieces
	for turn := range turns {
		for piece := uint(1); piece <= last; piece++ {
			from, dir, other := b.at[piece], b.dir[piece]&3, uint(b.otherEnd[piece]&15)
			to, how := b.to[dir][from], b.how[dir][from]
			b.dir[piece] = how & 3
			red := uint(int(int8(how)) >> 7)
			load := b.upright[(piece^(piece^other)&red)&15]

			b.stacks[from] = 0
			if b.stacks[to] != 0 {
				b.at[piece] = 0
				if b.join(to, load) >= b.full {
					return turn
				}
				continue
			}
			b.stacks[to] = load
			b.at[piece] = to &^ uint8(red)
			b.at[other] |= to & uint8(red)
		}
	}
	return turns
}

// join puts a load on the stack in a cell, and returns the new stack.
func (b *bottomBoard) join(cell uint8, load uint64) uint64 {
	pile := b.stacks[cell] | load<<width(b.stacks[cell])
	bottom, top := uint8(pile&15), uint8(pile>>((bits.Len64(pile)-1)&^3))
	b.stacks[cell], b.upright[bottom], b.upright[top] = pile, pile, reversed(pile, width(pile))
	b.otherEnd[bottom], b.otherEnd[top] = top, bottom
	return pile
}

// Report stores the position.
func (b *bottomBoard) Report(pieces []stack.Placed) {
	for _, cell := range b.at {
		for pile, level := b.stacks[cell], 0; cell != 0 && pile != 0; pile, level = pile>>4, level+1 {
			b.place(pieces, pile&15, cell, level)
		}
	}
}
