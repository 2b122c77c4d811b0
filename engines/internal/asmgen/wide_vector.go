package main

import (
	"slices"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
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
