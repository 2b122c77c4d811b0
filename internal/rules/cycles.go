package rules

import (
	"context"

	"github.com/boardbench/boardbench/engines/stack"
)

// A Player follows a stacking game from turn to turn, to learn what no engine reports:
// when a position comes back, and when a cell is in use. What it finds steers generators
// and searches; the reference engine has the last word on every score.
//
// A Player plays one game at a time and reuses its memory for the next.
type Player struct {
	rule  stack.Rule
	game  Stack
	saved []stack.Placed
}

// NewPlayer returns a player of the game that has the given rule.
func NewPlayer(rule stack.Rule) *Player { return &Player{rule: rule} }

// reset sets up c as a game of the given number of turns.
func (p *Player) reset(c *stack.Case, turns int64) *Stack {
	p.game.Reset(p.rule, c)
	p.game.Case.Turns = turns
	return &p.game
}

// FirstVisit returns the first turn, from 0 for the start, after which c stands
// as it does at the end. final is the result of c, in which no stack formed. The
// game repeats a position if and only if that turn is not its last.
func (p *Player) FirstVisit(ctx context.Context, c *stack.Case, final *stack.Result) (int64, error) {
	g := p.reset(c, c.Turns)
	for !g.StandsAs(final.Pieces) && g.PlayTurn() {
		if err := g.Poll(ctx); err != nil {
			return 0, err
		}
	}
	return g.Turn, nil
}

// A Fate is how a game turns out when no turn is its last. If End and Period are
// 0, it was still going, with no repeat seen, when the player gave up.
type Fate struct {
	End    int64 // the turn on which the stack forms
	Period int64 // the length in turns of the cycle that the game falls into
	Played int64 // the turns played to find out; a cycle has been entered by then
}

// Follow plays c, whatever c.Turns says, until it ends, repeats a position
// (by Brent's method), reaches turn limit or is cancelled.
func (p *Player) Follow(ctx context.Context, c *stack.Case, limit int64) Fate {
	g := p.reset(c, limit)
	p.saved = g.AppendPosition(p.saved[:0])
	savedAt := int64(0)
	for g.Poll(ctx) == nil && g.PlayTurn() {
		switch {
		case g.Ends:
			return Fate{End: g.Turn, Played: g.Turn}
		case g.StandsAs(p.saved):
			return Fate{Period: g.Turn - savedAt, Played: g.Turn}
		case g.Turn > 2*savedAt:
			p.saved, savedAt = g.AppendPosition(p.saved[:0]), g.Turn
		}
	}
	return Fate{Played: g.Turn}
}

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
