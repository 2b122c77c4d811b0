package main

import (
	"encoding/binary"
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/boardbench/boardbench/engines/internal/lanes"
)

// These helpers let a kernel read as arithmetic. Each returns a new register, and
// takes a register first and a register or memory second.

func binaryOp(instruction func(...Op)) func(a, b Op) VecVirtual {
	return func(a, b Op) VecVirtual {
		result := YMM()
		instruction(b, a, result)
		return result
	}
}

func fixed(instruction func(b, a, result Op)) func(...Op) {
	return func(ops ...Op) { instruction(ops[0], ops[1], ops[2]) }
}

var (
	add      = binaryOp(VPADDB)
	subtract = binaryOp(VPSUBB)
	average  = binaryOp(VPAVGB)
	greatest = binaryOp(VPMAXUB)
	least    = binaryOp(VPMINUB)
	equal    = binaryOp(VPCMPEQB)
	greater  = binaryOp(VPCMPGTB)
	shuffle  = binaryOp(VPSHUFB)
	and      = binaryOp(fixed(VPAND))
	notAnd   = binaryOp(fixed(VPANDN)) // not a, and b
	or       = binaryOp(fixed(VPOR))
	xor      = binaryOp(fixed(VPXOR))
	withSign = binaryOp(fixed(VPSIGNB)) // a times the sign of b
)

func load(from Mem) VecVirtual {
	result := YMM()
	VMOVDQU(from, result)
	return result
}

func store(to Mem, value Op) { VMOVDQU(value, to) }

func zero() VecVirtual {
	result := YMM()
	VPXOR(result, result, result)
	return result
}

// narrowArithmetic is for vectors of lanes.Group.
var narrowArithmetic = arithmetic{
	load: load, store: store, and: and, or: or, xor: xor, add: add, subtract: subtract,
	least: least, greatest: greatest, excess: binaryOp(VPSUBUSB), choose: choose, bits: signBits,
	nonZero: func(a VecVirtual) VecVirtual { return equal(equal(a, all(0)), all(0)) },
	column:  func(cell VecVirtual) VecVirtual { return and(cell, all(lanes.Pitch-1)) },
}

// choose takes yes where the mask's byte is negative. Only yes may be in memory.
func choose(mask, yes, no Op) VecVirtual {
	result := YMM()
	VPBLENDVB(mask, yes, no, result)
	return result
}

// fold combines an accumulator, which is nil at first, with a value.
func fold(combine func(a, b Op) VecVirtual, accumulator, value VecVirtual) VecVirtual {
	if accumulator == nil {
		return value
	}
	return combine(accumulator, value)
}

// signBits returns a bit for each byte of a mask.
func signBits(mask Op) GPVirtual {
	bits := GP64()
	VPMOVMSKB(mask, bits.As32())
	return bits
}

func jumpIfNone(mask Op, label string) {
	bits := signBits(mask)
	TESTL(bits.As32(), bits.As32())
	JZ(LabelRef(label))
}

// loopLabel starts a loop on a boundary of 32 bytes. With 64, the linker could no longer
// shift the function by 32, which is how measuring balances code layouts.
func loopLabel(name string) {
	Instruction(&ir.Instruction{Opcode: "PCALIGN", Operands: []Op{I8(32)}})
	Label(name)
}

var constants = map[string]Mem{}

// constant returns read-only data, written once for each name.
func constant(name string, data []byte) Mem {
	if constants[name].Base == nil {
		constants[name] = GLOBL(name, RODATA|NOPTR)
		for at := 0; at < len(data); at += 8 {
			DATA(at, U64(binary.LittleEndian.Uint64(data[at:])))
		}
	}
	return constants[name]
}

// table returns a vector for shuffle to look bytes up in.
func table(name string, entry func(index int) byte) Mem {
	data := make([]byte, lanes.Width)
	for i := range data {
		data[i] = entry(i % 16)
	}
	return constant(name, data)
}

// all returns a vector with the value in every byte.
func all(value byte) Mem {
	return table(fmt.Sprintf("all%02x", value), func(int) byte { return value })
}

// row returns the nth vector from an address.
func row(first Mem, n int) Mem { return first.Offset(n * lanes.Width) }

func parameter(name string) Register { return Load(Param(name), GP64()) }
