package main

import "fmt"

// These helpers let a kernel read as arithmetic. Most return a new vector.

// An instruction writes its result to the given vector.
type instruction func(a, b, result vector)

// arranged is an instruction on elements of the given arrangement, such as B16.
func arranged(name, elements string) instruction {
	format := fmt.Sprintf("%s V%%d.%s, V%%d.%[2]s, V%%d.%[2]s", name, elements)
	return func(a, b, result vector) { emit(format, b, a, result) }
}

func onBytes(name string) instruction { return arranged(name, "B16") }

// encoded is an instruction on bytes that Go's assembler lacks.
func encoded(name string, opcode uint32) instruction {
	return func(a, b, result vector) {
		emit("WORD $(%#x | (%d<<16) | (%d<<5) | %d) // %s %v, %v, %v", opcode, b, a, result, name, b, a, result)
	}
}

func (i instruction) fresh(a, b vector) vector {
	result := new(register)
	i(a, b, result)
	return result
}

var (
	addInto    = onBytes("VADD")
	orInto     = onBytes("VORR")
	addProduct = encoded("VMLA", 0x4e209400) // adds a times b to the result

	add      = addInto.fresh
	or       = orInto.fresh
	subtract = onBytes("VSUB").fresh
	addPairs = onBytes("VADDP").fresh
	greatest = onBytes("VUMAX").fresh
	and      = onBytes("VAND").fresh
	xor      = onBytes("VEOR").fresh
	equal    = onBytes("VCMEQ").fresh
	overlap  = onBytes("VCMTST").fresh // a mask of where a and b share a bit
	andNot   = encoded("VBIC", 0x4e601c00).fresh
	atLeast  = encoded("VCMHS", 0x6e203c00).fresh // unsigned
)

// setWhere and setUnless change the bytes of target that a mask selects, or the others.
func setWhere(mask, target, value vector)  { onBytes("VBIT")(value, mask, target) }
func setUnless(mask, target, value vector) { onBytes("VBIF")(value, mask, target) }

// shuffle looks each index up in a table. One from 16 on gives zero.
func shuffle(table, indexes vector) vector {
	result := new(register)
	emit("VTBL %v, [%v], %v", indexes, table, result)
	return result
}

func shiftLeft(a vector, bits int) vector  { return shift("VSHL", a, bits) }
func shiftRight(a vector, bits int) vector { return shift("VUSHR", a, bits) }

func shift(name string, a vector, bits int) vector {
	result := new(register)
	emit("%s $%d, %v, %v", name, bits, a, result)
	return result
}

func load(from address) vector {
	result := new(register)
	emit("FMOVQ %s, F%d", from, result)
	return result
}

func store(to address, value vector) { emit("FMOVQ F%d, %s", value, to) }

// all returns a vector with the value in every byte. A load leaves the vector units free.
func all(value byte) vector { return table(func(int) byte { return value }) }

// fold combines an accumulator, which is nil at first, with a value.
func fold(combine func(a, b vector) vector, accumulator, value vector) vector {
	if accumulator == nil {
		return value
	}
	return combine(accumulator, value)
}
