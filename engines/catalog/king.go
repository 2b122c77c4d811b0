package catalog

import (
	"context"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/internal/lanes"
	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/king/avx2"
	"github.com/boardbench/boardbench/engines/king/bitboard"
	"github.com/boardbench/boardbench/engines/king/grid"
	"github.com/boardbench/boardbench/engines/king/neon"
	"github.com/boardbench/boardbench/engines/king/pairs"
	"github.com/boardbench/boardbench/engines/king/table"
)

// King returns the engines for king (Baekjoon 1063).
func King() []engines.Spec[king.Case, king.Result] {
	return []engines.Spec[king.Case, king.Result]{
		grid.Spec(),
		bitboard.Spec(),
		table.Spec(),
		pairs.Spec(),
		avx2.Spec(),
		neon.Spec(),
		kingAutoSpec(),
	}
}

type kingEngine = engines.Engine[king.Case, king.Result]

const (
	// fewestAVX2Cases is how many cases repay a vector's step.
	fewestAVX2Cases = 6
	// tableLanes is how many cases table plays side by side.
	tableLanes = 4
	// From longKingCase moves, chunks of one case beat cases side by side.
	longKingCase = 1 << 15
	// From middlingKingCase moves, chunks beat playing a case straight through.
	middlingKingCase = 1 << 12
)

// kingAuto gives many cases, or a long one, to a vector engine. Without one, long cases go to
// pairs and the others to table. A few short ones go to bitboard, which needs no preparing.
type kingAuto struct {
	many   kingEngine // nil without vectors
	fewest int        // cases that count as many

	long, table, pairs, bitboard kingEngine
}

func kingAutoSpec() engines.Spec[king.Case, king.Result] { return autoSpec(newKingAuto) }

func newKingAuto() kingEngine {
	a := &kingAuto{table: table.Spec().New(), pairs: pairs.Spec().New(), bitboard: bitboard.Spec().New()}
	a.many, a.fewest = newIfUsable(avx2.Spec()), fewestAVX2Cases
	a.long = a.many
	if a.many == nil {
		// neon gets only what scripts/estimate finds it twice as fast on, which one long case need not be.
		a.many, a.fewest, a.long = newIfUsable(neon.Spec()), lanes.KingLanes, a.pairs
	}
	return a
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
	if a.many != nil && len(cases) >= a.fewest {
		return a.many, len(cases)
	}
	for count < len(cases) && len(cases[count].Moves) < longKingCase {
		count++
	}
	switch {
	case count >= tableLanes:
		return a.table, count / tableLanes * tableLanes
	case count == 0:
		return a.long, 1
	case len(cases[0].Moves) >= middlingKingCase:
		return a.pairs, 1
	}
	return a.bitboard, 1
}
