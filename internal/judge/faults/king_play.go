package faults

import (
	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/internal/rules"
)

// KingEdits are the points at which a fault can step into the king game. Any may be nil.
type KingEdits struct {
	Read  func(p *KingPlay)           // may change p.Now, p.Moves and p.Steps
	Moved func(p *KingPlay)           // after every move; may change p.Now
	Print func(now rules.King) string // words the answer
}

// A KingPlay is a king game that is played one move at a time.
type KingPlay struct {
	Now   rules.King
	Moves []king.Move    // those to come; read-only
	Steps [8]rules.Point // what each move means

	// The latest move.
	Turn    int
	Move    king.Move
	Before  rules.King
	Outcome rules.KingOutcome // as the rules have it

	faults []*Fault
}

// Start sets up the valid case c for a solution that has the given faults.
func (p *KingPlay) Start(c *king.Case, faults ...*Fault) {
	*p = KingPlay{Now: rules.KingAtStart(c), Moves: c.Moves, faults: faults}
	for m := range p.Steps {
		p.Steps[m] = rules.StepOf(king.Move(m))
	}
	for _, f := range faults {
		if f.King.Read != nil {
			f.King.Read(p)
		}
	}
}

// PlayMove makes the next move, or returns false if there is none.
func (p *KingPlay) PlayMove() bool {
	if len(p.Moves) == 0 {
		return false
	}
	p.Turn, p.Move, p.Moves, p.Before = p.Turn+1, p.Moves[0], p.Moves[1:], p.Now
	p.Now, p.Outcome = p.Before.Plan(p.Step())
	for _, f := range p.faults {
		if f.King.Moved != nil {
			f.King.Moved(p)
		}
	}
	return true
}

// Step returns what the latest move means.
func (p *KingPlay) Step() rules.Point { return p.Steps[p.Move] }

// Unbounded returns what the latest move would do on a board without edges.
func (p *KingPlay) Unbounded() rules.King { return p.Before.Unbounded(p.Step()) }

// Answer returns what the solution prints, with a space between the squares.
func (p *KingPlay) Answer() string {
	for _, f := range p.faults {
		if f.King.Print != nil {
			return f.King.Print(p.Now)
		}
	}
	return squares(p.Now.King, p.Now.Stone)
}

func squares(first, second rules.Point) string { return first.String() + " " + second.String() }
