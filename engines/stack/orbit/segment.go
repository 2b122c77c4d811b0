package orbit

import (
	"encoding/binary"
	"math/bits"

	"github.com/boardbench/boardbench/engines/stack"
)

const (
	ones = 0x0101010101010101 // times a byte, it fills a word with that byte

	// waveLength has room for a word at any phase: a period is below 32.
	waveLength = 40
)

// A segment is the orbit of a lone piece: the cells between two blue ones in its row
// or column. At phase 0 the piece stands on the first cell, having just come back
// to it. A piece that cannot move has a span of 0, and turns round at each go.
//
// It is a byte for each of the methods below, so that one addition moves it to any cell.
type segment uint64

func (s segment) first() uint    { return uint(uint8(s)) }       // the cell at one end
func (s segment) last() uint     { return uint(uint8(s >> 8)) }  // and at the other
func (s segment) span() uint     { return uint(s >> 16 & 15) }   // the steps between them
func (s segment) unit() uint     { return uint(uint8(s >> 24)) } // what such a step adds to a cell
func (s segment) vertical() uint { return uint(s >> 28 & 1) }    // 1 if that is a whole row
func (s segment) period() uint   { return uint(uint8(s >> 32)) }
func (s segment) phase() uint    { return uint(s >> 40) } // at the start of turn origin, from 0 to the period

// segments holds the orbits of the pieces that are alone after the first turn.
type segments struct {
	segmentOf [maxPieces]segment

	// For each k, the pieces whose segments touch row k, and from bit 32 those that
	// touch column k. A piece that touches a row and a column has the cell they share.
	touching [stride]uint64

	// shapes holds the segment of a piece on cell 0, by its direction and the room before and
	// after it. Its first cell is negative, and borrows from its last until a cell is added.
	shapes [4 * stride * stride]segment

	waves  [stride][waveLength]uint8 // by span and phase: the steps from the first cell
	visits [stride][stride]uint64    // by span and those steps: a bit for each phase that is there
}

func (s *segments) prepare() {
	for span := range uint8(maxSize) {
		period := max(2, 2*span)
		for phase := range uint8(64) {
			offset := min(span, phase%period, period-phase%period)
			s.visits[span][offset] |= 1 << phase
			if phase < waveLength {
				s.waves[span][phase] = offset
			}
		}
		for before := range span + 1 {
			for dir, step := range steps {
				unit, phase := step, before+uint8(bit(span == 0))
				if int8(step) < 0 {
					unit, phase = -step, period-before
				}
				shape := segment(span)<<16 | segment(unit)<<24 | segment(period)<<32 | segment(phase)<<40
				shape += segment((span-before)*unit)<<8 - segment(before*unit)
				s.shapes[(dir*stride+int(before))*stride+int(span-before)] = shape
			}
		}
	}
}

// findSegments finds the orbit of each piece as if it were alone. Each has had a
// go, so it stands on blue only if it is stuck.
func (e *engine) findSegments() {
	var w walls
	w.find(&e.colours)
	for id := range min(e.count, maxPieces) {
		cell, dir := e.cell[id], uint(e.dir[id]&3)
		turned := uint(bits.RotateLeft8(cell, int(dir&2*2))) // its line, and how far along that it is
		line := turned/stride + dir&2*8
		// The piece's cell is at bit 16, and the edge before the line counts as blue.
		blue := (uint32(w[line])<<16 | uint32(w[line+32])<<24 | 1<<15) >> (turned % stride)
		before, after := bits.LeadingZeros16(uint16(blue)), bits.TrailingZeros32(blue>>17)
		shape := e.shapes[(dir*stride+uint(before&15))*stride+uint(after&15)]
		e.segmentOf[id] = shape + segment(cell)<<8 + segment(cell)
	}
}

// placeLone puts a lone piece where it is after the given number of goes.
func (e *engine) placeLone(id int, goes uint64) {
	if goes == 0 {
		return // it is in place, and if it has just left a blue cell it faces as no phase does
	}
	id &= idMask
	s := e.segmentOf[id]
	period := uint64(s.period())
	phase := (goes + uint64(s.phase())) % period
	backward := uint(bit(phase-1 >= period/2))
	e.cell[id] = uint8(s.first() + uint(e.waves[s.span()][phase%32])*s.unit())
	e.dir[id] = stack.Direction(3*s.vertical() ^ backward)
}

// walls has a bit for each blue cell of each row, and then of each column. The
// first 32 bytes are for the first eight cells of those lines.
type walls [64]uint8

func (w *walls) find(colours *[256]stack.Colour) {
	w.findInHalf(0, (*[128]stack.Colour)(colours[:]))
	w.findInHalf(1, (*[128]stack.Colour)(colours[128:]))
}

func (w *walls) findInHalf(half uint, rows *[128]stack.Colour) {
	half &= 1
	left, right := blueColumns((*[120]stack.Colour)(rows[:])), blueColumns((*[120]stack.Colour)(rows[8:]))
	binary.LittleEndian.PutUint64(w[half*8:], transposed(left))
	binary.LittleEndian.PutUint64(w[half*8+32:], transposed(right))
	binary.LittleEndian.PutUint64(w[half*32+16:], left)
	binary.LittleEndian.PutUint64(w[half*32+24:], right)
}

// blueColumns returns, for a square of eight by eight cells, a byte for each column with a bit for each blue cell.
func blueColumns(c *[120]stack.Colour) uint64 {
	upper := blues(c[0:]) + 2*blues(c[16:]) + 4*(blues(c[32:])+2*blues(c[48:]))
	lower := blues(c[64:]) + 2*blues(c[80:]) + 4*(blues(c[96:])+2*blues(c[112:]))
	return upper>>1 + 8*lower
}

// blues returns a byte for each of eight cells: 2 if it is blue, or else 0.
func blues(c []stack.Colour) uint64 {
	word := uint64(c[0]) | uint64(c[1])<<8 | uint64(c[2])<<16 | uint64(c[3])<<24 |
		uint64(c[4])<<32 | uint64(c[5])<<40 | uint64(c[6])<<48 | uint64(c[7])<<56
	return word & (ones * uint64(stack.Blue))
}

// transposed exchanges the rows and columns of eight by eight bits.
func transposed(x uint64) uint64 {
	swap := (x ^ x>>7) & 0x00aa00aa00aa00aa
	x ^= swap ^ swap<<7
	swap = (x ^ x>>14) & 0x0000cccc0000cccc
	x ^= swap ^ swap<<14
	swap = (x ^ x>>28) & 0x00000000f0f0f0f0
	return x ^ swap ^ swap<<28
}
