package faults

import (
	"slices"

	"github.com/boardbench/boardbench/internal/rules"
)

// clearingFaults empty the mover's whole cell. The pieces that stood beneath it
// are then in no pile, though each still knows its cell. The variants are what
// solutions do when they look for such a piece there and do not find it.
func clearingFaults() []*Fault {
	const clears = "clears the mover's whole cell, and so loses the pieces beneath it"
	clearing := func(name, does string, edits StackEdits) *Fault {
		edits.Go = putBackMover
		return &Fault{Name: name, Does: clears + does, Stack: edits}
	}
	wholeCell := func(p *StackPlay) { p.Haul(WholePile) }
	return []*Fault{
		clearing("clears-cell", ", which never move again",
			StackEdits{Planned: when(moverIsLost, (*StackPlay).skip), Landed: clearCell}),
		clearing("clears-cell-again", ", each of which clears that cell again at its go",
			StackEdits{Landed: clearCell}),
		clearing("clears-cell-moves-others", ", each of which then moves whatever is on that cell",
			StackEdits{Planned: when(moverIsLost, wholeCell), Landed: clearCell}),
		clearing("clears-cell-for-a-while", " until they next move",
			StackEdits{Landed: func(p *StackPlay) {
				if p.Leaves() && p.Cell(p.Move.Mover) == p.Move.To { // another fault may have lost it again
					p.lostAt[p.Move.Mover] = 0
				}
				clearCell(p)
			}}),
	}
}

func moverIsLost(p *StackPlay) bool { return p.lostAt[p.Move.Mover] != 0 }

// lostPile is where the lost pieces are kept between their goes: beside the board.
func (p *StackPlay) lostPile() rules.Cell { return p.At(0, -1) }

// putBackMover stands a lost piece on its cell for the length of its go, so that the rules can plan it.
func putBackMover(p *StackPlay) {
	mover := p.NextMover()
	if p.lostAt[mover] != 0 {
		p.lift(mover, p.lostAt[mover])
	}
}

func clearCell(p *StackPlay) {
	if moverIsLost(p) {
		p.lift(p.Move.Mover, p.lostPile())
		p.Ends = p.Ends && p.isTall(p.Move.To)
	}
	for p.Leaves() && p.Height(p.Move.From) > 0 {
		piece := p.Pile(p.Move.From)[0]
		p.lostAt[piece] = p.Move.From
		p.lift(piece, p.lostPile())
	}
}

// lift takes one piece out of its pile, and puts it on top of another.
func (p *StackPlay) lift(piece int32, to rules.Cell) {
	from, level := p.Cell(piece), p.Level(piece)
	p.SetPile(from, slices.Delete(p.Pile(from), level, level+1))
	p.SetPile(to, append(p.Pile(to), piece))
}
