package main

import (
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/internal/simd/lanes"
)

const textBlock = 2 * lanes.Width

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

// moveTables are the vectors that scanKernel keeps in registers.
type moveTables struct {
	shifts, letters, follows, precedes, first, moveOfCode, zero VecVirtual
}

// Two neighbours are in order if precedes of the first and follows of the second
// share a bit. Where a move ends, those bits are its last letter's code, and
// masked by the byte before that they tell all eight moves apart.
func loadMoveTables() moveTables {
	const (
		endsMove                                    = 0x0f
		afterBreak, afterSideways, afterBlank, inCR = 0x10, 0x20, 0x40, 0x80
	)
	precedes := map[byte]byte{
		'R': 0b0001 | afterSideways, 'L': 0b0010 | afterSideways, 'T': 0b1101, 'B': 0b1110,
		'\n': afterBreak, ' ': afterBlank, '\t': afterBlank, '\r': inCR,
	}
	follows := map[byte]byte{
		'R': afterBreak, 'L': afterBreak, 'T': afterBreak | afterSideways, 'B': afterBreak | afterSideways,
		' ': endsMove | afterBlank, '\t': endsMove | afterBlank, '\r': endsMove | afterBlank,
		'\n': endsMove | afterBlank | inCR,
	}
	first := map[byte]byte{'\n': 0b1111, 'R': 0b1011, 'L': 0b0111}
	letters := map[byte]byte{}
	for letter := range precedes {
		letters[letter] = letter
	}
	var moveOfCode [16]byte
	for move := range king.LB + 1 {
		name := "\n" + move.String()
		moveOfCode[first[name[len(name)-2]]&precedes[name[len(name)-1]]] = byte(move)
	}
	return moveTables{
		shifts:     byLowBits("tabShift", map[byte]byte{'\t': tabShift}),
		letters:    byLetter("letters", letters),
		follows:    byLetter("follows", follows),
		precedes:   byLetter("precedes", precedes),
		first:      byLowBits("firstLetter", first),
		moveOfCode: load(table("moveOfCode", func(i int) byte { return moveOfCode[i] })),
		zero:       zero(),
	}
}

// A scan is the state of scanKernel.
type scan struct {
	moveTables
	text, packings, moves Register
	at, written           GPVirtual
	nextStop, faultCarry  GPVirtual // the carry is all ones while the current line has had a fault
	enough, lastBlock     Mem       // where nextStop and at may go
}

// A block is the moves that 64 bytes of text hold.
type block struct {
	moves   VecVirtual // a slot for every two bytes
	present GPVirtual  // a bit for each slot that has a move
}

// movesKernel writes the kernels of package casefile.
func movesKernel() {
	scanKernel()
	rowsKernel()
}

// scanKernel is casefile.scanMoves, 64 bytes at a time. It reads a block before it
// writes the one before, since on some machines a load waits until the address of
// every earlier store is known.
func scanKernel() {
	TEXT("scanVectors", NOSPLIT, "func(text *byte, at, length int, moves *byte, stops *uint64, wanted int) (found int)")
	s := scan{
		moveTables: loadMoveTables(),
		text:       parameter("text"), at: GP64(), packings: GP64(),
		moves: parameter("moves"), written: GP64(), nextStop: GP64(), faultCarry: GP64(),
		enough: AllocLocal(8), lastBlock: AllocLocal(8),
	}
	LEAQ(packingTable(), s.packings)
	XORQ(s.written, s.written)
	XORQ(s.faultCarry, s.faultCarry)
	Load(Param("at"), s.at)
	Load(Param("stops"), s.nextStop)
	wanted, length := parameter("wanted"), parameter("length")
	LEAQ(Mem{Base: s.nextStop, Index: wanted, Scale: 8}, wanted)
	MOVQ(wanted, s.enough)
	SUBQ(Imm(textBlock), length)
	MOVQ(length, s.lastBlock)

	s.movesOnly()
	CMPQ(s.at, s.lastBlock)
	JG(LabelRef("done"))
	s.movesAndStops()

	Label("done")
	MOVL(s.at.As32(), Mem{Base: s.nextStop})
	MOVL(s.written.As32(), Mem{Base: s.nextStop, Disp: 4})
	SUBQ(parameter("stops"), s.nextStop)
	SHRQ(Imm(3), s.nextStop)
	INCQ(s.nextStop)
	Store(s.nextStop, Return("found"))
	VZEROUPPER()
	RET()
}

// movesOnly goes as far as the first block with a fault or a tab, which in a long case is far.
func (s scan) movesOnly() {
	pending := block{moves: zero(), present: GP64()}
	XORQ(pending.present, pending.present)
	loopLabel("clean")
	low, high := s.classify(s.here(), s.slotsButTab), s.classify(s.here().Offset(lanes.Width), s.slotsButTab)
	faults := signBits(equal(binaryOp(VPMINUB)(low.inOrder, high.inOrder), s.zero))
	TESTL(faults.As32(), faults.As32())
	JNZ(LabelRef("cleanEnd"))
	next := s.blockOf(low.codes, high.codes)
	s.writeMoves(pending)
	pending.set(next)
	ADDQ(Imm(textBlock), s.at)
	CMPQ(s.at, s.lastBlock)
	JLE(LabelRef("clean"))
	Label("cleanEnd")
	s.writeMoves(pending)
}

func (s scan) movesAndStops() {
	pending, pendingStops := s.read(s.here())
	SUBQ(Imm(textBlock), s.lastBlock) // the loop reads a block ahead
	CMPQ(s.at, s.lastBlock)
	JG(LabelRef("last"))
	loopLabel("block")
	next, nextStops := s.read(s.here().Offset(textBlock))
	s.writeStops(pending, pendingStops, "stop")
	s.writeMoves(pending)
	pending.set(next)
	MOVQ(nextStops, pendingStops)
	ADDQ(Imm(textBlock), s.at)
	CMPQ(s.nextStop, s.enough)
	JAE(LabelRef("done"))
	CMPQ(s.at, s.lastBlock)
	JLE(LabelRef("block"))
	Label("last")
	s.writeStops(pending, pendingStops, "lastStop")
	s.writeMoves(pending)
	ADDQ(Imm(textBlock), s.at)
}

func (s scan) here() Mem { return Mem{Base: s.text, Index: s.at, Scale: 1} }

func (b block) set(to block) {
	VMOVDQA(to.moves, b.moves)
	MOVQ(to.present, b.present)
}

// blockOf gives the codes of each two bytes one slot: two moves never end side by side.
func (t moveTables) blockOf(low, high VecVirtual) block {
	addPairs := binaryOp(VPMADDUBSW)
	codes := binaryOp(VPACKUSWB)(addPairs(low, all(1)), addPairs(high, all(1)))
	VPERMQ(Imm(0b11_01_10_00), codes, codes) // packing put the quarters in the order 0, 2, 1, 3
	return block{moves: shuffle(t.moveOfCode, codes), present: signBits(greater(codes, t.zero))}
}

// read returns a block, and a bit for each byte of it that is the first fault of its line.
func (s scan) read(text Mem) (_ block, stops GPVirtual) {
	var codes, breaks, faulty [2]VecVirtual
	for half := range 2 {
		at := text.Offset(half * lanes.Width)
		c := s.classify(at, s.slots)
		// A header's digits share slots with letters, and must not end a move.
		codes[half] = and(c.codes, greater(load(at.Offset(-1)), all('A')))
		breaks[half], faulty[half] = equal(c.here, all('\n')), equal(c.inOrder, s.zero)
	}

	Comment("Adding the faults to the bytes within lines carries from a line's first fault to its end.")
	inLine, faults := joinBits(breaks), joinBits(faulty)
	NOTQ(inLine)
	within, carries := GP64(), GP64()
	MOVQ(faults, within)
	ANDQ(inLine, within)
	MOVQ(within, carries)
	NEGQ(s.faultCarry)
	ADCQ(inLine, carries)
	SBBQ(s.faultCarry, s.faultCarry)
	XORQ(within, inLine)
	XORQ(inLine, carries)
	ANDNQ(faults, carries, faults)
	return s.blockOf(codes[0], codes[1]), faults
}

type classified struct {
	here    VecVirtual
	inOrder VecVirtual // 0 at a fault
	codes   VecVirtual // of the move that ends at each byte, or 0
}

// slots returns the places of bytes in the tables of byLetter.
func (t moveTables) slots(text Op) VecVirtual { return average(shuffle(t.shifts, text), text) }

// slotsButTab is quicker, and makes a tab a fault.
func (t moveTables) slotsButTab(text Op) VecVirtual { return average(t.zero, text) }

// classify looks at each byte with the two before it.
func (t moveTables) classify(text Mem, slots func(Op) VecVirtual) classified {
	here := load(text)
	slot, slotBefore := slots(here), slots(text.Offset(-1))
	isKnown := equal(shuffle(t.letters, slot), here)
	inOrder := and(isKnown, and(shuffle(t.follows, slot), shuffle(t.precedes, slotBefore)))
	return classified{here, inOrder, and(inOrder, shuffle(t.first, text.Offset(-2)))}
}

// writeStops writes a first stop unasked, and keeps it if it is real: a block
// has none or one, at random, and seldom more.
func (s scan) writeStops(b block, stops GPVirtual, label string) {
	Label(label)
	offset, before := GP64(), GP64()
	TZCNTQ(stops, offset)
	LEAL(Mem{Base: offset, Disp: 1}, before.As32())
	ADDQ(s.at, offset)
	MOVL(offset.As32(), Mem{Base: s.nextStop})
	SHRL(Imm(1), before.As32())
	BZHIQ(before, b.present, before)
	POPCNTQ(before, before)
	ADDQ(s.written, before)
	MOVL(before.As32(), Mem{Base: s.nextStop, Disp: 4})
	LEAQ(Mem{Base: s.nextStop, Disp: 8}, offset)
	BLSRQ(stops, stops)
	CMOVQCC(offset, s.nextStop)
	JNZ(LabelRef(label))
}

// writeMoves packs the moves together, eight slots at a time. It uses up b.present.
func (s scan) writeMoves(b block) {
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
