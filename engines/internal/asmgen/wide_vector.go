package main

import (
	"fmt"
	"slices"
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/boardbench/boardbench/engines/internal/lanes"
	"github.com/boardbench/boardbench/engines/stack"
)

// These are vector.go's helpers for AVX-512, where a comparison gives a mask register.

// A comparison takes a register first and a register or memory second. Given a mask, it is false outside that.
type comparison func(a, b Op, within ...Op) OpmaskVirtual

func comparing(instruction func(...Op)) comparison {
	return func(a, b Op, within ...Op) OpmaskVirtual {
		result := K()
		instruction(slices.Concat([]Op{b, a}, within, []Op{result})...)
		return result
	}
}

var (
	whereEqual    = comparing(VPCMPEQB)
	whereOverlap  = comparing(VPTESTMB) // they share a bit
	whereDisjoint = comparing(VPTESTNMB)
)

// keepBelow clears the lanes of a mask in which a is not below b, unsigned.
func keepBelow(mask, a, b Op) { VPCMPUB(Imm(1), b, a, mask, mask) }

// wide applies an instruction to a register and a register or memory, and returns a new register.
func wide(instruction func(...Op), a, b Op) VecVirtual {
	result := ZMM()
	instruction(b, a, result)
	return result
}

func greatestWide(a, b Op) VecVirtual { return wide(VPMAXUB, a, b) }

func loadWide(from Mem) VecVirtual {
	result := ZMM()
	VMOVDQU64(from, result)
	return result
}

func storeWide(to Mem, value Op) { VMOVDQU64(value, to) }

// overwrite writes an instruction that avo would wrongly take to read its result, and so keep a register for.
func overwrite(opcode string, result VecVirtual, inputs []Op, operands ...Op) VecVirtual {
	Instruction(&ir.Instruction{Opcode: opcode, Operands: operands, Inputs: inputs, Outputs: []Op{result}})
	return result
}

func zeroWide() VecVirtual {
	result := ZMM()
	return overwrite("VPXORD", result, nil, result, result, result)
}

// blend takes yes where the mask is set. Only yes may be in memory.
func blend(mask, yes, no Op) VecVirtual {
	result := ZMM()
	return overwrite("VPBLENDMB", result, []Op{yes, no, mask}, yes, no, mask, result)
}

func bitsOf(mask Op) GPVirtual {
	bits := GP64()
	KMOVQ(mask, bits)
	return bits
}

// bytesOf turns a mask into lanes.Yes and 0.
func bytesOf(mask Op) VecVirtual {
	result := ZMM()
	VPMOVM2B(mask, result)
	return result
}

func copyWide(value VecVirtual) VecVirtual {
	result := ZMM()
	VMOVDQA64(value, result)
	return result
}

// logic replaces a with a function of each bit of a, b and c. Only c may be in memory.
func logic(a, b, c Op, function func(a, b, c byte) byte) {
	VPTERNLOGD(U8(function(0b11110000, 0b11001100, 0b10101010)), c, b, a)
}

// setWhere changes the bytes of target in which the vector mask is lanes.Yes.
func setWhere(mask, target, value Op) {
	logic(target, mask, value, func(target, mask, value byte) byte { return mask&value | target&^mask })
}

// spread gives lanes.Yes where a byte has an odd number of the given bits. Given a mask, it gives 0 outside that.
func spread(a, bits Op, within ...Op) VecVirtual {
	result := ZMM()
	spreadInto(result, a, bits, within...)
	return result
}

func spreadInto(result, a, bits Op, within ...Op) {
	if len(within) == 0 {
		VGF2P8AFFINEQB(U8(0), bits, a, result)
	} else {
		VGF2P8AFFINEQB_Z(U8(0), bits, a, within[0], result)
	}
}

// wideArithmetic is for vectors of lanes.WideGroup.
func wideArithmetic(column func(cell VecVirtual) VecVirtual) arithmetic {
	binary := func(instruction func(...Op)) func(a, b Op) VecVirtual {
		return func(a, b Op) VecVirtual { return wide(instruction, a, b) }
	}
	return arithmetic{
		load: loadWide, store: storeWide, and: binary(VPANDD), or: binary(VPORD), xor: binary(VPXORD),
		add: binary(VPADDB), subtract: binary(VPSUBB), least: binary(VPMINUB), greatest: greatestWide,
		excess: binary(VPSUBUSB), column: column,
		choose:  func(mask, yes, no Op) VecVirtual { return blend(whereOverlap(mask, mask), yes, no) },
		nonZero: func(a VecVirtual) VecVirtual { return bytesOf(whereOverlap(a, a)) },
		bits:    func(mask Op) GPVirtual { return bitsOf(whereOverlap(mask, mask)) },
	}
}

// wideConstants are the addresses of those that the AVX-512 kernels read.
type wideConstants struct {
	bit               [8]Mem
	pairs             Mem // for each cell, the bits of its packed byte that are its own
	openBits, redBits Mem // of all four pairs
	halfAndBack       Mem // the bit that names a cell's half, and that of Position.Back
	lastCell          Mem
	eightRows         Mem
	columns           [2]Mem // of each cell below 128
}

func newWideConstants() *wideConstants {
	const eachPair = 0b01010101
	c := &wideConstants{
		openBits: allWide(lanes.PackedOpen * eachPair), redBits: allWide(lanes.PackedRed * eachPair),
		halfAndBack: allWide(1<<halfBit | 1),
		lastCell:    allWide(lanes.PackedCells - 1), eightRows: allWide(8 * lanes.PackedPitch),
	}
	c.pairs = wideTable("pairs", func(cell int) byte {
		_, _, pair := lanes.PackedPlace(cell)
		return 0b11 << (2 * pair)
	})
	for i := range c.columns {
		c.columns[i] = wideTable(fmt.Sprint("columns", i), func(cell int) byte {
			return byte((i*lanes.WideWidth + cell + lanes.PackedPitch - lanes.FirstCell) % lanes.PackedPitch)
		})
	}
	for i := range c.bit {
		c.bit[i] = allWide(1 << i)
	}
	return c
}

// align copies the constants to the stack, each to a cache line: the linker aligns data to only half of one.
func (c *wideConstants) align() {
	all := []*Mem{&c.pairs, &c.openBits, &c.redBits, &c.halfAndBack, &c.lastCell, &c.eightRows}
	all = append(all, &c.columns[0], &c.columns[1])
	for i := range c.bit {
		all = append(all, &c.bit[i])
	}
	base := GP64()
	LEAQ(AllocLocal((len(all)+1)*lanes.WideWidth).Offset(lanes.WideWidth-1), base)
	ANDQ(I8(-lanes.WideWidth), base)
	for i, address := range all {
		copied := Mem{Base: base, Disp: i * lanes.WideWidth}
		storeWide(copied, loadWide(*address))
		*address = copied
	}
}

// column looks up that of a cell, or of the one eight rows above it, which the table has room for.
func (c *wideConstants) column(cell VecVirtual) VecVirtual {
	column := wide(VPMINUB, cell, wide(VPSUBB, cell, c.eightRows))
	VPERMI2B(c.columns[1], loadWide(c.columns[0]), column)
	return column
}

// wideTable returns a vector for VPERMB to look bytes up in.
func wideTable(name string, entry func(index int) byte) Mem {
	data := make([]byte, lanes.WideWidth)
	for i := range data {
		data[i] = entry(i)
	}
	return constant(name, data)
}

func allWide(value byte) Mem {
	return wideTable(fmt.Sprintf("all%02x", value), func(int) byte { return value })
}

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
