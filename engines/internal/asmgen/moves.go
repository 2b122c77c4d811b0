package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/boardbench/boardbench/engines/internal/lanes"
	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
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

// moveLetters says what each byte of a clean list of moves is.
//
// Two neighbours are in order if precedes of the first and follows of the second
// share a bit. Where a move ends, those bits are its last letter's code, and
// masked by first of the byte before that they tell all eight moves apart.
type moveLetters struct {
	itself, precedes, follows, first map[byte]byte
	moveOfCode                       [16]byte
}

func newMoveLetters() moveLetters {
	const (
		endsMove                                    = 0x0f
		afterBreak, afterSideways, afterBlank, inCR = 0x10, 0x20, 0x40, 0x80
	)
	l := moveLetters{itself: map[byte]byte{}}
	l.precedes = map[byte]byte{
		'R': 0b0001 | afterSideways, 'L': 0b0010 | afterSideways, 'T': 0b1101, 'B': 0b1110,
		'\n': afterBreak, ' ': afterBlank, '\t': afterBlank, '\r': inCR,
	}
	l.follows = map[byte]byte{
		'R': afterBreak, 'L': afterBreak, 'T': afterBreak | afterSideways, 'B': afterBreak | afterSideways,
		' ': endsMove | afterBlank, '\t': endsMove | afterBlank, '\r': endsMove | afterBlank,
		'\n': endsMove | afterBlank | inCR,
	}
	l.first = map[byte]byte{'\n': 0b1111, 'R': 0b1011, 'L': 0b0111}
	for letter := range l.precedes {
		l.itself[letter] = letter
	}
	for move := range king.LB + 1 {
		name := "\n" + move.String()
		l.moveOfCode[l.first[name[len(name)-2]]&l.precedes[name[len(name)-1]]] = byte(move)
	}
	return l
}

// rowsKernel reads a board whose lines all end as the first does, a vector a row.
// All that a clean row has beyond a white one's is the colours.
func rowsKernel() {
	TEXT("readRowVectors", NOSPLIT, "func(text *byte, size, width int, colours *byte) (isClean bool)")
	text, size, width, colours := parameter("text"), parameter("size"), parameter("width"), parameter("colours")
	places := make([]byte, lanes.Width)
	for i := range places {
		places[i] = byte(i)
	}
	cellsEnd, rows := GP64(), GP64()
	LEAQ(Mem{Base: size, Index: size, Scale: 1, Disp: -1}, cellsEnd)
	inCells := greater(broadcastByte(cellsEnd), constant("places", places))
	inLine := greater(broadcastByte(width), constant("places", places))
	white := choose(inCells, table("whiteRow", func(i int) byte { return "0 "[i%2] }), load(Mem{Base: text}))
	mostInCells := table("mostInCells", func(i int) byte { return byte(stack.Blue) * byte(1-i%2) })
	most := or(and(inCells, mostInCells), equal(inLine, zero()))
	evens := load(table("evens", func(i int) byte { return byte(2 * i % 16) }))
	excess := zero()
	MOVQ(size, rows)

	loopLabel("row")
	differences := xor(white, Mem{Base: text})
	VPOR(binaryOp(VPSUBUSB)(differences, most), excess, excess)
	cells := shuffle(differences, evens)
	VPERMQ(Imm(0b10_00), cells, cells)
	VMOVDQU(cells.AsX(), Mem{Base: colours})
	ADDQ(width, text)
	ADDQ(size, colours)
	DECQ(rows)
	JNZ(LabelRef("row"))

	isClean := GP8()
	VPTEST(excess, excess)
	SETEQ(isClean)
	Store(isClean, Return("isClean"))
	VZEROUPPER()
	RET()
}

func broadcastByte(value Register) VecVirtual {
	result := YMM()
	VMOVQ(value, result.AsX())
	VPBROADCASTB(result.AsX(), result)
	return result
}
