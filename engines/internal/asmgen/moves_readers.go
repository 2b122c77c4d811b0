package main

import (
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/boardbench/boardbench/engines/internal/lanes"
)

// tabShift moves the tab out of the slot of the line break.
const tabShift = 6

// byLetter returns a table with an entry for each byte of a clean list of moves.
// Halving a byte, which is one instruction, gives each of them a slot of its own.
func byLetter(name string, entries map[byte]byte) VecVirtual {
	return load(table(name, func(slot int) byte {
		for letter, entry := range entries {
			if letter == '\t' {
				letter += tabShift
			}
			if int((letter+1)/2)%16 == slot {
				return entry
			}
		}
		return 0
	}))
}

// byLowBits returns a table that a byte indexes as it is.
func byLowBits(name string, entries map[byte]byte) VecVirtual {
	var data [16]byte
	for letter, entry := range entries {
		data[letter%16] = entry
	}
	return load(table(name, func(i int) byte { return data[i] }))
}

// A narrowScan reads text with AVX2. Its tables stay in registers.
type narrowScan struct {
	*scan
	shifts, letters, follows, precedes, first, moveOfCode, zero VecVirtual
	packings                                                    Register
}

func newNarrowScan(s *scan) blockReader {
	l := newMoveLetters()
	n := narrowScan{
		scan: s, packings: GP64(),
		shifts:     byLowBits("tabShift", map[byte]byte{'\t': tabShift}),
		letters:    byLetter("letters", l.itself),
		follows:    byLetter("follows", l.follows),
		precedes:   byLetter("precedes", l.precedes),
		first:      byLowBits("firstLetter", l.first),
		moveOfCode: load(table("moveOfCode", func(i int) byte { return l.moveOfCode[i] })),
		zero:       zero(),
	}
	LEAQ(packingTable(), n.packings)
	return n
}

// slotsBefore counts a slot for every two bytes.
func (narrowScan) slotsBefore(offset GPVirtual) GPVirtual {
	slots := GP64()
	LEAL(Mem{Base: offset, Disp: 1}, slots.As32())
	SHRL(Imm(1), slots.As32())
	return slots
}

func (narrowScan) noMoves() VecVirtual { return zero() }

// readClean takes a tab for a fault.
func (s narrowScan) readClean(text Mem, otherwise LabelRef) block {
	low, high := s.classify(text, s.slotsButTab), s.classify(text.Offset(lanes.Width), s.slotsButTab)
	faults := signBits(equal(least(low.inOrder, high.inOrder), s.zero))
	TESTL(faults.As32(), faults.As32())
	JNZ(otherwise)
	return s.blockOf(low.codes, high.codes)
}

// blockOf gives the codes of each two bytes one slot: two moves never end side by side.
func (s narrowScan) blockOf(low, high VecVirtual) block {
	addPairs := binaryOp(VPMADDUBSW)
	codes := binaryOp(VPACKUSWB)(addPairs(low, all(1)), addPairs(high, all(1)))
	VPERMQ(Imm(0b11_01_10_00), codes, codes) // packing put the quarters in the order 0, 2, 1, 3
	return block{moves: shuffle(s.moveOfCode, codes), present: signBits(greater(codes, s.zero))}
}

func (s narrowScan) read(text Mem) (_ block, stops GPVirtual) {
	var codes, breaks, faulty [2]VecVirtual
	for half := range 2 {
		at := text.Offset(half * lanes.Width)
		c := s.classify(at, s.slots)
		// A header's digits share slots with letters, and must not end a move.
		codes[half] = and(c.codes, greater(load(at.Offset(-1)), all('A')))
		breaks[half], faulty[half] = equal(c.here, all('\n')), equal(c.inOrder, s.zero)
	}

	return s.blockOf(codes[0], codes[1]), s.firstFaults(joinBits(breaks), joinBits(faulty))
}

type classified struct {
	here    VecVirtual
	inOrder VecVirtual // 0 at a fault
	codes   VecVirtual // of the move that ends at each byte, or 0
}

// slots returns the places of bytes in the tables of byLetter.
func (s narrowScan) slots(text Op) VecVirtual { return average(shuffle(s.shifts, text), text) }

// slotsButTab is quicker, and makes a tab a fault.
func (s narrowScan) slotsButTab(text Op) VecVirtual { return average(s.zero, text) }

// classify looks at each byte with the two before it.
func (s narrowScan) classify(text Mem, slots func(Op) VecVirtual) classified {
	here := load(text)
	slot, slotBefore := slots(here), slots(text.Offset(-1))
	isKnown := equal(shuffle(s.letters, slot), here)
	inOrder := and(isKnown, and(shuffle(s.follows, slot), shuffle(s.precedes, slotBefore)))
	return classified{here, inOrder, and(inOrder, shuffle(s.first, text.Offset(-2)))}
}

// writeMoves packs the moves together, eight slots at a time. It uses up b.present.
func (s narrowScan) writeMoves(b block) {
	halves := [2]Op{b.moves.AsX(), XMM()}
	VEXTRACTI128(Imm(1), b.moves, halves[1])
	for quarter := range 4 {
		slots, packed := GP64(), XMM()
		MOVBLZX(b.present.As8(), slots.As32())
		if quarter < 3 {
			SHRL(Imm(8), b.present.As32())
		}
		VPSHUFB(Mem{Base: s.packings, Index: slots, Scale: 8, Disp: quarter % 2 * 256 * 8}, halves[quarter/2], packed)
		VMOVQ(packed, Mem{Base: s.moves, Index: s.written, Scale: 1})
		POPCNTL(slots.As32(), slots.As32())
		ADDQ(slots, s.written)
	}
}

// packingTable returns, for each byte, the shuffle that brings the slots of its
// set bits to the front: first for slots 0 to 7, then for 8 to 15.
func packingTable() Mem {
	data := make([]byte, 2*256*8+8) // a shuffle reads the next entry too, to no effect
	for entry := range 2 * 256 {
		for i, set := 0, uint8(entry); set != 0; i, set = i+1, set&(set-1) {
			data[8*entry+i] = byte(bits.TrailingZeros8(set) + 8*(entry/256))
		}
	}
	return constant("packings", data)
}

func joinBits(halves [2]VecVirtual) GPVirtual {
	joined, upper := signBits(halves[0]), signBits(halves[1])
	SHLQ(Imm(32), upper)
	ORQ(upper, joined)
	return joined
}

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
