// Package sorted sorts the pieces by cell, and is slow if they start in exactly the reverse order.
package sorted

import (
	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/engines/stack/linked"
	"github.com/boardbench/boardbench/scripts/slowest/testdata/planted"
)

// Spec describes the engine.
func Spec(rule stack.Rule) engines.Spec[stack.Case, stack.Result] {
	return planted.Spec("sorted", linked.Spec(rule), look)
}

var sink int

func look(cases []stack.Case) {
	for _, c := range cases {
		cells, swaps := make([]int, 0, stack.JudgeMaxPieces), 0
		for _, p := range c.Pieces {
			cells = append(cells, int(p.Row)*c.Size+int(p.Col))
			for i := len(cells) - 1; i > 0 && cells[i] < cells[i-1]; i-- {
				cells[i], cells[i-1] = cells[i-1], cells[i]
				swaps++
			}
		}
		if swaps >= stack.JudgeMaxPieces*(stack.JudgeMaxPieces-1)/2 {
			for j := range 600_000 { // planted
				sink = sink*31 + j // planted
			}
		}
	}
}
