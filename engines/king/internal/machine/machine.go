// Package machine plays king moves two at a time, from a table of where every pair
// of moves takes every placement. Call Prepare before anything else.
package machine

import (
	"encoding/binary"
	"sync"
	"unsafe"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/king/internal/bits64"
)

// A State is 8 * (64*stone + king). The stone moves seldom, so the states in use
// lie together, and the factor leaves a single instruction to index a table.
type State uint16

// At returns the state of a placement.
func At(k, stone king.Square) State { return State(stone)<<9 | State(k)<<3 }

// Result returns the placement.
func (s State) Result() king.Result {
	return king.Result{King: king.Square(s >> 3 & 63), Stone: king.Square(s >> 9)}
}

// Word is how many moves are read at a time.
const Word = 8

// The tables' ends are never touched. They let any index pass without a bounds check.
var (
	afterOne [1<<16 + 1<<8]State // at state + move
	afterTwo [8<<16 + 1<<8]State // at 8*state + first + 8*second; 512 KiB are used
	prepared sync.Once
)

// Prepare fills the tables, the first time.
func Prepare() { prepared.Do(fill) }

func fill() {
	const end = 64 * 64 * 8
	for i := range end {
		to := bits64.Play(State(i).Result(), []king.Move{king.Move(i % 8)})
		afterOne[i] = At(to.King, to.Stone)
	}
	for s := 0; s < end; s += 8 {
		pairs := (*[64]State)(afterTwo[8*s:])
		for first, between := range (*[8]State)(afterOne[s:]) {
			for second, to := range (*[8]State)(afterOne[between:]) {
				pairs[first+8*second] = to
			}
		}
	}
}

// Read returns the first Word of moves, with a pair of them in each even byte.
func Read(moves []king.Move) uint64 {
	return read(unsafe.Pointer((*[Word]king.Move)(moves)))
}

func read(moves unsafe.Pointer) uint64 {
	word := binary.LittleEndian.Uint64((*[Word]byte)(moves)[:])
	return word | word>>5
}

// pair plays the pair in the lowest byte of a word.
func (s State) pair(word uint64) State { return afterTwo[8*uint(s)+uint(uint8(word))] }

// Step plays a word that Read returned.
func (s State) Step(word uint64) State {
	return s.pair(word).pair(word >> 16).pair(word >> 32).pair(word >> 48)
}

// PlayFour plays whole words, length moves in all, from each of four states. The nth's start at moves[n*stride].
func PlayFour(at *[4]State, moves []king.Move, stride, length int) {
	a, b, c, d := at[0], at[1], at[2], at[3]
	_ = moves[3*stride:][:length] // the one bounds check, for all the reads below
	for from := 0; from < length; from += Word {
		next := unsafe.Add(unsafe.Pointer(unsafe.SliceData(moves)), from)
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
	*at = [4]State{a, b, c, d}
}

// Play plays any number of moves.
func (s State) Play(moves []king.Move) State {
	for ; len(moves) >= Word; moves = moves[Word:] {
		s = s.Step(Read(moves))
	}
	for ; len(moves) >= 2; moves = moves[2:] {
		s = s.pair(uint64(moves[0] + 8*moves[1]))
	}
	if len(moves) == 1 {
		s = afterOne[uint(s)+uint(moves[0])]
	}
	return s
}
