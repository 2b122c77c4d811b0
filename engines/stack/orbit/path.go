package orbit

import (
	"encoding/binary"
	"math"

	"github.com/boardbench/boardbench/engines/stack"
)

// A state is all that decides the future of a stack: from the highest bits down,
// its cell, the directions of its top and bottom pieces, and whether the bottom one
// is the later of the two to move. The last three are its pose.
type state uint16

const (
	poses     = 32
	allStates = 256 * poses
	// longestPath bounds the turns before a state repeats: neither end ever changes its axis.
	longestPath = maxSize*maxSize*8 + 2
	// middles is how far the cell between a turn's two slots lies from its first in paths.cells.
	middles = 1 << 15
)

func stateOf(cell uint8, bottom, top stack.Direction, later int) state {
	return state(cell)*poses | state(top)<<3 | state(bottom)<<1 | state(later)
}

func (s state) cell() uint8             { return uint8(s / poses) }
func (s state) top() stack.Direction    { return stack.Direction(s >> 3 & 3) }
func (s state) bottom() stack.Direction { return stack.Direction(s >> 1 & 3) }
func (s state) later() int              { return int(s & 1) }

// moves says what one move does to a stack, by its pose, the colour ahead and the colour behind.
type moves struct {
	change        [poses * 16]state // to add
	ahead, behind [poses * 16]uint8 // from the cell that it leaves to those that its next go looks at
	slots         [poses * 16]uint8 // until that go
}

// A path is the orbit of a stack, written out. Only the ends of a stack ever move it,
// so a turn has two slots: the go of the low-numbered end, and that of the high one.
type path struct {
	low, high int
	shift     int // from a turn to its index, until the path repeats
	loop      int // the index from which it repeats
	period    int
	lap       int // whole periods, and at least a word
}

// index returns where the turn is in paths.cells.
func (p *path) index(turn int) int {
	i := turn + p.shift
	return min(i, p.loop+int(uint32(i-p.loop)%uint32(p.period)))
}

// leadIn returns the turn from which the path repeats.
func (p *path) leadIn() int { return p.loop - p.shift }

// paths holds the orbits of the stacks of two or more pieces. One game makes at most 15 such stacks.
type paths struct {
	pathOf [maxPieces]path
	made   int // of pathOf
	used   int // of cells

	moves    moves
	visitors [256]uint16 // for each cell, a bit for each path through it

	// seen holds when each state last came up, on a clock that counts the slots of every
	// path, so that it seldom needs clearing. The newest path starts at clock.
	seen  [allStates]uint16
	clock uint16

	// For trace, whose loop has no registers left for them.
	toClock  uint16 // from a slot to the clock
	mark     uint16 // the path's bit in visitors
	lastSlot uint   // the last that the turn limit lets matter

	// An index of 16 bits needs no bounds check, and has room for every path at its longest.
	cells  [1<<16 + 8]uint8 // where each turn starts, up to a lap and a word past the loop
	states [1<<16 + 2]state // before each slot, at twice the index
}

func (p *paths) prepare() {
	for i := range poses * 16 {
		pose, ahead, behind := state(i/16), stack.Colour(i/4%4), stack.Colour(i%4)
		bottom, top, later, colour := pose.bottom(), pose.top(), pose.later(), ahead
		if ahead == stack.Blue {
			bottom, colour = bottom.Reverse(), behind
		}
		step, slots := steps[bottom], uint8(2)
		switch colour {
		case stack.Blue:
			step = 0
		case stack.Red:
			bottom, top, later, slots = top, bottom, 1-later, 1
		}
		change := state(int8(step))*poses + stateOf(0, bottom, top, later) - pose
		p.moves.change[i], p.moves.slots[i] = change, slots
		p.moves.ahead[i], p.moves.behind[i] = step+steps[bottom], step-steps[bottom]
	}
	p.clock = 1
}

// follow writes out the orbit of a stack from the given moment on. It returns the
// stacks whose orbits share a cell with it.
func (e *engine) follow(p *path, bottom int, now moment) (near uint32) {
	bottom &= idMask
	cell, top := e.cell[bottom], int(e.other[bottom]&idMask)
	p.low, p.high, p.shift = min(bottom, top), max(bottom, top), e.used-now.turn()

	// The stack waits for its first go, which may be in the next turn.
	later, start := bit(bottom > top), 2*e.used
	first := stateOf(cell, e.dir[bottom], e.dir[top], later)
	waiting := e.states[start : start+4]
	waiting[0], waiting[1], waiting[2], waiting[3] = first, first, first, first
	e.write(e.used, uint64(cell)*ones)
	e.write(e.used+middles, uint64(cell)*ones)

	if e.clock > math.MaxUint16-2*longestPath-2 {
		clear(e.seen[:])
		e.clock = 1
	}
	e.toClock, e.mark = e.clock-uint16(start), 1<<(e.made&idMask)
	e.lastSlot = uint(2*(e.horizon+p.shift) + 2)
	from, to, near := e.trace(first, uint(start+later+2*bit(bottom < now.piece())))
	e.clock += uint16(to - start)
	if uint(to) > e.lastSlot {
		from = to - 2 // nothing from here on is read, so any period will do
	}
	e.states[uint16(to+1)] = e.states[uint16(from+1)] // the loop may end a slot later, with a turn

	p.loop, p.period = (from+1)/2, (to-from)/2
	p.lap = lapOf(p.period)
	e.extend(p, p.loop)
	e.extend(p, p.loop+middles)
	e.used = p.loop + p.lap + 8
	return near
}

// trace moves a stack from a slot on until it has a state again, and returns both slots
// of that state. It stops sooner at lastSlot.
func (e *engine) trace(first state, slot uint) (from, to int, near uint32) {
	s, step := uint(first), steps[first.bottom()]
	ahead, behind := uint(first.cell()+step), uint(first.cell()-step)
	var lone uint64
	var paths uint16
	for e.seen[s%allStates] < e.clock && slot <= e.lastSlot {
		e.seen[s%allStates] = uint16(slot) + e.toClock
		i := (s*16 + uint(e.colours[uint8(behind)]) + uint(e.colours[uint8(ahead)])*4) % (poses * 16)
		cell := s / poses % 256
		lone |= e.touching[cell/stride] & (e.touching[cell%stride] >> 32)
		paths |= e.visitors[cell]
		e.visitors[cell] |= e.mark

		ahead, behind = cell+uint(e.moves.ahead[i]), cell+uint(e.moves.behind[i])
		s += uint(e.moves.change[i])
		// Both slots that follow get the new state. After red, the next move writes the second again.
		at := uint(uint16(slot))
		e.states[at+1], e.states[at+2] = state(s), state(s)
		e.cells[at/2+1], e.cells[(at+1)/2+middles] = uint8(s/poses), uint8(s/poses)
		slot += uint(e.moves.slots[i])
	}
	return int(e.seen[s%allStates] - e.toClock), int(slot), uint32(uint16(lone)) | uint32(paths)<<maxPieces
}

// repeats has, for a period of up to eight turns, a 1 in each byte of a word where a period starts.
var repeats = [9]uint64{
	1: ones, 2: 0x0001000100010001, 3: 1 | 1<<24 | 1<<48, 4: 1 | 1<<32, 5: 1 | 1<<40, 6: 1 | 1<<48, 7: 1 | 1<<56, 8: 1,
}

// lapOf returns the least multiple of a period that is eight or more.
func lapOf(period int) int { return period + lapPadding[min(uint(period), 8)] }

var lapPadding = [9]int{1: 7, 2: 6, 3: 6, 4: 4, 5: 5, 6: 6, 7: 7}

// extend repeats the period of cells that starts at loop, so that a word can be read anywhere in a lap.
func (e *engine) extend(p *path, loop int) {
	turns := min(uint(p.period), 8)
	word := e.read(loop) & (math.MaxUint64 >> ((64 - 8*turns) % 64)) * repeats[turns]
	e.write(loop, word)
	e.write(loop+p.period, word)
	e.write(loop+p.lap, word)
}

func (p *paths) read(index int) uint64 {
	at := int(uint16(index))
	return binary.LittleEndian.Uint64(p.cells[at : at+8])
}

func (p *paths) write(index int, word uint64) {
	at := int(uint16(index))
	binary.LittleEndian.PutUint64(p.cells[at:at+8], word)
}

// placeStack puts a stack where it is once so many pieces have had their go in the turn
// at an index, and returns its bottom piece.
func (e *engine) placeStack(p *path, index, gone int) int {
	s := e.states[uint16(2*index+bit(p.low < gone)+bit(p.high < gone))]
	bottom, top := swapIf(s.later(), p.low, p.high)
	e.cell[bottom&idMask], e.dir[bottom&idMask], e.dir[top&idMask] = s.cell(), s.bottom(), s.top()
	return bottom
}
