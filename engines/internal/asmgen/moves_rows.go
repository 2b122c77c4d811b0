package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/boardbench/boardbench/engines/internal/lanes"
	"github.com/boardbench/boardbench/engines/stack"
)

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
