package bench_test

import (
	"context"
	"fmt"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/enginetest"
	"github.com/boardbench/boardbench/engines/king"
)

// mine is an engine of your own, in your own module.
type mine struct{}

func (mine) Accept(*king.Case) error { return nil }

func (mine) Run(ctx context.Context, cases []king.Case, out []king.Result) error {
	for i, c := range cases {
		out[i] = king.Result{King: c.King, Stone: c.Stone}
		for j, move := range c.Moves {
			if j%65536 == 0 && ctx.Err() != nil {
				return ctx.Err()
			}
			out[i] = play(out[i], move)
		}
	}
	return ctx.Err()
}

func play(from king.Result, move king.Move) king.Result {
	step := func(s king.Square) (king.Square, bool) {
		cols, rows := move.Step()
		col, row := s.Col()+cols, s.Row()+rows
		return king.At(col, row), uint(col|row) < 8
	}
	next, onBoard := step(from.King)
	to := king.Result{King: next, Stone: from.Stone}
	if onBoard && next == from.Stone {
		to.Stone, onBoard = step(from.Stone)
	}
	if !onBoard {
		return from
	}
	return to
}

// An outside engine is first held to the contract, in a Test function. It is then
// timed beside ours in a Benchmark function, as the package's comment shows.
func Example() {
	fmt.Println("faults:", enginetest.King(mineSpec()))
	// Output:
	// faults: <nil>
}

func mineSpec() engines.Spec[king.Case, king.Result] {
	return engines.Spec[king.Case, king.Result]{
		Name: "mine",
		New:  func() engines.Engine[king.Case, king.Result] { return mine{} },
	}
}
