// Package tour lists the squares that the stone is pushed to, and is slow once the list is full.
package tour

import (
	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/king/grid"
	"github.com/boardbench/boardbench/internal/rules"
	"github.com/boardbench/boardbench/scripts/slowest/testdata/planted"
)

// Spec describes the engine.
func Spec() engines.Spec[king.Case, king.Result] { return planted.Spec("tour", grid.Spec(), look) }

const listed = 26

var sink int

func look(cases []king.Case) {
	for i := range cases {
		var visited [8][8]bool
		g, squares := rules.KingAtStart(&cases[i]), 0
		for _, m := range cases[i].Moves {
			g, _ = g.Plan(rules.StepOf(m))
			if !visited[g.Stone.Row][g.Stone.Col] {
				visited[g.Stone.Row][g.Stone.Col] = true
				squares++
			}
		}
		if squares > listed {
			for j := range 20_000 { // planted
				sink = sink*31 + j // planted
			}
		}
	}
}
