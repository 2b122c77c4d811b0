package catalog

import (
	"context"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/king/avx2"
	"github.com/boardbench/boardbench/engines/king/bitboard"
	"github.com/boardbench/boardbench/engines/king/pairs"
	"github.com/boardbench/boardbench/engines/king/table"
)

type kingEngine = engines.Engine[king.Case, king.Result]

const (
	// fewestKingLanes is how many cases repay a vector's step.
	fewestKingLanes = 6
	// tableLanes is how many cases table plays side by side.
	tableLanes = 4
	// From longKingCase moves, chunks of one case beat cases side by side.
	longKingCase = 1 << 15
	// From middlingKingCase moves, chunks beat playing a case straight through.
	middlingKingCase = 1 << 12
)

// kingAuto gives many cases, or a long one, to the vector engine. Without one, long cases go to
// pairs and the others to table. A few short ones go to bitboard, which needs no preparing.
type kingAuto struct {
	vector                 kingEngine // nil if there is none
	table, pairs, bitboard kingEngine
}

func kingAutoSpec() engines.Spec[king.Case, king.Result] {
	return autoSpec(func() kingEngine {
		return &kingAuto{newIfUsable(avx2.Spec()), table.Spec().New(), pairs.Spec().New(), bitboard.Spec().New()}
	})
}

func (*kingAuto) Accept(*king.Case) error { return nil }

func (a *kingAuto) Run(ctx context.Context, cases []king.Case, out []king.Result) error {
	for len(cases) > 0 {
		engine, count := a.choose(cases)
		if err := engine.Run(ctx, cases[:count], out[:count]); err != nil {
			return err
		}
		cases, out = cases[count:], out[count:]
	}
	return nil
}

// choose returns the engine for the first of the cases, and how many it takes.
func (a *kingAuto) choose(cases []king.Case) (_ kingEngine, count int) {
	if a.vector != nil && len(cases) >= fewestKingLanes {
		return a.vector, len(cases)
	}
	for count < len(cases) && len(cases[count].Moves) < longKingCase {
		count++
	}
	switch {
	case count >= tableLanes:
		return a.table, count / tableLanes * tableLanes
	case count == 0 && a.vector != nil:
		return a.vector, 1
	case len(cases[0].Moves) >= middlingKingCase:
		return a.pairs, 1
	}
	return a.bitboard, 1
}
