// Package machine plays king moves two at a time, from a table of where every pair
// of moves takes every placement. Its first use fills the table.
package machine

import (
	"encoding/binary"
	"sync"
	"unsafe"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/king/internal/bits64"
)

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

func fill() {
	const end = 64 * 64 * 8
	for i := range end {
		afterOne[i] = stateOf(bits64.Play(state(i).result(), []king.Move{king.Move(i % 8)}))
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

// Play returns where the moves leave the king and the stone.
func Play(from king.Result, moves []king.Move) king.Result {
	filled.Do(fill)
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

// PlayFour plays length moves, a multiple of eight, from each of four placements. The nth's start at moves[n*stride].
func PlayFour(at *[4]king.Result, moves []king.Move, stride, length int) {
	filled.Do(fill)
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
