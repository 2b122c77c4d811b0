package packed

import (
	"encoding/binary"
	"math/bits"

	"github.com/boardbench/boardbench/engines/stack"
)

const (
	// maxSize is the largest board that, with a blue border, has a byte for each cell's number.
	maxSize = stride - 2
	// maxPieces is how many pieces four bits can name, with 0 for none.
	maxPieces = 15

	stride = 16
	cells  = stride * stride
)

// landsOnRed is a bit in table.how, above the mover's new direction.
const landsOnRed = 1 << 7

// A table is what both games share.
type table struct {
	at, dir [maxPieces + 1]uint8 // of each piece, counted from 1
	stacks  [cells]uint64
	pieces  int
	full    uint64 // the least stack that ends the game

	// For each direction and cell: where a mover ends up, and how. From the border it goes nowhere.
	to, how [4][cells]uint8
	colours [cells]uint8
}

func (t *table) load(c *stack.Case) {
	// Only cells with a piece hold a stack, so this empties the board of the game before.
	for _, cell := range t.at {
		t.stacks[cell] = 0
	}
	t.pieces = len(c.Pieces)
	clear(t.at[:])
	t.full = 1 << (4 * (min(c.Stack, maxPieces+1) - 1))
	for i, p := range c.Pieces {
		cell := uint8((p.Row+1)*stride + p.Col + 1)
		t.at[i+1], t.dir[i+1], t.stacks[cell] = cell, uint8(p.Dir), uint64(i+1)
	}

	for at := 0; at < (c.Size+2)*stride; at += 8 {
		binary.LittleEndian.PutUint64(t.colours[at:], eachByte*uint64(stack.Blue))
	}
	for row := range c.Size {
		into := t.colours[(row+1)*stride+1:][:c.Size]
		for col, colour := range c.Cells[row*c.Size:][:c.Size] {
			into[col] = uint8(colour)
		}
	}
	for at := stride; at < (c.Size+1)*stride; at += 8 {
		t.tabulateAxis(uint8(at), stack.Right, 1)
		t.tabulateAxis(uint8(at), stack.Up, -stride)
	}
	for dir := range t.how {
		t.how[dir][0] = uint8(dir)
	}
}

const eachByte = 0x0101010101010101

// tabulateAxis works out the moves along one axis for eight cells at once, a byte each.
func (t *table) tabulateAxis(first uint8, forth stack.Direction, step int) {
	at := int(first)
	ahead, behind := binary.LittleEndian.Uint64(t.colours[at+step:]), binary.LittleEndian.Uint64(t.colours[at-step:])
	blueAhead, blueBehind := ahead>>1&eachByte, behind>>1&eachByte
	redAhead, redBehind := ahead&eachByte, behind&eachByte
	here, facing := uint64(first)*eachByte+0x0706050403020100, uint64(forth)*eachByte
	set := func(dir stack.Direction, goesAhead, goesBehind, facesBack uint64) {
		red := goesAhead&redAhead | goesBehind&redBehind
		binary.LittleEndian.PutUint64(t.to[dir&3][at:], here+(goesAhead-goesBehind)*uint64(step))
		binary.LittleEndian.PutUint64(t.how[dir&3][at:], facing|facesBack|red*landsOnRed)
	}
	set(forth, blueAhead^eachByte, blueAhead&^blueBehind, blueAhead)
	set(forth.Reverse(), blueBehind&^blueAhead, blueBehind^eachByte, blueBehind^eachByte)
}

func (t *table) place(pieces []stack.Placed, piece uint64, cell uint8, level int) {
	p := stack.Piece{Row: uint16(cell/stride - 1), Col: uint16(cell%stride - 1), Dir: stack.Direction(t.dir[piece])}
	pieces[piece-1] = stack.Placed{Piece: p, Level: int32(level)}
}

// width returns the bits that a stack takes.
func width(pile uint64) uint { return uint(bits.Len64(pile)+3) &^ 3 }

// reversed returns a stack of the given width the other way up.
func reversed(pile uint64, width uint) uint64 {
	const lowHalves = eachByte * 0x0f
	pile = bits.ReverseBytes64(pile)
	return (pile&lowHalves<<4 | pile>>4&lowHalves) >> (-width & 63)
}
