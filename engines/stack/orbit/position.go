package orbit

import (
	"math/bits"

	"github.com/boardbench/boardbench/engines/stack"
)

// A cell is a byte: 16 times the row plus the column. Steps wrap round, so the blue
// row and column 15 lie before row and column 0.
const stride = 16

var steps = [4]uint8{stack.Right: 1, stack.Left: 256 - 1, stack.Up: 256 - stride, stack.Down: stride}

// A position is the board and its stacks at one moment.
//
// The piece at either end of a stack describes all of it, so a reversal only changes
// which end is the bottom. Of a piece between the ends, only the direction is current.
type position struct {
	colours [256]stack.Colour // cells beyond the blue border hold any colour

	cell   [maxPieces]uint8 // stale at the top end
	dir    [maxPieces]stack.Direction
	other  [maxPieces]uint8 // the piece at the other end
	height [maxPieces]uint8
	beyond [maxPieces]uint64 // the rest of the stack from this end, four bits a piece

	count   int
	goal    int
	bottoms uint32 // a bit for each piece that is at the bottom of a stack
	stacked uint32 // a bit for each piece that is not alone
}

func (p *position) load(c *stack.Case) {
	p.loadColours(uint(c.Size)%stride, c.Cells)
	for id, start := range c.Pieces {
		p.cell[id&idMask], p.dir[id&idMask] = uint8(start.Row*stride+start.Col), start.Dir
	}
	p.other = [maxPieces]uint8{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}
	p.height = [maxPieces]uint8{1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}
	clear(p.beyond[:])
	p.count, p.goal, p.bottoms, p.stacked = len(c.Pieces), c.Stack, 1<<len(c.Pieces)-1, 0
}

func (p *position) loadColours(size uint, cells []stack.Colour) {
	type row = [stride]stack.Colour
	const b = stack.Blue
	var from, to uint
	// While 16 cells are left, they are one load and one store, where copy would be a call.
	for ; from+stride <= uint(len(cells)); from, to = from+size, to+stride {
		whole, into := row(cells[from:from+stride]), (*row)(p.colours[to&0xf0:])
		*into = whole
		into[size%stride], into[maxSize] = b, b
	}
	for ; from < uint(len(cells)); from, to = from+size, to+stride {
		into := (*row)(p.colours[to&0xf0:])
		copy(into[:], cells[from:])
		into[size%stride], into[maxSize] = b, b
	}
	border := row{b, b, b, b, b, b, b, b, b, b, b, b, b, b, b, b}
	*(*row)(p.colours[to&0xf0:]), *(*row)(p.colours[maxSize*stride:]) = border, border
}

// playFirstTurn plays the first turn move by move, and reports whether the game ended in that turn.
// Only a piece that has moved can be off the bottom, so every piece moves exactly once.
func (p *position) playFirstTurn() (ended bool) {
	const occupied = maxPieces
	var occupants [256]uint8 // occupied plus the bottom piece, or 0
	count := uint8(min(uint(p.count), maxPieces))
	for id := range count {
		occupants[p.cell[id]] = occupied + id
	}
	for id := range count {
		// Colours are too irregular for branches: Blue is 2, and Red is 1.
		from, dir := p.cell[id], p.dir[id]
		dir ^= stack.Direction(p.colours[from+steps[dir&3]] >> 1)
		step := steps[dir&3]
		colour := uint8(p.colours[from+step])
		to := from + step&(colour>>1-1)             // from, if that is blue too
		bottom := id ^ (id^p.other[id])&-(colour&1) // the other end, on red
		p.cell[id], p.dir[id], occupants[from] = to, dir, 0
		host := occupants[to]
		if host|(bottom^id) == 0 {
			occupants[to] = occupied + id
			continue
		}
		p.bottoms &^= 1 << id
		if host == 0 {
			p.cell[bottom&idMask], occupants[to] = to, occupied+bottom
			p.bottoms |= 1 << (bottom & idMask)
		} else if p.join(int(host-occupied), int(bottom)) {
			return true
		}
	}
	return false
}

// join puts one stack on another, each given by its bottom piece, and reports whether
// that ends the game. It leaves bottoms to the caller.
func (p *position) join(host, load int) (ended bool) {
	host, load = host&idMask, load&idMask
	hostTop, top := p.other[host]&idMask, p.other[load]&idMask
	lower, upper := p.height[host], p.height[load]
	upward := p.beyond[host] | (p.beyond[load]<<4|uint64(load))<<(4*(lower-1)%64)
	downward := p.beyond[top] | (p.beyond[hostTop]<<4|uint64(hostTop))<<(4*(upper-1)%64)
	p.beyond[host], p.height[host], p.other[host] = upward, lower+upper, top
	p.beyond[top], p.height[top], p.other[top] = downward, lower+upper, uint8(host)
	p.stacked |= 1<<host | 1<<load
	return int(lower+upper) >= p.goal
}

func (p *position) report(out []stack.Placed) {
	var levels [maxPieces]uint8
	for tall := p.bottoms & p.stacked; tall != 0; tall &= tall - 1 {
		bottom := bits.TrailingZeros32(tall) & idMask
		cell, height, above := p.cell[bottom], p.height[bottom], p.beyond[bottom]
		for level := uint8(1); level < height; level++ {
			p.cell[above&idMask], levels[above&idMask] = cell, level
			above >>= 4
		}
	}
	for id := range min(len(out), maxPieces) {
		cell, placed := uint16(p.cell[id]), &out[id]
		placed.Row, placed.Col, placed.Dir, placed.Level = cell/stride, cell%stride, p.dir[id], int32(levels[id])
	}
}
