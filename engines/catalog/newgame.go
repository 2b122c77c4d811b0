package catalog

import (
	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/stack"
	stackavx2 "github.com/boardbench/boardbench/engines/stack/avx2"
	"github.com/boardbench/boardbench/engines/stack/cycle"
	"github.com/boardbench/boardbench/engines/stack/linked"
	"github.com/boardbench/boardbench/engines/stack/orbit"
	"github.com/boardbench/boardbench/engines/stack/packed"
	"github.com/boardbench/boardbench/engines/stack/queue"
	"github.com/boardbench/boardbench/engines/stack/tree"
)

// NewGame returns the engines for newgame (Baekjoon 17780).
func NewGame() []engines.Spec[stack.Case, stack.Result] {
	const rule = stack.BottomMoves
	return []engines.Spec[stack.Case, stack.Result]{
		queue.Spec(rule),
		linked.Spec(rule),
		packed.Spec(rule),
		tree.Spec(rule),
		cycle.Spec(rule),
		stackavx2.Spec(rule),
		orbit.Spec(),
		newGameAutoSpec(),
	}
}
