package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/boardbench/boardbench/engines/internal/lanes"
)

const textBlock = 2 * lanes.Width

// A scan is the state of scanKernel.
type scan struct {
	text, moves          Register
	at, written          GPVirtual
	nextStop, faultCarry GPVirtual // the carry is all ones while the current line has had a fault
	enough, lastBlock    Mem       // where nextStop and at may go
}

// A block is the moves that 64 bytes of text hold.
type block struct {
	moves   VecVirtual // in slots
	present GPVirtual  // a bit for each slot that has a move
}

// A blockReader is the part of the scan that depends on the instruction set.
type blockReader interface {
	// read returns a block, and a bit for each byte of it that is the first fault of its line.
	read(text Mem) (_ block, stops GPVirtual)
	// readClean is quicker, and jumps away at a fault.
	readClean(text Mem, otherwise LabelRef) block
	noMoves() VecVirtual
	// slotsBefore returns how many hold the bytes before an offset in the block.
	slotsBefore(offset GPVirtual) GPVirtual
	// writeMoves may use up b.present.
	writeMoves(b block)
}

// movesKernel writes the kernels of package casefile.
func movesKernel() {
	scanKernel("scanVectors", newNarrowScan)
	rowsKernel()
}

// scanKernel is casefile.scanMoves, 64 bytes at a time. It reads a block before it
// writes the one before, since on some machines a load waits until the address of
// every earlier store is known.
func scanKernel(name string, newReader func(*scan) blockReader) {
	TEXT(name, NOSPLIT, "func(text *byte, at, length int, moves *byte, stops *uint64, wanted int) (found int)")
	s := &scan{
		text: parameter("text"), at: GP64(),
		moves: parameter("moves"), written: GP64(), nextStop: GP64(), faultCarry: GP64(),
		enough: AllocLocal(8), lastBlock: AllocLocal(8),
	}
	XORQ(s.written, s.written)
	XORQ(s.faultCarry, s.faultCarry)
	Load(Param("at"), s.at)
	Load(Param("stops"), s.nextStop)
	wanted, length := parameter("wanted"), parameter("length")
	LEAQ(Mem{Base: s.nextStop, Index: wanted, Scale: 8}, wanted)
	MOVQ(wanted, s.enough)
	SUBQ(Imm(textBlock), length)
	MOVQ(length, s.lastBlock)

	reader := newReader(s)
	s.movesOnly(reader)
	CMPQ(s.at, s.lastBlock)
	JG(LabelRef("done"))
	s.movesAndStops(reader)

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

// movesOnly goes as far as the first block with a fault, which in a long case is far.
func (s *scan) movesOnly(r blockReader) {
	pending := block{moves: r.noMoves(), present: GP64()}
	XORQ(pending.present, pending.present)
	loopLabel("clean")
	next := r.readClean(s.here(), "cleanEnd")
	r.writeMoves(pending)
	pending.set(next)
	ADDQ(Imm(textBlock), s.at)
	CMPQ(s.at, s.lastBlock)
	JLE(LabelRef("clean"))
	Label("cleanEnd")
	r.writeMoves(pending)
}

func (s *scan) movesAndStops(r blockReader) {
	pending, pendingStops := r.read(s.here())
	SUBQ(Imm(textBlock), s.lastBlock) // the loop reads a block ahead
	CMPQ(s.at, s.lastBlock)
	JG(LabelRef("last"))
	loopLabel("block")
	next, nextStops := r.read(s.here().Offset(textBlock))
	s.writeStops(r, pending, pendingStops, "stop")
	r.writeMoves(pending)
	pending.set(next)
	MOVQ(nextStops, pendingStops)
	ADDQ(Imm(textBlock), s.at)
	CMPQ(s.nextStop, s.enough)
	JAE(LabelRef("done"))
	CMPQ(s.at, s.lastBlock)
	JLE(LabelRef("block"))
	Label("last")
	s.writeStops(r, pending, pendingStops, "lastStop")
	r.writeMoves(pending)
	ADDQ(Imm(textBlock), s.at)
}

func (s *scan) here() Mem { return Mem{Base: s.text, Index: s.at, Scale: 1} }

func (b block) set(to block) {
	if b.moves.Size() == lanes.WideWidth {
		VMOVDQA64(to.moves, b.moves)
	} else {
		VMOVDQA(to.moves, b.moves)
	}
	MOVQ(to.present, b.present)
}

// firstFaults returns a bit for each byte that is the first fault of its line. It uses up both arguments.
func (s *scan) firstFaults(breaks, faults GPVirtual) GPVirtual {
	Comment("Adding the faults to the bytes within lines carries from a line's first fault to its end.")
	inLine := breaks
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
	return faults
}

// writeStops writes a first stop unasked, and keeps it if it is real: a block
// has none or one, at random, and seldom more.
func (s *scan) writeStops(r blockReader, b block, stops GPVirtual, label string) {
	Label(label)
	offset := GP64()
	TZCNTQ(stops, offset)
	before := r.slotsBefore(offset)
	ADDQ(s.at, offset)
	MOVL(offset.As32(), Mem{Base: s.nextStop})
	BZHIQ(before, b.present, before)
	POPCNTQ(before, before)
	ADDQ(s.written, before)
	MOVL(before.As32(), Mem{Base: s.nextStop, Disp: 4})
	LEAQ(Mem{Base: s.nextStop, Disp: 8}, offset)
	BLSRQ(stops, stops)
	CMOVQCC(offset, s.nextStop)
	JNZ(LabelRef(label))
}
