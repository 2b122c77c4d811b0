// Package blocks counts how often each block of source code runs, by reading Go's
// coverage counters from inside a program that was built with them.
//
// The counts are exact and do not depend on the machine's load. They do not see into
// assembly or into packages built without counters, and say nothing of what a
// block costs: a mispredicted branch or a cache miss counts as any other.
package blocks

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"path"
	"runtime"
	"runtime/coverage"
	"strings"
)

// BuildFlags returns the flags with which "go build" puts counters into the packages
// that the patterns match. One must match the main package, or no counter can be read;
// and no file of those packages may come from an overlay, which Go's cover tool ignores.
func BuildFlags(patterns ...string) []string {
	// Package runtime/coverage reads only atomic counters.
	return []string{"-cover", "-covermode=atomic", "-coverpkg=" + strings.Join(patterns, ",")}
}

// A Block is a run of statements with no branch.
type Block struct {
	Package      string // the import path
	File         string // without its folder
	Function     string
	Line, Column int // a block in braces starts at the opening one
	Statements   int
}

// A Table numbers the blocks of a program. The zero Table is empty.
type Table struct {
	Blocks []Block
	first  [][]int // by package and function, the index of the function's first block
}

// First returns the index in t.Blocks of a function's first block. Packages are numbered
// in the order in which they were added, and functions as their package's metadata lists them.
func (t *Table) First(pkg, function int) int { return t.first[pkg][function] }

// A Reader reads the counters of this process. They are shared by all goroutines.
type Reader struct {
	Table
	buffer bytes.Buffer
}

// NewReader returns an error if this program was not built with [BuildFlags].
func NewReader() (*Reader, error) {
	r := new(Reader)
	if err := coverage.WriteMeta(&r.buffer); err != nil {
		return nil, fmt.Errorf("cannot count blocks: %w", err)
	}
	if err := r.decodeBlocks(r.buffer.Bytes()); err != nil {
		return nil, err
	}
	return r, nil
}

// Count returns how often each of r.Blocks runs during work. A count wraps round at 2³².
func (r *Reader) Count(work func() error) ([]uint32, error) {
	if err := coverage.ClearCounters(); err != nil {
		return nil, fmt.Errorf("cannot count blocks: %w", err)
	}
	if err := work(); err != nil {
		return nil, err
	}
	r.buffer.Reset()
	if err := coverage.WriteCounters(&r.buffer); err != nil {
		return nil, fmt.Errorf("cannot count blocks: %w", err)
	}
	return r.decodeCounts(r.buffer.Bytes())
}

// Go exports no decoder for what runtime/coverage writes, and "go tool covdata" takes
// far too long for thousands of readings a second. These are the offsets in version 1
// of both formats, which internal/coverage in Go's source defines.
const (
	knownVersion = 1
	versionAt    = 4

	packageCountAt   = 16
	packageOffsetsAt = 56
	packagePathAt    = 8 // from the start of a package, as are the next two
	functionCountAt  = 40
	functionsAt      = 44

	encodingAt      = 24
	varintEncoding  = 2
	liveFunctionsAt = 32
	stringsLengthAt = 40
	argsLengthAt    = 44
	stringsAt       = 48
)

func uint32At(data []byte, at int) int { return int(binary.LittleEndian.Uint32(data[at:])) }

// varints is a list of unsigned numbers of variable length.
type varints []byte

func (v *varints) next() int {
	value, length := binary.Uvarint(*v)
	*v = (*v)[length:]
	return int(value)
}

func (v *varints) strings() []string {
	list := make([]string, v.next())
	for i := range list {
		length := v.next()
		list[i], *v = string((*v)[:length]), (*v)[length:]
	}
	return list
}

func unknownFormat() error {
	return fmt.Errorf("cannot count blocks: %s writes its coverage counters in an unknown format", runtime.Version())
}

func (r *Reader) decodeBlocks(data []byte) error {
	if uint32At(data, versionAt) != knownVersion {
		return unknownFormat()
	}
	for i := range uint32At(data, packageCountAt) {
		r.AddPackage(data[uint32At(data, packageOffsetsAt+8*i):])
	}
	return nil
}

// AddPackage adds the blocks of one package, from the metadata that the compiler has put in it.
func (t *Table) AddPackage(data []byte) {
	first := make([]int, uint32At(data, functionCountAt))
	table := varints(data[functionsAt+4*len(first):])
	names := table.strings()
	importPath := names[uint32At(data, packagePathAt)]
	for i := range first {
		first[i] = len(t.Blocks)
		v := varints(data[uint32At(data, functionsAt+4*i):])
		blocks, function, file := v.next(), v.next(), v.next()
		b := Block{Package: importPath, File: path.Base(names[file]), Function: names[function]}
		for range blocks {
			b.Line, b.Column, _, _, b.Statements = v.next(), v.next(), v.next(), v.next(), v.next()
			t.Blocks = append(t.Blocks, b)
		}
	}
	t.first = append(t.first, first)
}

func (r *Reader) decodeCounts(data []byte) ([]uint32, error) {
	if uint32At(data, versionAt) != knownVersion || data[encodingAt] != varintEncoding {
		return nil, unknownFormat()
	}
	counts := make([]uint32, len(r.Blocks))
	v := varints(data[stringsAt+uint32At(data, stringsLengthAt)+uint32At(data, argsLengthAt):])
	for range uint32At(data, liveFunctionsAt) {
		blocks, pkg, function := v.next(), v.next(), v.next()
		for i := range blocks {
			counts[r.First(pkg, function)+i] = uint32(v.next())
		}
	}
	return counts, nil
}
