// Package straggler is slow on no case alone, but on a long one that follows 31 of less than a tenth its length.
package straggler

import (
	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/king/grid"
	"github.com/boardbench/boardbench/internal/hunt/timed/testdata/planted"
)

// Spec describes the engine.
func Spec() engines.Spec[king.Case, king.Result] { return planted.Spec("straggler", grid.Spec(), look) }

var sink int

func look(cases []king.Case) {
	short := 0
	for _, c := range cases {
		if 10*len(c.Moves) < king.JudgeMaxMoves {
			short++
			continue
		}
		if short >= 31 && len(c.Moves) >= king.JudgeMaxMoves {
			for j := range 200_000 { // planted
				sink = sink*31 + j // planted
			}
		}
		short = 0
	}
}
