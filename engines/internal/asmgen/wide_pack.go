package main

import (
	"fmt"
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/boardbench/boardbench/engines/internal/lanes"
	"github.com/boardbench/boardbench/engines/stack"
)

var packedColours = [lanes.WideWidth]byte{stack.White: lanes.PackedOpen, stack.Red: lanes.PackedOpen | lanes.PackedRed}

// packKernel turns the colours of a board into one lane of lanes.PackedBoards.
func packKernel() {
	TEXT("pack", NOSPLIT, "func(lane, cells, packing *byte)")
	lane, cells, packing := parameter("lane"), parameter("cells"), parameter("packing")
	var p lanes.Packing

	Comment("A masked load touches no memory beyond the cells, and leaves blue there.")
	var colours [len(p.Present)]VecVirtual
	for i := range colours {
		present := K()
		KMOVQ(Mem{Base: packing, Disp: int(unsafe.Offsetof(p.Present)) + 8*i}, present)
		colours[i] = loadWide(allWide(byte(stack.Blue)))
		VMOVDQU8(Mem{Base: cells, Disp: i * lanes.WideWidth}, present, colours[i])
	}

	var packed VecVirtual
	for pair := range p.Sources {
		sources := loadWide(Mem{Base: packing, Disp: int(unsafe.Offsetof(p.Sources)) + pair*lanes.WideWidth})
		inThird := K()
		VPMOVB2M(sources, inThird)
		third := wide(VPERMB, sources, colours[2])
		VPERMI2B(colours[1], colours[0], sources)
		codes := wideTable(fmt.Sprint("codes", pair), func(colour int) byte {
			return packedColours[colour] << (2 * pair)
		})
		bits := wide(VPERMB, blend(inThird, third, sources), codes)
		packed = fold(func(a, b Op) VecVirtual { return wide(VPORD, a, b) }, packed, bits)
	}

	Comment("Give each vector its byte.")
	spilled := AllocLocal(lanes.WideWidth)
	storeWide(spilled, packed)
	var words [unsafe.Sizeof(lanes.PackedBoards{}) / lanes.WideWidth / 8]GPVirtual
	for i := range words {
		words[i] = GP64()
		MOVQ(spilled.Offset(8*i), words[i])
	}
	for i := range 8 * len(words) {
		MOVB(words[i/8].As8(), Mem{Base: lane, Disp: i * lanes.WideWidth})
		SHRQ(Imm(8), words[i/8])
	}
	VZEROUPPER()
	RET()
}
