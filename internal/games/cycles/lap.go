package cycles

import "github.com/boardbench/boardbench/engines/stack"

// A Lap says how one cell, the gate, is used while a game goes once round its
// cycle. A phase is a turn's number modulo the period.
type Lap struct {
	Landed   []int64 // the phases in which a load lands on the gate
	Held     []int64 // the phases after which the gate is occupied
	Blocked  bool    // some mover is blocked both ways on the gate
	CanStart []bool  // by phase: whether Start succeeds after it
}

// Lap goes on from a Follow that has just found a cycle, and watches the gate.
func (p *Player) Lap(fate Fate, gateRow, gateCol int, lap *Lap) {
	p.gate, p.blocked = p.encode(stack.Piece{Row: uint16(gateRow), Col: uint16(gateCol)})>>2, false
	lap.Landed, lap.Held = lap.Landed[:0], lap.Held[:0]
	lap.CanStart = append(lap.CanStart[:0], make([]bool, fate.Period)...)
	phase := fate.Played % fate.Period
	for range fate.Period {
		p.landed = false
		p.turn()
		if phase++; phase == fate.Period {
			phase = 0
		}
		if p.landed {
			lap.Landed = append(lap.Landed, phase)
		}
		if p.tops[p.gate] != 0 {
			lap.Held = append(lap.Held, phase)
		} else {
			lap.CanStart[phase] = p.isSpread() || p.boardingCell() != 0
		}
	}
	lap.Blocked, p.gate = p.blocked, 0
}

// Start plays c for the given number of turns, in which it must not end, and
// returns starting pieces whose game goes on just as c does from there.
func (p *Player) Start(c *stack.Case, turns int64) (_ []stack.Piece, ok bool) {
	p.load(c)
	for range turns {
		p.turn()
	}
	start := make([]stack.Piece, len(c.Pieces))
	for i := range start {
		start[i] = p.decode(p.pieces[i+1].at)
	}
	if cell := p.boardingCell(); cell != 0 {
		start[0] = p.decode(cell<<2 | int32(start[0].Dir))
		return start, true
	}
	return start, p.isSpread()
}

func (p *Player) decode(at int32) stack.Piece {
	return stack.Piece{Row: uint16(at>>2/p.stride - 1), Col: uint16(at>>2%p.stride - 1), Dir: stack.Direction(at & 3)}
}

func (p *Player) isSpread() bool {
	for _, each := range p.pieces {
		if each.below != 0 {
			return false
		}
	}
	return true
}

// boardingCell serves a newgame of two pieces, in which the first rides on the
// second and so has no move. It returns the cell from which the first could step
// aboard instead, or 0.
func (p *Player) boardingCell() int32 {
	if !p.bottomOnly || len(p.pieces) != 3 || p.pieces[1].below == 0 {
		return 0
	}
	behind := p.pieces[1].at>>2 - p.steps[p.pieces[1].at&3]
	if p.colours[behind] == stack.Blue || behind == p.gate {
		return 0
	}
	return behind
}
