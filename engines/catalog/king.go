package catalog

import (
	"cmp"
	"context"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/king/avx2"
	"github.com/boardbench/boardbench/engines/king/bitboard"
	"github.com/boardbench/boardbench/engines/king/bitslice"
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
		bitslice.Spec(),
		avx2.Spec(),
		neon.Spec(),
		kingAutoSpec(),
	}
}

type kingEngine = engines.Engine[king.Case, king.Result]

// Each threshold is where the times of the two engines cross on random moves, rounded. They were
// found on a Zen 3, for cases of 8 to 130,000 moves in batches of 1 to 48.
const (
	// fewestAVX2Cases is how many cases repay a step of avx2.
	fewestAVX2Cases = 8
	// fewestBusyLanes is how many of the 64 lanes must be busy, on average, to repay a step of bitslice.
	// neon takes fewer instructions for a step, so the number is safe for neon too.
	fewestBusyLanes = 40
	// From longKingCase moves, chunks of one case beat cases side by side.
	longKingCase = 1 << 15
	// From middlingKingCase moves, chunks beat playing a case straight through.
	middlingKingCase = 1 << 12
)

// tableLanes is how many cases table plays side by side.
const tableLanes = 4

// kingAuto takes the first of these rules that fits:
//
//  1. With AVX2, a batch of several cases goes to avx2.
//  2. A long case goes to avx2, or without AVX2 to pairs.
//  3. Shorter cases that keep most of 64 lanes busy go to neon, or without NEON to bitslice.
//  4. Four cases in a row go to table.
//  5. A case of middling length goes to pairs, and a short one to bitboard, which needs no preparing.
type kingAuto struct {
	avx2 kingEngine // nil if it cannot run here

	long, lanes, table, pairs, bitboard kingEngine
}

func kingAutoSpec() engines.Spec[king.Case, king.Result] { return autoSpec(newKingAuto) }

func newKingAuto() kingEngine {
	a := &kingAuto{
		avx2: newIfUsable(avx2.Spec()), lanes: newIfUsable(neon.Spec()),
		table: table.Spec().New(), pairs: pairs.Spec().New(), bitboard: bitboard.Spec().New(),
	}
	a.long = cmp.Or(a.avx2, a.pairs)
	if a.lanes == nil {
		a.lanes = bitslice.Spec().New()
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
	if a.avx2 != nil && len(cases) >= fewestAVX2Cases {
		return a.avx2, len(cases)
	}
	total, longest := 0, 1
	for ; count < len(cases) && len(cases[count].Moves) < longKingCase; count++ {
		total += len(cases[count].Moves)
		longest = max(longest, len(cases[count].Moves))
	}
	switch {
	case count == 0:
		return a.long, 1
	case total >= fewestBusyLanes*longest:
		return a.lanes, count
	case count >= tableLanes:
		return a.table, count / tableLanes * tableLanes
	case len(cases[0].Moves) >= middlingKingCase:
		return a.pairs, 1
	}
	return a.bitboard, 1
}
