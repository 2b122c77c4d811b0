package why

import (
	"debug/gosym"
	"encoding/binary"
	"fmt"

	"golang.org/x/arch/arm64/arm64asm"
	"golang.org/x/arch/x86/x86asm"

	"github.com/boardbench/boardbench/internal/measure/flame"
)

// A position is a line of a file, as the line table names it.
type position struct {
	file string
	line int
}

// An instruction is a decoded machine instruction.
type instruction struct {
	Instruction
	position
	size   int
	jump   int         // the distance to where it jumps or calls, or 0
	callee *gosym.Func // if it calls a known function
}

// A decoder returns the first instruction of code, which lies offset bytes into its function.
// It fills in the text, the size and the jump.
type decoder func(code []byte, offset int) instruction

func decodeAMD64(code []byte, offset int) (in instruction) {
	decoded, err := x86asm.Decode(code, 64)
	if err != nil || decoded.Op == 0 {
		in.Text, in.size = fmt.Sprintf("BYTE $%#x", code[0]), 1
		return in
	}
	in.Text, in.size = x86asm.GoSyntax(decoded, uint64(offset), nil), decoded.Len
	distance, ok := decoded.Args[0].(x86asm.Rel)
	if ok {
		in.jump = in.size + int(distance)
	}
	return in
}

func decodeARM64(code []byte, offset int) (in instruction) {
	in.size = 4
	decoded, err := arm64asm.Decode(code)
	if err != nil {
		in.Text = fmt.Sprintf("WORD $%#x", binary.LittleEndian.Uint32(code))
		return in
	}
	in.Text = arm64asm.GoSyntax(decoded, uint64(offset), nil, nil)
	for _, argument := range decoded.Args {
		distance, ok := argument.(arm64asm.PCRel)
		if ok && decoded.Op != arm64asm.ADR && decoded.Op != arm64asm.ADRP {
			in.jump = int(distance)
		}
	}
	return in
}

// disassemble returns the instructions of f, without the padding after it.
func (e *executable) disassemble(f *gosym.Func) (instructions []instruction) {
	end := min(f.End, e.textStart+uint64(len(e.text)))
	for address := f.Entry; address < end; {
		file, line, _ := e.PCToLine(address)
		if line < 0 {
			break
		}
		offset := int(address - f.Entry)
		in := e.decode(e.text[address-e.textStart:], offset)
		in.Offset, in.position = offset, position{file, line}

		target := address + uint64(in.jump)
		callee := e.PCToFunc(target)
		if in.jump != 0 && callee != nil && callee.Entry == target {
			var operation string
			_, _ = fmt.Sscan(in.Text, &operation) // the text is never empty
			in.Text = operation + " " + flame.ShortName(callee.Name)
			if operation == "CALL" {
				in.callee = callee
			}
		}
		instructions = append(instructions, in)
		address += uint64(in.size)
	}
	return instructions
}
