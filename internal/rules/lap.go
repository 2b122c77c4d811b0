package rules

import (
	"github.com/boardbench/boardbench/engines/stack"
)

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
	g := &p.game
	gate := g.At(gateRow, gateCol)
	lap.Landed, lap.Held, lap.Blocked = lap.Landed[:0], lap.Held[:0], false
	lap.CanStart = append(lap.CanStart[:0], make([]bool, fate.Period)...)
	landed := false
	g.Planned = func() {
		if g.Move.To == gate {
			landed = landed || g.Move.From != gate
			lap.Blocked = lap.Blocked || g.Move.Outcome == Blocked
		}
	}
	g.Case.Turns = g.Turn + fate.Period
	for ; g.PlayTurn(); landed = false {
		phase := g.Turn % fate.Period
		if landed {
			lap.Landed = append(lap.Landed, phase)
		}
		if g.Height(gate) > 0 {
			lap.Held = append(lap.Held, phase)
			continue
		}
		boarding, canBoard := p.boardingCell()
		lap.CanStart[phase] = g.IsSpread() || canBoard && boarding != gate
	}
	g.Planned = nil
}

// Start plays c for the given number of turns, in which it must not end, and
// returns starting pieces whose game goes on just as c does from there.
func (p *Player) Start(c *stack.Case, turns int64) (start []stack.Piece, ok bool) {
	g := p.reset(c, turns)
	for g.PlayTurn() {
	}
	for _, placed := range g.AppendPosition(nil) {
		start = append(start, placed.Piece)
	}
	boarding, canBoard := p.boardingCell()
	if canBoard {
		row, col := g.RowCol(boarding)
		start[0].Row, start[0].Col = uint16(row), uint16(col)
	}
	return start, canBoard || g.IsSpread()
}

// boardingCell serves a newgame of two pieces, in which the first rides on the
// second and so has no move. It returns the cell from which the first could step
// aboard instead.
func (p *Player) boardingCell() (_ Cell, ok bool) {
	g := &p.game
	if p.rule != stack.BottomMoves || len(g.Order) != 2 || g.Level(0) == 0 {
		return 0, false
	}
	behind := g.Next(g.Cell(0), g.Facing(0).Reverse())
	return behind, g.Colour(behind) != stack.Blue
}
