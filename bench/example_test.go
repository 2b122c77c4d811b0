package bench_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/boardbench/boardbench/bench"
	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/catalog"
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

// This example tests an outside engine and benchmarks it against ours. In a test
// file, the first step is the body of a Test function, and the second the body
// of a Benchmark function, which "go test -bench ." prints for benchstat.
func Example() {
	spec := engines.Spec[king.Case, king.Result]{
		Name: "mine",
		New:  func() engines.Engine[king.Case, king.Result] { return mine{} },
	}

	fmt.Println("faults:", enginetest.King(spec))

	timed := testing.Benchmark(func(b *testing.B) {
		bench.King(b, append(catalog.King(), spec)...)
	})
	fmt.Println("timed:", timed.N > 0)
	// Output:
	// faults: <nil>
	// timed: true
}
