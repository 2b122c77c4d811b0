// Package mutant makes faults that strike in one situation only, such as "a load
// of two that bounces upward onto red is not reversed". The pack is chosen to
// catch them, and measured on others, since they stand for the wrong programs
// that nobody has seen yet.
package mutant

import (
	"slices"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/judge/faults"
	"github.com/boardbench/boardbench/internal/rules"
)

// A Situation describes one move, as a row of small numbers called fields.
type Situation uint64

// A Field is one of the things that a situation records.
type Field uint8

const fieldBits, fieldMask = 4, 1<<4 - 1

// Is returns the situation in which f has the given value and every other field is 0.
func (f Field) Is(value int) Situation { return Situation(min(value, fieldMask)) << (fieldBits * f) }

// A Pattern is the situations that agree with Value in the fields of Mask.
type Pattern struct{ Mask, Value Situation }

// Mask returns the mask of the given fields.
func Mask(fields ...Field) (mask Situation) {
	for _, f := range fields {
		mask |= f.Is(fieldMask)
	}
	return mask
}

// Holds reports whether s fits the pattern.
func (p Pattern) Holds(s Situation) bool { return s&p.Mask == p.Value }

// A Mutant goes wrong in one way, in the situations of one pattern.
type Mutant struct {
	Pattern
	Slip int // what goes wrong, below Lab.Slips
}

// A Lab makes and tries the mutants of one game.
type Lab[C any] struct {
	Fields, Slips int
	// Masks are the combinations of rules that the pack is chosen to cover.
	Masks []Situation
	// Try plays c rightly. It returns the situations that arise, the last move's
	// last, and a test of whether a mutant prints another answer.
	Try func(c *C) (situations []Situation, catches func(Mutant) bool)
}

// Patterns returns the distinct patterns with the given masks that the situations fit.
func Patterns(situations, masks []Situation) []Pattern {
	var patterns []Pattern
	values := make([]Situation, 0, len(situations))
	situations = slices.Compact(slices.Sorted(slices.Values(situations)))
	for _, mask := range masks {
		values = values[:0]
		for _, s := range situations {
			values = append(values, s&mask)
		}
		slices.Sort(values)
		for _, value := range slices.Compact(values) {
			patterns = append(patterns, Pattern{mask, value})
		}
	}
	return patterns
}

// Catchable returns the mutants with the given masks that some of the cases
// catch, each with the index of such a case. The others may be no faults at all.
func (l Lab[C]) Catchable(cases []C, masks []Situation) (mutants []Mutant, witnesses []int) {
	const patience = 40 // tries for each pattern
	tries, caught := map[Pattern]int{}, map[Mutant]bool{}
	for i := range cases {
		situations, catches := l.Try(&cases[i])
		for _, pattern := range Patterns(situations, masks) {
			tries[pattern]++
			if tries[pattern] > patience {
				continue
			}
			for slip := range l.Slips {
				m := Mutant{pattern, slip}
				if !caught[m] && catches(m) {
					caught[m], mutants, witnesses = true, append(mutants, m), append(witnesses, i)
				}
			}
		}
	}
	return mutants, witnesses
}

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
