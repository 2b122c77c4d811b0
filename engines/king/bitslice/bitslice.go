// Package bitslice plays 64 king games in lockstep with no vector instructions. Each game is one
// bit of twelve ordinary words, a word for each bit of the four coordinates, and a move is a
// small circuit of ANDs and XORs on those words.
//
// As in package avx2, short cases each take a lane, and a long one is cut into chunks that start
// from guessed placements and are mended where the guess was wrong.
//
// A step costs the same however many lanes are busy, and turning moves into bits costs about as
// much as playing them. So it loses on a few short cases, and to real vectors.
package bitslice

import (
	"encoding/binary"
	"unsafe"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/internal/lanes"
	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/king/internal/play"
)

// Spec describes the engine.
func Spec() engines.Spec[king.Case, king.Result] {
	return engines.Spec[king.Case, king.Result]{
		Name: "bitslice",
		Idea: "64 cases, a bit of each in ordinary words; one long case as 64 chunks from guessed states",
		New:  func() engines.Engine[king.Case, king.Result] { return play.Lockstep(playLanes, nil) },
	}
}

// A plane holds one bit of every lane: that of lane 8*j + i is bit j of byte i.
type plane = uint64

// squares has a plane for each bit of a king.Square: three of the column, then three of the row.
// The last two planes are 0.
type squares [8]plane

// wordMoves is how many moves of each lane are turned into planes at a time.
const wordMoves = 8

// movePlanes holds at [b][t] the plane of bit b of move t. Bit 3 is that of lanes.NoMove.
type movePlanes [4][wordMoves]plane

// playLanes is the play.Kernel.
func playLanes(state *lanes.Kings, moves []king.Move, stride, length int) {
	var kings, stones squares
	kings.load(&state.King)
	stones.load(&state.Stone)
	var planes movePlanes
	for from := 0; from < length; from += wordMoves {
		planes.load(moves[from:], stride)
		planes.play(&kings, &stones, min(wordMoves, length-from))
	}
	kings.store(&state.King)
	stones.store(&state.Stone)
}

// play plays the first count moves.
//
// To add 1 to a coordinate, flip its lowest bit, and each higher bit while all those below were 1.
// To subtract 1, do so while they were 0. So each bit is first XORed with the direction, after
// which both directions count upward and the edge ahead is 7.
func (m *movePlanes) play(k, s *squares, count int) {
	_, _ = k[0], s[0] // one check for nil, outside the loop
	for t := range min(count, wordMoves) {
		// From 0 to 7 the moves are R, L, B, T, RT, LT, RB and LB.
		left, bit1, diagonal := m[0][t], m[1][t], m[2][t]
		down := bit1 &^ (left &^ diagonal)
		vertical := diagonal | bit1
		sideways := diagonal | ^(bit1 | m[3][t])

		// The king misses the stone unless the bits that it flips are just those in which the two differ.
		col0, col1 := k[0]^left, k[1]^left
		colCarry := sideways & col0
		misses := (k[0] ^ s[0] ^ sideways) | (k[1] ^ s[1] ^ colCarry) | (k[2] ^ s[2] ^ colCarry&col1)
		colNear := sideways & col1 & (k[2] ^ left) // at 6 or 7, and heading on

		row0, row1 := k[3]^down, k[4]^down
		rowCarry := vertical & row0
		misses |= (k[3] ^ s[3] ^ vertical) | (k[4] ^ s[4] ^ rowCarry) | (k[5] ^ s[5] ^ rowCarry&row1)
		rowNear := vertical & row1 & (k[5] ^ down)

		// A king at 7 is blocked, and so is one at 6 that pushes the stone.
		pushes := ^misses
		allowed := ^(colNear&(col0|pushes) | rowNear&(row0|pushes))

		// A pushed stone is one ahead of the king, so its carries follow from the king's bits.
		flip := sideways & allowed
		stoneFlip := flip & pushes
		k[0] ^= flip
		k[1] ^= flip & col0
		k[2] ^= flip & col0 & col1
		s[0] ^= stoneFlip
		s[1] ^= stoneFlip &^ col0
		s[2] ^= stoneFlip &^ col0 & col1

		flip = vertical & allowed
		stoneFlip = flip & pushes
		k[3] ^= flip
		k[4] ^= flip & row0
		k[5] ^= flip & row0 & row1
		s[3] ^= stoneFlip
		s[4] ^= stoneFlip &^ row0
		s[5] ^= stoneFlip &^ row0 & row1
	}
}

// load makes the planes of the first wordMoves moves of every lane.
func (m *movePlanes) load(moves []king.Move, stride int) {
	// One bounds check serves all 64 reads.
	first := unsafe.Pointer(unsafe.SliceData(moves[: (lanes.KingLanes-1)*stride+wordMoves : len(moves)]))
	for i := range 8 {
		// A move takes four bits, so a word holds two of the lanes i, 8+i and so on.
		lane, next := unsafe.Add(first, i*stride), 8*stride
		a := word(lane, 0) | word(lane, 4*next)<<4
		b := word(lane, next) | word(lane, 5*next)<<4
		c := word(lane, 2*next) | word(lane, 6*next)<<4
		d := word(lane, 3*next) | word(lane, 7*next)<<4
		a, b = exchange(a, b, 1, evenBits)
		c, d = exchange(c, d, 1, evenBits)
		m[0][i], m[2][i] = exchange(a, c, 2, evenPairs)
		m[1][i], m[3][i] = exchange(b, d, 2, evenPairs)
	}
	// Now byte t of m[b][i] is what byte i of m[b][t] should be.
	transposeBytes(&m[0])
	transposeBytes(&m[1])
	transposeBytes(&m[2])
	if m[3] != [wordMoves]plane{} {
		transposeBytes(&m[3])
	}
}

func word(moves unsafe.Pointer, at int) uint64 {
	return binary.LittleEndian.Uint64((*[wordMoves]byte)(unsafe.Add(moves, at))[:])
}

func (s *squares) load(bytes *[lanes.KingLanes]byte) {
	for j := range s {
		s[j] = binary.LittleEndian.Uint64(bytes[8*j:])
	}
	s.transposeBits()
}

// store leaves s undefined.
func (s *squares) store(bytes *[lanes.KingLanes]byte) {
	s.transposeBits()
	for j, w := range s {
		binary.LittleEndian.PutUint64(bytes[8*j:], w)
	}
}

// Each mask has the even-numbered fields of one width.
const (
	evenBits    = 0x5555555555555555
	evenPairs   = 0x3333333333333333
	evenNibbles = 0x0f0f0f0f0f0f0f0f
	evenBytes   = 0x00ff00ff00ff00ff
	evenShorts  = 0x0000ffff0000ffff
	lowHalf     = 0x00000000ffffffff
)

// exchange swaps the odd fields of a with the even fields of b. Three rounds of it, each with
// fields twice as wide, transpose eight words.
func exchange(a, b uint64, width uint, evenFields uint64) (_, _ uint64) {
	differ := (a>>width ^ b) & evenFields
	return a ^ differ<<width, b ^ differ
}

// transposeBits swaps bit b of word j with bit j of word b, within each byte.
func (s *squares) transposeBits() {
	for j := range 4 {
		s[j], s[j+4] = exchange(s[j], s[j+4], 4, evenNibbles)
	}
	for j := 0; j < len(s); j += 4 {
		a, b := exchange(s[j], s[j+1], 1, evenBits)
		c, d := exchange(s[j+2], s[j+3], 1, evenBits)
		s[j], s[j+2] = exchange(a, c, 2, evenPairs)
		s[j+1], s[j+3] = exchange(b, d, 2, evenPairs)
	}
}

// transposeBytes swaps byte i of word t with byte t of word i. It is unrolled, so that the words stay in registers.
func transposeBytes(w *[8]uint64) {
	a, e := exchange(w[0], w[4], 32, lowHalf)
	b, f := exchange(w[1], w[5], 32, lowHalf)
	c, g := exchange(w[2], w[6], 32, lowHalf)
	d, h := exchange(w[3], w[7], 32, lowHalf)
	a, c = exchange(a, c, 16, evenShorts)
	b, d = exchange(b, d, 16, evenShorts)
	w[0], w[1] = exchange(a, b, 8, evenBytes)
	w[2], w[3] = exchange(c, d, 8, evenBytes)
	e, g = exchange(e, g, 16, evenShorts)
	f, h = exchange(f, h, 16, evenShorts)
	w[4], w[5] = exchange(e, f, 8, evenBytes)
	w[6], w[7] = exchange(g, h, 8, evenBytes)
}
