// Package mutant makes faults that strike in one situation only, such as "a load
// of two that bounces upward onto red is not reversed". The pack is chosen to
// catch them, and measured on others, since they stand for the wrong programs
// that nobody has seen yet.
package mutant

import "slices"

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
