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

func (wideScan) noMoves() VecVirtual { return zeroWide() }

func (s wideScan) read(text Mem) (_ block, stops GPVirtual) {
	inOrder := s.inOrder(text)
	breaks, faults := bitsOf(whereEqual(s.breaks, text)), bitsOf(whereDisjoint(inOrder, inOrder))
	return s.blockOf(text, inOrder), s.firstFaults(breaks, faults)
}

func (s wideScan) readClean(text Mem, otherwise LabelRef) block {
	inOrder := s.inOrder(text)
	faults := whereDisjoint(inOrder, inOrder)
	KORTESTQ(faults, faults)
	JNZ(otherwise)
	return s.blockOf(text, inOrder)
}

// inOrder is 0 at each byte that is no letter, or may not follow the one before.
func (s wideScan) inOrder(text Mem) VecVirtual {
	here, follows := loadWide(text), ZMM()
	VPERMB_Z(s.follows, here, whereEqual(here, wide(VPERMB, here, s.letters)), follows)
	return wide(VPANDD, follows, wide(VPERMB, loadWide(text.Offset(-1)), s.precedes))
}

func (s wideScan) blockOf(text Mem, inOrder VecVirtual) block {
	codes := wide(VPANDD, inOrder, wide(VPERMB, loadWide(text.Offset(-2)), s.first))
	return block{moves: wide(VPSHUFB, s.moveOfCode, codes), present: bitsOf(whereOverlap(codes, codes))}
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
