package why

import (
	"bytes"
	"debug/elf"
	"debug/gosym"
	"debug/macho"
	"debug/pe"
	"errors"
	"fmt"
	"os"
)

// An executable is the machine code of a Go program, and the line table that the
// runtime itself uses. It needs no DWARF.
type executable struct {
	*gosym.Table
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
