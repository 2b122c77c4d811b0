// Package smallcase makes, varies and shrinks cases within the judge's limits.
package smallcase

import (
	"iter"
	"math/rand/v2"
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

// mirror maps a point of a size by size board by one of its eight symmetries.
func mirror(symmetry, size, a, b int) (int, int) {
	if symmetry&1 != 0 {
		a = size - 1 - a
	}
	if symmetry&2 != 0 {
		b = size - 1 - b
	}
	if symmetry&4 != 0 {
		return b, a
	}
	return a, b
}

// mirrorMove returns the one of n moves whose step is the mirror image of m's.
func mirrorMove[M interface {
	~uint8
	Step() (int, int)
}](symmetry int, m, n M) M {
	a, b := m.Step()
	a, b = mirror(symmetry, 1, a, b)
	for image := range uint8(n) {
		if x, y := M(image).Step(); x == a && y == b {
			return M(image)
		}
	}
	return m
}
