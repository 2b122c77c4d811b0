package game

import (
	"cmp"
	"errors"
	"slices"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
)

// A SpecFunc is what an engine's package exports as Spec.
type SpecFunc interface {
	func() engines.Spec[king.Case, king.Result] | func(stack.Rule) engines.Spec[stack.Case, stack.Result]
}

// Add puts the engine of the named outside package in the games that it plays.
func Add[F SpecFunc](s Set, packageName string, spec F) {
	switch spec := any(spec).(type) {
	case func() engines.Spec[king.Case, king.Result]:
		s.King.addOutside(packageName, spec())
	case func(stack.Rule) engines.Spec[stack.Case, stack.Result]:
		s.NewGame.addOutside(packageName, spec(s.NewGame.Rule))
		s.NewGame2.addOutside(packageName, spec(s.NewGame2.Rule))
	}
}

// addOutside puts the package's name before an engine's name that is taken, as a copy of ours would have.
func (g *Game[C, R]) addOutside(packageName string, spec engines.Spec[C, R]) {
	spec.Name = cmp.Or(spec.Name, packageName)
	for slices.ContainsFunc(g.Engines, func(other engines.Spec[C, R]) bool { return other.Name == spec.Name }) {
		spec.Name = packageName + "." + spec.Name
	}
	if spec.New == nil {
		spec.Available = func() error { return errors.New("its Spec has no New") }
	}
	g.Engines, g.Outside = append(g.Engines, spec), append(g.Outside, spec.Name)
}

// AppendResult appends the answer and the final state. Two results are equal if this text is.
func (g *Game[C, R]) AppendResult(r *R, text []byte) []byte {
	return g.AppendState(r, g.AppendAnswer(r, text))
}
