package packed

import (
	"math/bits"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/engines/stack/internal/board"
)

// anyBoard is the board for newgame2. The top piece is in a stack's lowest bits, so a
// load is a mask and landing is a shift.
type anyBoard struct {
	table
}

// Load sets up c.
func (b *anyBoard) Load(c *stack.Case) { b.load(c) }

// Play plays whole turns.
func (b *anyBoard) Play(clock *board.Clock, until int64) (ended bool) {
	return playTurns(clock, until, b.pieces, b.play)
}

// playTurns has play take as many turns as are due and the fuel allows. play
// returns how many it finished, which is fewer only if the game ended.
func playTurns(clock *board.Clock, until int64, pieces int, play func(turns int) int) (ended bool) {
	turns := int(min(until-clock.Turns, int64(clock.Fuel/(maxPieces+1)+1)))
	finished := play(turns)
	clock.Turns, clock.Fuel = clock.Turns+int64(finished), clock.Fuel-finished*pieces
	return finished < turns
}

func (b *anyBoard) play(turns int) (finished int) {
	last := uint64(b.pieces) & maxPieces
	for turn := range turns {
		for piece := uint64(1); piece <= last; piece++ {
			from, dir := b.at[piece], b.dir[piece]&3
			to, how := b.to[dir][from], b.how[dir][from]
			b.at[piece], b.dir[piece] = to, how&3

			// A blocked mover is lifted off its cell and put back, which needs no branch.
			pile := b.stacks[from]
			if pile&15 == piece {
				b.stacks[from] = pile >> 4
				pile = b.stacks[to]<<4 | piece
			} else {
				const eachPiece = 0x1111111111111111
				x := pile ^ piece*eachPiece
				loadWidth := uint(bits.TrailingZeros64((x-eachPiece)&^x&(8*eachPiece)|1<<63)+1) & 63
				b.stacks[from] = pile >> loadWidth
				load := pile & (1<<loadWidth - 1)
				b.at[load&15], b.at[load>>4&15] = to, to
				for riders := load >> 8; riders > 15; riders >>= 4 {
					b.at[riders&15] = to
				}
				load ^= (load ^ reversed(load, loadWidth)) & uint64(int64(int8(how))>>7)
				pile = b.stacks[to]<<loadWidth | load
			}
			b.stacks[to] = pile
			if pile >= b.full {
				return turn
			}
		}
	}
	return turns
}

// Report stores the position.
func (b *anyBoard) Report(pieces []stack.Placed) {
	for piece := uint64(1); piece <= uint64(b.pieces); piece++ {
		cell := b.at[piece]
		pile := b.stacks[cell]
		for pile&15 != piece {
			pile >>= 4
		}
		b.place(pieces, piece, cell, int(width(pile>>4)/4))
	}
}
