package catalog

import (
	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/king/grid"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/engines/stack/queue"
)

const autoIdea = "The fastest engine that accepts the case on this CPU"

func stackAuto(rule stack.Rule) engines.Spec[stack.Case, stack.Result] {
	return engines.Spec[stack.Case, stack.Result]{Name: "auto", Idea: autoIdea, New: queue.Spec(rule).New}
}

func kingAuto() engines.Spec[king.Case, king.Result] {
	return engines.Spec[king.Case, king.Result]{Name: "auto", Idea: autoIdea, New: grid.Spec().New}
}
