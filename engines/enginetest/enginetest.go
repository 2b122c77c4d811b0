// Package enginetest holds any engine to the contract of package engines, in the
// manner of testing/fstest: one call for each game, which returns an error.
//
//	func TestEngine(t *testing.T) {
//		if err := enginetest.NewGame2(myengine.Spec()); err != nil {
//			t.Fatal(err)
//		}
//	}
//
// The engine must
//
//   - accept every case that the judge could set (it may decline any other);
//   - give the reference's answer and final state, in batches of any length and mix;
//   - leave the cases as they were, overwrite whatever out held, and keep no hold on either;
//   - share no scratch memory between instances;
//   - stop when its context is cancelled, before or during a run, and work afterwards;
//   - allocate nothing when it plays a batch again, unless it is a reference or its Spec sets Allocates.
//
// A panic or a run that never returns is reported as an error too, though the
// goroutine of the latter cannot be stopped. The cases are seeded, so a failure
// repeats. Allocations are counted for the whole process: do not call these
// functions from parallel tests.
package enginetest

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
)

// NewGame tests an engine for newgame (Baekjoon 17780). It returns the first fault
// that it finds, with the failing case in the judge's input format.
func NewGame(spec engines.Spec[stack.Case, stack.Result]) error {
	return newGameSuite().check(spec, patience)
}

// NewGame2 is like [NewGame], for newgame2 (Baekjoon 17837).
func NewGame2(spec engines.Spec[stack.Case, stack.Result]) error {
	return newGame2Suite().check(spec, patience)
}

// King is like [NewGame], for king (Baekjoon 1063).
func King(spec engines.Spec[king.Case, king.Result]) error {
	return kingSuite().check(spec, patience)
}

// patience is how long one call may take. It allows for an emulator on a busy machine.
const patience = time.Minute

var (
	newGameSuite  = sync.OnceValue(func() *stackingSuite { return buildStackingSuite(stack.BottomMoves) })
	newGame2Suite = sync.OnceValue(func() *stackingSuite { return buildStackingSuite(stack.AnyMoves) })
	kingSuite     = sync.OnceValue(buildKingSuite)
)

// A sample is a case with the reference's result.
type sample[C, R any] struct {
	input C
	want  R
}

// A suite is one game's cases with their right results, and the functions with which the checks
// handle that game's types. Several trials may share a suite, so nothing writes to it.
type suite[C, R any] struct {
	reference string
	samples   []sample[C, R] // small ones first, so that a failure is easy to read
	longRuns  func() []longRun[C]

	judgeLimits func(*C) error
	copyCase    func(dst, src *C) // reuses the memory of dst
	sameCase    func(a, b *C) bool
	sameResult  func(a, b *R) bool
	soil        func(r *R, kind int) // fills r with one of several kinds of rubbish
	caseText    func(*C, []byte) []byte
	resultText  func(*R) string
}

func (s *suite[C, R]) check(spec engines.Spec[C, R], patience time.Duration) error {
	if spec.Name == "" || spec.New == nil {
		return fmt.Errorf("engine %q: %w", spec.Name, errIncompleteSpec)
	}
	if err := spec.Usable(); err != nil {
		return fmt.Errorf("engine %q: not available: %w", spec.Name, err)
	}
	t := &trial[C, R]{suite: s, spec: spec, patience: patience}
	for _, step := range []struct {
		name string
		run  func() error
	}{
		{"accepting cases", t.acceptance},
		{"batches", t.batches},
		{"two instances at once", t.twoInstances},
		{"cancellation", t.cancellation},
		{"allocation", t.allocation},
	} {
		if err := step.run(); err != nil {
			return fmt.Errorf("engine %q: %s: %w", spec.Name, step.name, err)
		}
	}
	return nil
}

func solveAll[C, R any](reference engines.Engine[C, R], cases []C) []sample[C, R] {
	samples := make([]sample[C, R], len(cases))
	for i, c := range cases {
		samples[i] = sample[C, R]{c, solve(reference, c)}
	}
	return samples
}

func solve[C, R any](reference engines.Engine[C, R], c C) R {
	var out [1]R
	if err := reference.Run(context.Background(), []C{c}, out[:]); err != nil {
		panic(err) // a reference fails only when it is cancelled
	}
	return out[0]
}
