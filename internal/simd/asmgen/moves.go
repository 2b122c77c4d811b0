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

// byLetter returns a table with an entry for each byte of a clean list of moves.
// Halving a byte, which is one instruction, gives each of them a slot of its own.
func byLetter(name string, entries map[byte]byte) VecVirtual {
	return load(table(name, func(slot int) byte {
		for letter, entry := range entries {
			if int((letter+1)/2)%16 == slot {
				return entry
			}
		}
		return 0
	}))
}

// moveTables are the vectors that movesKernel keeps in registers.
type moveTables struct {
	letters, follows, precedes, last, first, moves, zero VecVirtual
}

func loadMoveTables() moveTables {
	const lineBreak, sideways, upright = 1, 2, 4
	last := map[byte]byte{'R': 1, 'L': 2, 'B': 3, 'T': 4}
	first := map[byte]byte{'R': 4, 'L': 8}
	var moveOfSum [16]byte
	for move := range king.LB + 1 {
		name := "\n" + move.String()
		moveOfSum[first[name[len(name)-2]]+last[name[len(name)-1]]] = byte(move)
	}
	return moveTables{
		letters: byLetter("letters", map[byte]byte{'\n': '\n', 'R': 'R', 'L': 'L', 'B': 'B', 'T': 'T'}),
		precedes: byLetter("kinds", map[byte]byte{
			'\n': lineBreak, 'R': sideways, 'L': sideways, 'B': upright, 'T': upright,
		}),
		follows: byLetter("mayFollow", map[byte]byte{
			'\n': sideways | upright, 'R': lineBreak, 'L': lineBreak,
			'B': lineBreak | sideways, 'T': lineBreak | sideways,
		}),
		last: byLetter("lastLetter", last), first: byLetter("firstLetter", first),
		moves: load(table("moveOfSum", func(i int) byte { return moveOfSum[i] })),
		zero:  zero(),
	}
}

// movesKernel reads clean lines of king moves, 64 bytes at a time, until it has
// as many as wanted, meets anything else, or has too little text left.
func movesKernel() {
	TEXT("scanMoves", NOSPLIT, "func(text *byte, length int, moves *byte, want int) (used, read int)")
	text, lastBlock, out, want := parameter("text"), parameter("length"), parameter("moves"), parameter("want")
	LEAQ(Mem{Base: text, Index: lastBlock, Scale: 1, Disp: -textBlock}, lastBlock)
	t := loadMoveTables()
	packings := GP64()
	LEAQ(packingTable(), packings)
	breaks, count := GP64(), GP64()

	Label("block")
	low, high := t.classify(Mem{Base: text}), t.classify(Mem{Base: text, Disp: lanes.Width})
	t.writeMoves(low.sums, high.sums, packings, out)
	joinBits(low.breaks, high.breaks, breaks)
	Comment("Drop the line breaks from the first fault on.")
	faults, sound := GP64(), GP64()
	joinBits(low.faults, high.faults, faults)
	TZCNTQ(faults, sound)
	BZHIQ(sound, breaks, breaks)
	POPCNTQ(breaks, count)
	CMPQ(count, want)
	JAE(LabelRef("enough"))
	SUBQ(count, want)
	ADDQ(count, out)
	TESTQ(faults, faults)
	JNZ(LabelRef("fault"))
	ADDQ(Imm(textBlock), text)
	CMPQ(text, lastBlock)
	JBE(LabelRef("block"))
	JMP(LabelRef("backUp"))
	Label("fault")
	ADDQ(sound, text)

	Comment("Go back to the start of the line, which is at most two bytes.")
	Label("backUp")
	CMPB(Mem{Base: text, Disp: -1}, Imm('\n'))
	JE(LabelRef("done"))
	DECQ(text)
	JMP(LabelRef("backUp"))

	Comment("Stop after the line break of the last move wanted.")
	Label("enough")
	ADDQ(want, out)
	DECQ(want)
	XORQ(count, count)
	BTSQ(want, count)
	PDEPQ(breaks, count, count)
	TZCNTQ(count, count)
	LEAQ(Mem{Base: text, Index: count, Scale: 1, Disp: 1}, text)

	Label("done")
	SUBQ(parameter("text"), text)
	SUBQ(parameter("moves"), out)
	Store(text, Return("used"))
	Store(out, Return("read"))
	VZEROUPPER()
	RET()
}

type classified struct {
	breaks, faults VecVirtual // masks
	sums           VecVirtual // a word for each two bytes: the letters of the line that ends there, or 0
}

// classify looks at each byte with the two before it.
func (t moveTables) classify(text Mem) classified {
	here := load(text)
	slot, before, twoBefore := average(t.zero, here), average(t.zero, text.Offset(-1)), average(t.zero, text.Offset(-2))
	isLetter := equal(shuffle(t.letters, slot), here)
	inOrder := and(shuffle(t.follows, slot), shuffle(t.precedes, before))
	breaks := equal(here, all('\n'))
	faults := equal(and(isLetter, inOrder), t.zero)
	sums := and(add(shuffle(t.last, before), shuffle(t.first, twoBefore)), notAnd(faults, breaks))
	// A sound line is at least two bytes, so at most one of each pair is not 0.
	return classified{breaks, faults, binaryOp(VPMADDUBSW)(sums, all(1))}
}

// writeMoves packs the moves of a block together, eight slots at a time.
func (t moveTables) writeMoves(low, high VecVirtual, packings, out Register) {
	sums := binaryOp(VPACKUSWB)(low, high) // the quarters of the block are now in the order 0, 2, 1, 3
	present := signBits(greater(sums, t.zero))
	moves := shuffle(t.moves, sums)
	halves := [2]Op{moves.AsX(), XMM()}
	VEXTRACTI128(Imm(1), moves, halves[1])
	cursor := GP64()
	MOVQ(out, cursor)
	for quarter := range 4 {
		half, upper := quarter%2, quarter/2
		slots, packed := GP64(), XMM()
		RORXL(Imm(uint64(16*half+8*upper)), present.As32(), slots.As32())
		MOVBLZX(slots.As8(), slots.As32())
		VMOVQ(Mem{Base: packings, Index: slots, Scale: 8, Disp: upper * 256 * 8}, packed)
		VPSHUFB(packed, halves[half], packed)
		VMOVQ(packed, Mem{Base: cursor})
		if quarter < 3 {
			POPCNTL(slots.As32(), slots.As32())
			ADDQ(slots, cursor)
		}
	}
}

// packingTable returns, for each byte, the shuffle that brings the slots of its
// set bits to the front: first for slots 0 to 7, then for 8 to 15.
func packingTable() Mem {
	data := make([]byte, 2*256*8)
	for entry := range 2 * 256 {
		for i, set := 0, uint8(entry); set != 0; i, set = i+1, set&(set-1) {
			data[8*entry+i] = byte(bits.TrailingZeros8(set) + 8*(entry/256))
		}
	}
	return constant("packings", data)
}

func joinBits(low, high VecVirtual, into GPVirtual) {
	upper := signBits(high)
	VPMOVMSKB(low, into.As32())
	SHLQ(Imm(32), upper)
	ORQ(upper, into)
}
