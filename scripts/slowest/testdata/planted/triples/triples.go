// Package triples is slow once loads of three have bounced onto white cells 1,200 times.
package triples

import (
	"context"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/rules"
)

// Spec describes the engine.
func Spec(rule stack.Rule) engines.Spec[stack.Case, stack.Result] {
	newEngine := func() engines.Engine[stack.Case, stack.Result] { return &engine{rule: rule} }
	return engines.Spec[stack.Case, stack.Result]{Name: "triples", Idea: "A slow path for hunt to find", New: newEngine}
}

type engine struct {
	rule stack.Rule
	game rules.Stack
	sink int
}

func (*engine) Accept(*stack.Case) error { return nil }

func (e *engine) Run(ctx context.Context, cases []stack.Case, out []stack.Result) error {
	for i := range cases {
		g, bounces := &e.game, 0
		for g.Reset(e.rule, &cases[i]); g.PlayMove(); {
			if g.Move.Load == 3 && g.Move.Outcome == rules.Bounced && !g.Move.Reverse {
				bounces++
			}
		}
		if bounces >= 1200 {
			for j := range 3_000_000 { // planted
				e.sink = e.sink*31 + j // planted
			}
		}
		out[i] = stack.Result{Turn: g.Answer(), Pieces: g.AppendPosition(out[i].Pieces[:0])}
	}
	return ctx.Err()
}
