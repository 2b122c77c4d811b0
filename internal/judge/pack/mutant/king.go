package mutant

import (
	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/internal/judge/faults"
	"github.com/boardbench/boardbench/internal/rules"
)

// The fields of a move in the king game.
const (
	command Field = iota
	kingOutcome
	previousOutcome
	kingColumn
	kingRow
	stoneColumn
	stoneRow
	kingSide // the edge or corner at which it stands, if any
	stoneSide
	bearing // where the stone is, if next to the king
	phase   // the first move, the last, both or neither
	kingFields
)

func side(p rules.Point) int { return (p.Col+5)/6*3 + (p.Row+5)/6 }

func kingSituation(p *faults.KingPlay, previous rules.KingOutcome) Situation {
	k, stone := faults.Clamp(p.Before.King), faults.Clamp(p.Before.Stone)
	s := command.Is(int(p.Move)) | kingOutcome.Is(int(p.Outcome)) | previousOutcome.Is(int(previous)) |
		kingColumn.Is(k.Col) | kingRow.Is(k.Row) | stoneColumn.Is(stone.Col) | stoneRow.Is(stone.Row) |
		kingSide.Is(side(k)) | stoneSide.Is(side(stone)) | phase.Is(bit(p.Turn == 1)+2*bit(len(p.Moves) == 0))
	cols, rows := stone.Col-k.Col+1, stone.Row-k.Row+1
	if uint(cols) < 3 && uint(rows) < 3 {
		s |= bearing.Is(1 + 3*cols + rows)
	}
	return s
}

func kingSlips() []func(*faults.KingPlay) {
	type play = faults.KingPlay
	return []func(*play){
		func(p *play) { p.Now = p.Before },
		func(p *play) { p.Now = p.Unbounded() },
		func(p *play) { p.Now.King = faults.Clamp(p.Unbounded().King) },
		func(p *play) { p.Now.Stone = p.Before.Stone },
		func(p *play) { p.Now.Stone = faults.Clamp(p.Before.Stone.Plus(p.Step())) },
		func(p *play) { p.Moves = nil },
	}
}

// King returns the lab of the king game.
func King() Lab[king.Case] {
	slips, set := kingSlips(), faults.King()
	answer := func(c *king.Case, watch func(*faults.KingPlay, Situation)) string {
		previous := rules.Walked
		return set.Answer(c, &faults.Fault{King: faults.KingEdits{Moved: func(p *faults.KingPlay) {
			watch(p, kingSituation(p, previous))
			previous = p.Outcome
		}}})
	}
	return Lab[king.Case]{
		Fields: int(kingFields), Slips: len(slips),
		Masks: []Situation{
			Mask(command, kingOutcome), Mask(command, kingOutcome, previousOutcome),
			Mask(command, kingOutcome, bearing), Mask(command, kingOutcome, kingSide),
			Mask(command, kingOutcome, stoneSide),
			Mask(command, kingOutcome, kingColumn), Mask(command, kingOutcome, kingRow),
			Mask(kingOutcome, kingColumn, kingRow), Mask(kingOutcome, stoneColumn, stoneRow),
			Mask(phase, kingOutcome), Mask(phase, command),
			Mask(phase, kingColumn), Mask(phase, kingRow), Mask(phase, stoneColumn), Mask(phase, stoneRow),
		},
		Try: func(c *king.Case) (situations []Situation, catches func(Mutant) bool) {
			right := answer(c, func(_ *faults.KingPlay, s Situation) { situations = append(situations, s) })
			return situations, func(m Mutant) bool {
				return right != answer(c, func(p *faults.KingPlay, s Situation) {
					if m.Holds(s) {
						slips[m.Slip](p)
					}
				})
			}
		},
	}
}
