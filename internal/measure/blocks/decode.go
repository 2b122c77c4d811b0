package blocks

import (
	"encoding/binary"
	"fmt"
	"path"
	"runtime"
)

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
		r.decodePackage(data[uint32At(data, packageOffsetsAt+8*i):])
	}
	return nil
}

func (r *Reader) decodePackage(data []byte) {
	first := make([]int, uint32At(data, functionCountAt))
	table := varints(data[functionsAt+4*len(first):])
	names := table.strings()
	importPath := names[uint32At(data, packagePathAt)]
	for i := range first {
		first[i] = len(r.Blocks)
		v := varints(data[uint32At(data, functionsAt+4*i):])
		blocks, function, file := v.next(), v.next(), v.next()
		b := Block{Package: importPath, File: path.Base(names[file]), Function: names[function]}
		for range blocks {
			b.Line, b.Column, _, _, b.Statements = v.next(), v.next(), v.next(), v.next(), v.next()
			r.Blocks = append(r.Blocks, b)
		}
	}
	r.first = append(r.first, first)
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
			counts[r.first[pkg][function]+i] = uint32(v.next())
		}
	}
	return counts, nil
}
