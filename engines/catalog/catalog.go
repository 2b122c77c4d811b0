// Package catalog lists the engines that ship with boardbench.
//
// Each list starts with the game's reference and ends with auto, which gives
// every case to the fastest engine that accepts it on this CPU. An engine in a
// list is tested, benchmarked, profiled and reported with no further work.
package catalog

import (
	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/king"
	kingavx2 "github.com/boardbench/boardbench/engines/king/avx2"
	"github.com/boardbench/boardbench/engines/king/bitboard"
	"github.com/boardbench/boardbench/engines/king/grid"
	"github.com/boardbench/boardbench/engines/king/table"
	"github.com/boardbench/boardbench/engines/stack"
	stackavx2 "github.com/boardbench/boardbench/engines/stack/avx2"
	"github.com/boardbench/boardbench/engines/stack/cycle"
	"github.com/boardbench/boardbench/engines/stack/linked"
	"github.com/boardbench/boardbench/engines/stack/packed"
	"github.com/boardbench/boardbench/engines/stack/queue"
	"github.com/boardbench/boardbench/engines/stack/tree"
)

// NewGame returns the engines for newgame (Baekjoon 17780).
func NewGame() []engines.Spec[stack.Case, stack.Result] { return stacking(stack.BottomMoves) }

// NewGame2 returns the engines for newgame2 (Baekjoon 17837).
func NewGame2() []engines.Spec[stack.Case, stack.Result] { return stacking(stack.AnyMoves) }

func stacking(rule stack.Rule) []engines.Spec[stack.Case, stack.Result] {
	return []engines.Spec[stack.Case, stack.Result]{
		queue.Spec(rule),
		linked.Spec(rule),
		packed.Spec(rule),
		tree.Spec(rule),
		cycle.Spec(rule),
		stackavx2.Spec(rule),
		stackAutoSpec(rule),
	}
}

// King returns the engines for king (Baekjoon 1063).
func King() []engines.Spec[king.Case, king.Result] {
	return []engines.Spec[king.Case, king.Result]{
		grid.Spec(),
		bitboard.Spec(),
		table.Spec(),
		kingavx2.Spec(),
		kingAutoSpec(),
	}
}
