// Package bits64 plays king moves on bitboards, one after another.
package bits64

import (
	"math/bits"

	"github.com/boardbench/boardbench/engines/king"
)

const (
	colA = 0x0101010101010101
	colH = colA << 7
	row1 = 0xff
	row8 = row1 << 56
)

var rules = [8]struct {
	inside   uint64 // the squares from which the move stays on the board
	rotation int
}{
	king.R: {^uint64(colH), 1}, king.L: {^uint64(colA), -1},
	king.B: {^uint64(row1), -8}, king.T: {^uint64(row8), 8},
	king.RT: {^uint64(colH | row8), 9}, king.LT: {^uint64(colA | row8), 7},
	king.RB: {^uint64(colH | row1), -7}, king.LB: {^uint64(colA | row1), -9},
}

// Play returns where the moves leave the king and the stone.
func Play(from king.Result, moves []king.Move) king.Result {
	k, stone := uint64(1)<<(from.King&63), uint64(1)<<(from.Stone&63)
	for _, m := range moves {
		rule := &rules[m&7]
		next := bits.RotateLeft64(k&rule.inside, rule.rotation) // empty if the king is at the edge
		free := stone & rule.inside                             // empty if the stone is
		if next&^(stone^free) != 0 {
			k = next
		}
		pushed := bits.RotateLeft64(stone, rule.rotation) // outside the if, which then needs no branch
		if next&free != 0 {
			stone = pushed
		}
	}
	return king.Result{King: king.Square(bits.TrailingZeros64(k)), Stone: king.Square(bits.TrailingZeros64(stone))}
}
