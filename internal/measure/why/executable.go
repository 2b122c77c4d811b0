package why

import (
	"bytes"
	"debug/elf"
	"debug/gosym"
	"debug/macho"
	"debug/pe"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/arch/arm64/arm64asm"
	"golang.org/x/arch/x86/x86asm"

	"github.com/boardbench/boardbench/internal/measure/flame"
)

// An executable is the machine code of a Go program, and the line table that the
// runtime itself uses. It needs no DWARF.
type executable struct {
	*gosym.Table
	named     map[string][]*gosym.Func // a function in assembly shares its name with its wrapper
	text      []byte
	textStart uint64
	decode    decoder // nil on a processor for which there is none
	lineTable []byte
	goStart   uint64 // of the Go code, which a C linker puts after some of its own
}

var errNoLineTable = errors.New("it has no Go line table")

func readExecutable(path string) (*executable, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	e := new(executable)
	switch file := bytes.NewReader(data); {
	case bytes.HasPrefix(data, []byte(elf.ELFMAG)):
		err = e.readELF(file)
	case bytes.HasPrefix(data, []byte("MZ")):
		err = e.readPE(file)
	default:
		err = e.readMachO(file)
	}
	if err == nil {
		e.Table, err = gosym.NewTable(nil, gosym.NewLineTable(e.lineTable, max(e.goStart, e.textStart)))
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the program: %w", err)
	}
	if e.decode == nil {
		return nil, errors.New("only amd64 and arm64 can be disassembled")
	}
	e.named = map[string][]*gosym.Func{}
	for i, function := range e.Funcs {
		e.named[function.Name] = append(e.named[function.Name], &e.Funcs[i])
	}
	return e, nil
}

func (e *executable) readELF(data *bytes.Reader) error {
	file, err := elf.NewFile(data)
	if err != nil {
		return err
	}
	text, table := file.Section(".text"), file.Section(".gopclntab")
	if text == nil || table == nil {
		return errNoLineTable
	}
	symbols, _ := file.Symbols() // a stripped program has none
	for _, symbol := range symbols {
		if symbol.Name == "runtime.text" {
			e.goStart = symbol.Value
		}
	}
	e.textStart = text.Addr
	e.decode = map[elf.Machine]decoder{elf.EM_X86_64: decodeAMD64, elf.EM_AARCH64: decodeARM64}[file.Machine]
	e.text, err = text.Data()
	if err == nil {
		e.lineTable, err = table.Data()
	}
	return err
}

func (e *executable) readMachO(data *bytes.Reader) error {
	file, err := macho.NewFile(data)
	if err != nil {
		return err
	}
	text, table := file.Section("__text"), file.Section("__gopclntab")
	if text == nil || table == nil || file.Symtab == nil {
		return errNoLineTable
	}
	for _, symbol := range file.Symtab.Syms {
		if symbol.Name == "runtime.text" {
			e.goStart = symbol.Value
		}
	}
	e.textStart = text.Addr
	e.decode = map[macho.Cpu]decoder{macho.CpuAmd64: decodeAMD64, macho.CpuArm64: decodeARM64}[file.Cpu]
	e.text, err = text.Data()
	if err == nil {
		e.lineTable, err = table.Data()
	}
	return err
}

// readPE finds the line table by its symbol, since it has no section of its own there.
func (e *executable) readPE(data *bytes.Reader) error {
	file, err := pe.NewFile(data)
	if err != nil {
		return err
	}
	header, is64 := file.OptionalHeader.(*pe.OptionalHeader64)
	text := file.Section(".text")
	if !is64 || text == nil {
		return errNoLineTable
	}
	e.textStart = header.ImageBase + uint64(text.VirtualAddress)
	e.decode = map[uint16]decoder{
		pe.IMAGE_FILE_MACHINE_AMD64: decodeAMD64, pe.IMAGE_FILE_MACHINE_ARM64: decodeARM64,
	}[file.Machine]
	for _, symbol := range file.Symbols {
		switch symbol.Name {
		case "runtime.text":
			e.goStart = e.textStart + uint64(symbol.Value)
		case "runtime.pclntab":
			section, err := file.Sections[symbol.SectionNumber-1].Data()
			if err != nil {
				return err
			}
			e.lineTable = section[symbol.Value:]
		}
	}
	if e.lineTable == nil {
		return errNoLineTable
	}
	e.text, err = text.Data()
	return err
}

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
		staysInside := f.Entry < target && target < f.End
		if callee := e.PCToFunc(target); in.jump != 0 && !staysInside && callee != nil {
			operation, _, _ := strings.Cut(in.Text, " ")
			in.Text = operation + " " + flame.ShortName(callee.Name)
			if target != callee.Entry {
				in.Text += fmt.Sprintf("+%#x", target-callee.Entry)
			} else if operation == "CALL" {
				in.callee = callee
			}
		}
		instructions = append(instructions, in)
		address += uint64(in.size)
	}
	return instructions
}

var (
	// amd64 reaches data by its distance from the instruction.
	distanceToData = lazyPattern(`-?(0x[0-9a-f]+|\d+)\(IP\)`)
	// arm64 reaches data in two instructions: ADRP finds the page, and the next has the place in the page.
	placeInPage = lazyPattern(`\$-?\d+|-?\d*\(`)
)

// machineCode returns the instructions of every function of this name, in a form that is the same wherever the
// linker has put the functions and their data. It is "" if the program has no such function.
func (e *executable) machineCode(name string) string {
	var code strings.Builder
	for _, function := range e.named[name] {
		afterPage := false
		for _, in := range e.disassemble(function) {
			text := distanceToData().ReplaceAllString(in.Text, "(IP)")
			isPage := strings.HasPrefix(text, "ADRP ")
			if isPage || afterPage {
				text = placeInPage().ReplaceAllString(text, "")
			}
			afterPage = isPage
			code.WriteString(text + "\n")
		}
	}
	return code.String()
}
