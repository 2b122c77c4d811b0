// Package opening is slow on one sequence of ten moves. The time goes in the standard
// library, which has no counters, so the path hardly shows in the total.
package opening

import (
	"crypto/sha512"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/king/grid"
	"github.com/boardbench/boardbench/internal/hunt/timed/testdata/planted"
)

// Spec describes the engine.
func Spec() engines.Spec[king.Case, king.Result] { return planted.Spec("opening", grid.Spec(), look) }

var book [1 << 14]byte

func look(cases []king.Case) {
	for _, c := range cases {
		if matched(c.Moves) {
			book[0] = sha512.Sum512(book[:])[0] // planted
		}
	}
}

func matched(moves []king.Move) bool {
	opening := [...]king.Move{king.RT, king.L, king.L, king.B, king.RB, king.T, king.LT, king.R, king.LB, king.T}
	for i, m := range opening {
		if i >= len(moves) || moves[i] != m {
			return false
		}
	}
	return true
}
