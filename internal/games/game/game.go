// Package game describes each game once, so that the code above the engines can
// be generic and never asks which game it has.
package game

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/gen"
	"github.com/boardbench/boardbench/internal/casefile"
	"github.com/boardbench/boardbench/internal/ui"
)

// A Game has cases of type C and results of type R.
type Game[C, R any] struct {
	Name string
	Rule stack.Rule // who may move; the king game has no use for it

	Engines  []engines.Spec[C, R]
	Families []gen.Family[C]
	Syntax   casefile.Syntax[C]

	ReferenceName, AutoName string   // both are among Engines, and run everywhere
	Outside                 []string // the names of the engines that Add has added

	WithinJudgeLimits func(*C) error
	Equal             func(a, b *R) bool
	AppendCase        func(*C, []byte) []byte
	AppendAnswer      func(*R, []byte) []byte
	AppendAnswers     func([]R, []byte) []byte // AppendAnswer for each, but quicker
	AppendState       func(*R, []byte) []byte  // what --state prints beneath the answer

	// CountMoves sets moves[i] to the moves of cases[i], as the reference plays them.
	CountMoves func(ctx context.Context, cases []C, moves []int64) error
	// MayTakeLong reports whether a case may take far longer than its text takes
	// to read. It is nil for a game that has no such cases.
	MayTakeLong func(*C) bool
	// Override returns a function that sets a case's stack height and turn limit. A value of 0
	// leaves the case's own. Override is nil for a game that has neither.
	Override func(height int, turns int64) func(*C)
	// Resume makes next start where previous ended. It is nil for a game whose
	// cases cannot be played in segments.
	Resume func(previous *R, next *C)
}

// Reference returns the engine that the others must agree with.
func (g *Game[C, R]) Reference() engines.Spec[C, R] { return g.builtin(g.ReferenceName) }

// Auto returns the engine that picks the fastest one for each case.
func (g *Game[C, R]) Auto() engines.Spec[C, R] { return g.builtin(g.AutoName) }

func (g *Game[C, R]) builtin(name string) engines.Spec[C, R] {
	return g.Engines[slices.IndexFunc(g.Engines, func(s engines.Spec[C, R]) bool { return s.Name == name })]
}

// Engine returns the named engine, or an error if it is unknown or cannot run here.
func (g *Game[C, R]) Engine(name string) (engines.Spec[C, R], error) {
	spec, err := find(g.Name+" engine", name, g.Engines, func(s engines.Spec[C, R]) string { return s.Name })
	if err != nil {
		return spec, err
	}
	if err := spec.Usable(); err != nil {
		return spec, fmt.Errorf("engine %s is not available: %w", name, err)
	}
	return spec, nil
}

// Family returns the named family of cases.
func (g *Game[C, R]) Family(name string) (gen.Family[C], error) {
	return find(g.Name+" family", name, g.Families, func(f gen.Family[C]) string { return f.Name })
}

func find[T any](kind, name string, list []T, nameOf func(T) string) (T, error) {
	var known []string
	for _, item := range list {
		if nameOf(item) == name {
			return item, nil
		}
		known = append(known, nameOf(item))
	}
	var none T
	return none, ui.UnknownName(kind, name, known)
}

// Read returns every case in the file at path, or in standard input for "-". It
// calls warn for each answer pasted beneath a case that is not the real one.
func (g *Game[C, R]) Read(ctx context.Context, path string, warn func(string)) ([]C, error) {
	cases, _, err := g.Sample(ctx, path, math.MaxInt, 0, warn)
	return cases, err
}

// Sample is Read that keeps at most so many cases, in the file's order and each as
// likely as any other. The seed decides which. It reads and counts them all, but
// only those that it keeps take memory and have their pasted answers compared.
func (g *Game[C, R]) Sample(ctx context.Context, path string, most int, seed uint64, warn func(string),
) (cases []C, total int64, err error) {
	input, name, err := casefile.Open(path)
	if err != nil {
		return nil, 0, err
	}
	defer func() { _ = input.Close() }() // it was only read
	file, err := casefile.ReadSample(ctx, g.Syntax, name, input, most, seed)
	if err != nil {
		return nil, 0, err
	}
	engine, result := g.Auto().New(), make([]R, 1)
	for _, claim := range file.Claims {
		if err := engine.Run(ctx, file.Cases[claim.Case:][:1], result); err != nil {
			return nil, 0, err
		}
		warning := claim.Warning(name, g.AppendAnswer(&result[0], nil))
		if warning != "" {
			warn(warning)
		}
	}
	return file.Cases, file.Total, nil
}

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
