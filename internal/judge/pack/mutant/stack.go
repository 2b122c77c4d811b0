package mutant

import (
	"slices"

	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/judge/faults"
	"github.com/boardbench/boardbench/internal/rules"
)

// The fields of a move in a stacking game.
const (
	load      Field = iota // the mover and those above it
	residents              // pieces on the cell that it moves to
	rest                   // pieces below the mover
	outcome
	direction
	colourTo
	colourFrom
	edgeAhead
	edgeBehind
	mover
	row
	column
	size
	pieces
	height // of the stack that the load makes
	stackFields
)

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}

func stackSituation(p *faults.StackPlay) Situation {
	m := &p.Move
	r, c := p.RowCol(m.From)
	loaded := p.Height(m.From) - p.Level(m.Mover)
	s := load.Is(loaded) | rest.Is(p.Level(m.Mover)) |
		outcome.Is(int(m.Outcome)) | direction.Is(int(m.Faced)) | colourFrom.Is(int(p.Colour(m.From))) |
		mover.Is(int(m.Mover)) | row.Is(r) | column.Is(c) | size.Is(p.Size()) | pieces.Is(len(p.Case.Pieces))
	if p.Leaves() {
		s |= residents.Is(p.Height(m.To)) | colourTo.Is(int(p.Colour(m.To))) | height.Is(loaded+p.Height(m.To))
	}
	if p.Turned() {
		s |= edgeAhead.Is(bit(!p.OnBoard(p.Ahead())))
		s |= edgeBehind.Is(bit(m.Outcome == rules.Blocked && !p.OnBoard(p.Behind())))
	}
	return s
}

func stackSlips() []faults.StackEdits {
	type play = faults.StackPlay
	return []faults.StackEdits{
		{Planned: func(p *play) { p.Move.Reverse = !p.Move.Reverse }},
		{Planned: func(p *play) { p.Move.Faces = p.Move.Faces.Reverse() }},
		{Planned: (*play).Stay},
		{Planned: func(p *play) { p.Haul(faults.MoverAlone) }},
		{Planned: func(p *play) { p.Haul(faults.WholePile) }},
		{Landed: func(p *play) { p.Restack(faults.Beneath) }},
		{Landed: func(p *play) { p.Restack(func(pile []int32, under int) { slices.Reverse(pile[:under]) }) }},
		{Landed: faults.TurnRiders},
		{Landed: faults.AlignRiders},
		{Landed: faults.ReverseInPlace},
		{Landed: func(p *play) { p.Ends = false }},
	}
}

// Stack returns the lab of the stacking game that has the given rule. It serves one goroutine.
func Stack(rule stack.Rule) Lab[stack.Case] {
	slips := stackSlips()
	var play faults.StackPlay
	answer := func(c *stack.Case, edits faults.StackEdits) int64 {
		play.Start(rule, c, &faults.Fault{Stack: edits})
		for play.PlayMove() {
		}
		return play.Answer()
	}
	return Lab[stack.Case]{
		Fields: int(stackFields), Slips: len(slips),
		Masks: []Situation{
			Mask(load, residents), Mask(load, residents, colourTo), Mask(outcome, edgeAhead, colourTo),
			Mask(outcome, edgeAhead, direction), Mask(outcome, edgeAhead, colourTo, direction),
			Mask(load, residents, colourTo, outcome, edgeAhead),
			Mask(load, residents, colourTo, outcome, edgeAhead, direction),
			Mask(load, residents, rest, colourTo, outcome),
			Mask(load, rest, colourFrom, colourTo, outcome, edgeAhead, edgeBehind),
			Mask(colourFrom, outcome, edgeAhead, edgeBehind, direction),
			Mask(mover), Mask(mover, load, colourTo), Mask(size), Mask(pieces),
			Mask(size, outcome, edgeAhead, direction), Mask(row, direction), Mask(column, direction),
			Mask(height, colourTo), Mask(height, outcome, edgeAhead), Mask(height, direction),
		},
		Try: func(c *stack.Case) (situations []Situation, catches func(Mutant) bool) {
			note := func(p *faults.StackPlay) { situations = append(situations, stackSituation(p)) }
			right := answer(c, faults.StackEdits{Planned: note})
			short := *c
			if right != stack.NoStack {
				short.Turns = right // a mutant that is still playing by then is caught
			}
			return situations, func(m Mutant) bool { return answer(&short, narrow(slips[m.Slip], m.Pattern)) != right }
		},
	}
}

// narrow confines a slip to the moves that fit a pattern.
func narrow(slip faults.StackEdits, pattern Pattern) faults.StackEdits {
	strikes := false
	return faults.StackEdits{
		Planned: func(p *faults.StackPlay) {
			strikes = pattern.Holds(stackSituation(p))
			if strikes && slip.Planned != nil {
				slip.Planned(p)
			}
		},
		Landed: func(p *faults.StackPlay) {
			if strikes && slip.Landed != nil {
				slip.Landed(p)
			}
		},
	}
}
