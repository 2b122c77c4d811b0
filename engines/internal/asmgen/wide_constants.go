package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/boardbench/boardbench/engines/internal/lanes"
)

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
