// Package check judges a solution, and makes its failure easy to understand: a
// small case, and the likely mistake.
package check

import (
	"context"
	"fmt"
	"iter"
	"sync"
	"sync/atomic"
	"time"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/games/smallcase"
	"github.com/boardbench/boardbench/internal/judge/faults"
	"github.com/boardbench/boardbench/internal/judge/pack"
	"github.com/boardbench/boardbench/internal/judge/replay"
	"github.com/boardbench/boardbench/internal/measure/program"
)

// A Checker tries one solution to one game. Stack and King set what belongs to
// the game, and the caller sets the rest.
type Checker[C, R any] struct {
	Game   *game.Game[C, R]
	faults faults.Set[C]
	space  smallcase.Space[C]
	replay replay.Game[C]

	Run  func(ctx context.Context, input []byte) (program.Run, error)
	Jobs int // runs at a time
	Seed uint64
	Time time.Duration // for the search, and as much again for Explain
	Own  []Test[C]     // the user's cases
	Ran  func()        // if not nil, called after every run, from any goroutine
}

// Stack returns a checker for a stacking game.
func Stack(g *game.Stack) *Checker[stack.Case, stack.Result] {
	rule := game.RuleOf(g)
	return &Checker[stack.Case, stack.Result]{Game: g, faults: faults.Stack(rule), space: smallcase.Stack(rule), replay: replay.Stack(rule)}
}

// King returns a checker for the king game.
func King(g *game.King) *Checker[king.Case, king.Result] {
	return &Checker[king.Case, king.Result]{Game: g, faults: faults.King(), space: smallcase.King(), replay: replay.King()}
}

// A Test is a case and what the program should print for it.
type Test[C any] struct {
	Name     string // says where the case is from
	Case     C
	Expected string // tokens, with a space between them
	// ByRules is the right answer if Expected, which is then from a file, is not.
	ByRules string
}

func (ch *Checker[C, R]) test(name string, c C) Test[C] {
	return Test[C]{Name: name, Case: c, Expected: ch.faults.Answer(&c)}
}

// Describe gives the dimensions of a case.
func (ch *Checker[C, R]) Describe(c *C) string { return ch.space.Describe(c) }

// A Tally counts the cases that passed, by where they came from.
type Tally struct{ Pack, Own, Generated int }

// Search runs the whole pack, all the user's cases, and then generated cases
// until the time is up. It returns the first failure in that order, or nil.
func (ch *Checker[C, R]) Search(ctx context.Context) (*Trial[C], Tally, error) {
	deadline := time.Now().Add(ch.Time)
	packed, err := ch.packTests(ctx)
	if err != nil {
		return nil, Tally{}, err
	}
	given := append(packed, ch.Own...)
	numbers := func(yield func(int) bool) {
		for n := 0; (n < len(given) || time.Now().Before(deadline)) && yield(n); n++ {
		}
	}
	var passed atomic.Int64
	failure, _, err := firstOf(ctx, ch.Jobs, numbers, func(ctx context.Context, n int) (*Trial[C], error) {
		var test Test[C]
		if generated := n - len(given); generated < 0 {
			test = given[n]
		} else {
			test = ch.test(fmt.Sprintf("generated case %d of seed %d", generated+1, ch.Seed), ch.space.Nth(ch.Seed, generated))
		}
		trial, err := ch.try(ctx, test)
		if err != nil || trial.Verdict != Accepted {
			return trial, err
		}
		passed.Add(1)
		return nil, nil
	})
	n := int(passed.Load())
	return failure, Tally{min(n, len(packed)), min(max(n-len(packed), 0), len(ch.Own)), max(n-len(given), 0)}, err
}

func (ch *Checker[C, R]) packTests(ctx context.Context) (tests []Test[C], err error) {
	entries, err := pack.Load(ctx, ch.Game)
	for _, entry := range entries {
		tests = append(tests, ch.test("pack case "+entry.Name, entry.Case))
	}
	return tests, err
}

// firstOf tries the items, several at a time, and returns the first result in
// their order that is not nil, with its index. So the number of jobs changes
// nothing but the time.
func firstOf[T, U any](ctx context.Context, jobs int, items iter.Seq[T], try func(context.Context, T) (*U, error)) (*U, int, error) {
	type attempt struct {
		result *U
		err    error
		done   chan struct{}
	}
	attempts, stop := context.WithCancel(ctx)
	var workers sync.WaitGroup
	defer workers.Wait()
	defer stop()

	// The queue lets the other jobs get a little way past one slow run.
	queue, free := make(chan *attempt, 8*jobs), make(chan struct{}, jobs)
	var settled atomic.Bool // an attempt has succeeded, so later items do not matter
	workers.Go(func() {
		defer close(queue)
		for item := range items {
			free <- struct{}{}
			if settled.Load() || attempts.Err() != nil {
				return
			}
			a := &attempt{done: make(chan struct{})}
			workers.Go(func() {
				if a.result, a.err = try(attempts, item); a.result != nil || a.err != nil {
					settled.Store(true)
				}
				<-free
				close(a.done)
			})
			select {
			case queue <- a:
			case <-attempts.Done():
			}
		}
	})
	index := 0
	for a := range queue {
		if <-a.done; a.result != nil || a.err != nil {
			return a.result, index, a.err
		}
		index++
	}
	return nil, index, ctx.Err()
}
