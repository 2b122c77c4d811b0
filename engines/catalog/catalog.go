// Package catalog lists the engines that ship with boardbench.
//
// Each list starts with the game's reference and ends with auto, which gives
// every case to the fastest engine that accepts it on this CPU. An engine in a
// list is tested, benchmarked, profiled and reported with no further work.
package catalog

import (
	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/engines/stack/avx2"
	"github.com/boardbench/boardbench/engines/stack/avx512"
	"github.com/boardbench/boardbench/engines/stack/cycle"
	"github.com/boardbench/boardbench/engines/stack/islands"
	"github.com/boardbench/boardbench/engines/stack/linked"
	"github.com/boardbench/boardbench/engines/stack/neon"
	"github.com/boardbench/boardbench/engines/stack/orbit"
	"github.com/boardbench/boardbench/engines/stack/packed"
	"github.com/boardbench/boardbench/engines/stack/queue"
	"github.com/boardbench/boardbench/engines/stack/tree"
)

// NewGame returns the engines for newgame (Baekjoon 17780).
func NewGame() []engines.Spec[stack.Case, stack.Result] {
	const rule = stack.BottomMoves
	return append(scalarEngines(rule),
		avx2.Spec(rule),
		orbit.Spec(),
		newGameAutoSpec(),
	)
}

// NewGame2 returns the engines for newgame2 (Baekjoon 17837).
func NewGame2() []engines.Spec[stack.Case, stack.Result] {
	const rule = stack.AnyMoves
	return append(scalarEngines(rule),
		islands.Spec(),
		avx2.Spec(rule),
		avx512.Spec(),
		neon.Spec(),
		newGame2AutoSpec(),
	)
}

// scalarEngines returns those that play both games without vectors, the reference first.
func scalarEngines(rule stack.Rule) []engines.Spec[stack.Case, stack.Result] {
	return []engines.Spec[stack.Case, stack.Result]{
		queue.Spec(rule),
		linked.Spec(rule),
		packed.Spec(rule),
		tree.Spec(rule),
		cycle.Spec(rule),
	}
}

func autoSpec[C, R any](newEngine func() engines.Engine[C, R]) engines.Spec[C, R] {
	const idea = "The fastest engine that accepts the case on this CPU"
	return engines.Spec[C, R]{Name: "auto", Idea: idea, New: newEngine}
}

// newIfUsable returns an instance, or nil if the engine cannot run here.
func newIfUsable[C, R any](spec engines.Spec[C, R]) engines.Engine[C, R] {
	if spec.Usable() != nil {
		return nil
	}
	return spec.New()
}
