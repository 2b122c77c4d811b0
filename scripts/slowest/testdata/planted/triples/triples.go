// Package triples is slow once loads of three have bounced onto white cells 1,200 times.
package triples

import (
	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/engines/stack/linked"
	"github.com/boardbench/boardbench/internal/games/rules"
	"github.com/boardbench/boardbench/scripts/slowest/testdata/planted"
)

// Spec describes the engine.
func Spec(rule stack.Rule) engines.Spec[stack.Case, stack.Result] {
	return planted.Spec("triples", linked.Spec(rule), func(cases []stack.Case) { look(rule, cases) })
}

var sink int

func look(rule stack.Rule, cases []stack.Case) {
	for i := range cases {
		bounces := 0
		rules.WithStack(rule, &cases[i], func(g *rules.Stack) {
			for g.PlayMove() {
				if g.Move.Load == 3 && g.Move.Outcome == rules.Bounced && !g.Move.Reverse {
					bounces++
				}
			}
		})
		if bounces >= 1200 {
			for j := range 2_000_000 { // planted
				sink = sink*31 + j // planted
			}
		}
	}
}
