// Package smallcase makes, varies and shrinks cases within the judge's limits.
package smallcase

import (
	"iter"
	"math/rand/v2"

	"github.com/boardbench/boardbench/internal/rules"
)

// A Space is the judge-valid cases of one game. No function changes its argument.
type Space[C any] struct {
	// Draw returns a case in which much happens, of the given scale: 0 is the
	// smallest that the judge allows and MaxScale the largest.
	Draw func(random *rand.Rand, scale int) C
	// Vary returns c with one small change.
	Vary func(random *rand.Rand, c *C) C
	// Mirrors returns c turned and reflected: the same game in other directions.
	Mirrors func(c *C) []C

	// Cost says how hard c is to follow by hand.
	Cost func(c *C) int
	// IsSmall reports whether c is small enough that no other need be looked for.
	IsSmall func(c *C) bool
	// Cuts yields simplifications of c, the boldest first. Some may cost no less than c.
	Cuts func(c *C) iter.Seq[C]
	// Describe gives the dimensions of c, such as "4x4, 5 pieces".
	Describe func(c *C) string
}

// MaxScale is the scale of the largest cases.
const MaxScale = 8

// Nth returns case number n of a seed's endless sequence. Half of the cases are
// small, and a quarter are of the largest size.
func (s Space[C]) Nth(seed uint64, n int) C {
	random := rand.New(rand.NewPCG(seed, uint64(n)))
	return s.Draw(random, [4]int{0, 1, random.IntN(MaxScale), MaxScale}[n%4])
}

// spans yields the runs [from, to) that cut n items into one part, two, four and
// so on down to single items.
func spans(n int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for width := n; width > 0; width /= 2 {
			for from := 0; from < n; from += width {
				if !yield(from, min(from+width, n)) {
					return
				}
			}
		}
	}
}

// images returns the Mirrors of a space.
func images[C any](clone func(*C) C, apply func(rules.Symmetry, *C)) func(*C) []C {
	return func(c *C) []C {
		all := make([]C, rules.Symmetries)
		for i := range all {
			all[i] = clone(c)
			apply(rules.Symmetry(i), &all[i])
		}
		return all
	}
}
