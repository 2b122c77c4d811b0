// Package play holds the ways of playing king moves that several engines share.
//
// [Bitboards] and [Pairs] play one move after another. A [Kernel] plays many lists of moves side
// by side, one in each lane. A [Chunker] gives a kernel one long case as many chunks, and
// [Lockstep] makes a whole engine of a kernel.
package play

import (
	"context"
	"encoding/binary"
	"math/bits"
	"sync"
	"unsafe"

	"github.com/boardbench/boardbench/engines/king"
)

// Stretch is how many moves an engine plays between two looks at its context.
const Stretch = 1 << 16

// A Clock counts moves, so that an engine looks at its context often enough and no oftener.
type Clock struct {
	ctx  context.Context
	left int
}

// NewClock returns a clock that looks at ctx when it is first used.
func NewClock(ctx context.Context) Clock { return Clock{ctx: ctx} }

// Spend counts moves about to be played, and returns an error if they should not be.
func (c *Clock) Spend(moves int) error {
	c.left -= moves
	if c.left > 0 {
		return nil
	}
	c.left = Stretch
	return c.ctx.Err()
}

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

// Bitboards returns where the moves leave the king and the stone. Each is a 64-bit board with one
// bit set, so a move is a rotation. It needs no memory and takes no branch on the moves.
func Bitboards(from king.Result, moves []king.Move) king.Result {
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

// A state is 8 * (64*stone + king). The stone moves seldom, so the states in use
// lie together, and the factor leaves a single instruction to index a table.
type state uint16

func stateOf(r king.Result) state { return state(r.Stone)<<9 | state(r.King)<<3 }

func (s state) result() king.Result {
	return king.Result{King: king.Square(s >> 3 & 63), Stone: king.Square(s >> 9)}
}

// The tables' ends are never touched. They let any index pass without a bounds check.
var (
	afterOne [1<<16 + 1<<8]state // at state + move
	afterTwo [8<<16 + 1<<8]state // at 8*state + first + 8*second; 512 KiB are used
	filled   sync.Once
)

func fillPairs() {
	const end = 64 * 64 * 8
	for i := range end {
		afterOne[i] = stateOf(Bitboards(state(i).result(), []king.Move{king.Move(i % 8)}))
	}
	for s := 0; s < end; s += 8 {
		pairs := (*[64]state)(afterTwo[8*s:])
		for first, between := range (*[8]state)(afterOne[s:]) {
			for second, to := range (*[8]state)(afterOne[between:]) {
				pairs[first+8*second] = to
			}
		}
	}
}

// wordMoves is how many moves are read at a time.
const wordMoves = 8

// read returns a word of moves, with a pair of them in each even byte.
func read(moves unsafe.Pointer) uint64 {
	word := binary.LittleEndian.Uint64((*[wordMoves]byte)(moves)[:])
	return word | word>>5
}

// pair plays the pair in the lowest byte of a word.
func (s state) pair(word uint64) state { return afterTwo[8*uint(s)+uint(uint8(word))] }

// Pairs returns where the moves leave the king and the stone. It plays two moves with one load,
// from a table of where every pair of moves takes every placement. Its first use fills the table.
func Pairs(from king.Result, moves []king.Move) king.Result {
	filled.Do(fillPairs)
	s := stateOf(from)
	for ; len(moves) >= wordMoves; moves = moves[wordMoves:] {
		word := read(unsafe.Pointer(&moves[0]))
		s = s.pair(word).pair(word >> 16).pair(word >> 32).pair(word >> 48)
	}
	for ; len(moves) >= 2; moves = moves[2:] {
		s = s.pair(uint64(moves[0] + 8*moves[1]))
	}
	if len(moves) == 1 {
		s = afterOne[uint(s)+uint(moves[0])]
	}
	return s.result()
}

// FourPairs is Pairs for four placements side by side. Each plays length moves, a multiple of
// eight, and those of placement n start at moves[n*stride].
func FourPairs(at *[4]king.Result, moves []king.Move, stride, length int) {
	filled.Do(fillPairs)
	a, b, c, d := stateOf(at[0]), stateOf(at[1]), stateOf(at[2]), stateOf(at[3])
	// One bounds check serves all the reads: four slices would need more registers than there are.
	first := unsafe.Pointer(unsafe.SliceData(moves[: 3*stride+length : len(moves)]))
	for from := 0; from <= length-wordMoves; from += wordMoves {
		next := unsafe.Add(first, from)
		w, x := read(next), read(unsafe.Add(next, stride))
		y, z := read(unsafe.Add(next, 2*stride)), read(unsafe.Add(next, 3*stride))
		a, b, c, d = a.pair(w), b.pair(x), c.pair(y), d.pair(z)
		w, x, y, z = w>>16, x>>16, y>>16, z>>16
		a, b, c, d = a.pair(w), b.pair(x), c.pair(y), d.pair(z)
		w, x, y, z = w>>16, x>>16, y>>16, z>>16
		a, b, c, d = a.pair(w), b.pair(x), c.pair(y), d.pair(z)
		w, x, y, z = w>>16, x>>16, y>>16, z>>16
		a, b, c, d = a.pair(w), b.pair(x), c.pair(y), d.pair(z)
	}
	*at = [4]king.Result{a.result(), b.result(), c.result(), d.result()}
}
