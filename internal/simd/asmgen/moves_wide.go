package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// A wideScan reads text with AVX-512: a block is one vector, and each byte a slot.
type wideScan struct {
	*scan
	letters, follows, precedes, first, moveOfCode, breaks VecVirtual
}

func newWideScan(s *scan) blockReader {
	// The letters differ in their low six bits. Any other byte that shares those is a fault.
	byLetter := func(name string, entries map[byte]byte) VecVirtual {
		var data [64]byte
		for letter, entry := range entries {
			data[letter%64] = entry
		}
		return loadWide(wideTable(name, func(i int) byte { return data[i] }))
	}
	l := newMoveLetters()
	return wideScan{
		scan: s, breaks: loadWide(allWide('\n')),
		letters: byLetter("letters", l.itself), first: byLetter("firstLetter", l.first),
		follows: byLetter("follows", l.follows), precedes: byLetter("precedes", l.precedes),
		moveOfCode: loadWide(wideTable("moveOfCode", func(i int) byte { return l.moveOfCode[i%16] })),
	}
}

func (s wideScan) read(text Mem) (_ block, stops GPVirtual) {
	here, inOrder := loadWide(text), ZMM()
	isKnown := whereEqual(here, wide(VPERMB, here, s.letters))
	VPERMB_Z(s.follows, here, isKnown, inOrder)
	VPANDD(wide(VPERMB, loadWide(text.Offset(-1)), s.precedes), inOrder, inOrder)
	codes := wide(VPANDD, inOrder, wide(VPERMB, loadWide(text.Offset(-2)), s.first))
	b := block{moves: wide(VPSHUFB, s.moveOfCode, codes), present: bitsOf(whereOverlap(codes, codes))}
	return b, s.firstFaults(bitsOf(whereEqual(here, s.breaks)), bitsOf(whereDisjoint(inOrder, inOrder)))
}

func (wideScan) slotsBefore(offset GPVirtual) GPVirtual {
	slots := GP64()
	MOVQ(offset, slots)
	return slots
}

// writeMoves stores half a vector: two moves never end side by side.
func (s wideScan) writeMoves(b block) {
	present, packed := K(), ZMM()
	KMOVQ(b.present, present)
	VPCOMPRESSB_Z(b.moves, present, packed)
	VMOVDQU(packed.AsY(), Mem{Base: s.moves, Index: s.written, Scale: 1})
	POPCNTQ(b.present, b.present)
	ADDQ(b.present, s.written)
}
