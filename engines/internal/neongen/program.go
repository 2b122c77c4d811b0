package main

import (
	"encoding/binary"
	"fmt"
	"log"
	"slices"
)

// width is the number of games in a register.
const width = 16

// A vector is a value that gets a register when the program is printed. It holds
// that from the first line that names it to the last, so one that is carried
// round a loop must be named after the loop too.
type vector = *register

type register struct {
	number   int
	assigned bool
	lastLine int
}

// Format prints the register's number, or with %v its name as 16 bytes.
func (r *register) Format(f fmt.State, verb rune) {
	_, _ = fmt.Fprintf(f, map[rune]string{'d': "%d", 'v': "V%d.B16"}[verb], r.number) // f keeps any error
}

type line struct {
	format   string
	operands []any
}

var program []line

// emit adds an instruction.
func emit(format string, operands ...any) {
	for _, r := range vectorsIn(operands) {
		r.lastLine = len(program)
	}
	program = append(program, line{"\t" + format, operands})
}

func comment(text string) { program = append(program, line{"\n\t// %s", []any{text}}) }
func label(name string)   { program = append(program, line{"\n%s:", []any{name}}) }

func function(name string, frameSize, argumentsSize int) {
	program = append(program, line{"\nTEXT ·%s(SB), $%d-%d", []any{name, frameSize, argumentsSize}})
	emit("MOVD $constants<>(SB), %s", constantsBase)
}

// keep holds the vectors' registers up to here, the end of a loop.
func keep(vectors ...vector) {
	for _, r := range vectors {
		r.lastLine = len(program)
	}
}

func vectorsIn(operands []any) (vectors []vector) {
	for _, operand := range operands {
		r, ok := operand.(vector)
		if ok {
			vectors = append(vectors, r)
		}
	}
	return vectors
}

// printProgram gives each vector the first register that is free.
func printProgram() {
	var holders [32]vector
	for i, l := range program {
		for _, r := range vectorsIn(l.operands) {
			if r.assigned {
				continue
			}
			r.number = slices.IndexFunc(holders[:], func(h vector) bool { return h == nil || h.lastLine < i })
			if r.number < 0 {
				log.Fatalf("no register is free for %q, line %d", l.format, i)
			}
			r.assigned, holders[r.number] = true, r
		}
		fmt.Printf(l.format+"\n", l.operands...)
	}
}

// An address is a general register and an offset.
type address struct {
	base   string
	offset int
}

func (a address) String() string         { return fmt.Sprintf("%d(%s)", a.offset, a.base) }
func (a address) plus(bytes int) address { return address{a.base, a.offset + bytes} }

const constantsBase = "R26"

var constants [][width]byte

// table loads a vector of read-only data, which is written once.
func table(entry func(index int) byte) vector {
	var data [width]byte
	for i := range data {
		data[i] = entry(i)
	}
	if !slices.Contains(constants, data) {
		constants = append(constants, data)
	}
	return load(address{constantsBase, width * slices.Index(constants, data)})
}

func printConstants() {
	fmt.Println()
	for i, data := range constants {
		for at := 0; at < width; at += 8 {
			fmt.Printf("DATA constants<>+%d(SB)/8, $%#016x\n", width*i+at, binary.LittleEndian.Uint64(data[at:]))
		}
	}
	fmt.Printf("GLOBL constants<>(SB), RODATA|NOPTR, $%d\n", width*len(constants))
}
