// Package bitboard keeps the king and the stone as 64-bit boards with one bit
// set. A move is a rotation, and an edge mask says who cannot make it.
//
// It has no branch on the moves, so every case costs the same: a chain of a few
// dependent instructions a move. It needs no memory and no warming up, and loses
// to engines that play several cases, or parts of one, at once.
package bitboard

import (
	"context"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/king/internal/play"
)

// Spec describes the engine.
func Spec() engines.Spec[king.Case, king.Result] {
	return engines.Spec[king.Case, king.Result]{
		Name: "bitboard",
		Idea: "King and stone as 64-bit boards, with rotations and edge masks",
		New:  func() engines.Engine[king.Case, king.Result] { return engine{} },
	}
}

type engine struct{}

func (engine) Accept(*king.Case) error { return nil }

func (engine) Run(ctx context.Context, cases []king.Case, out []king.Result) error {
	clock := play.NewClock(ctx)
	for i, c := range cases {
		at, moves := king.Result{King: c.King, Stone: c.Stone}, c.Moves
		for more := true; more; more = len(moves) > 0 {
			n := min(len(moves), play.Stretch)
			if err := clock.Spend(n + 1); err != nil {
				return err
			}
			at, moves = play.Bitboards(at, moves[:n]), moves[n:]
		}
		out[i] = at
	}
	return nil
}
