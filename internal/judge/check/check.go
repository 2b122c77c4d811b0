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

	"golang.org/x/sync/errgroup"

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

	Solution Solution
	Jobs     int // runs at a time
	Seed     uint64
	Time     time.Duration // for the search, and as much again for Explain
	Own      []Test[C]     // the user's cases
	Ran      func()        // if not nil, called after every run, from any goroutine
	Warn     func(string)  // called from any goroutine

	indented sync.Once // the warning of leading blanks
}

// A Solution is a program.Program.
type Solution interface {
	Run(ctx context.Context, input []byte) (program.Run, error)
	Probe(ctx context.Context, input []byte) (program.Reading, error)
	TimePatiently(ctx context.Context, input []byte) (took time.Duration, ended bool, err error)
	Limit() time.Duration
}

// Stack returns a checker for a stacking game.
func Stack(g *game.Stack) *Checker[stack.Case, stack.Result] {
	rule := g.Rule
	return newChecker(g, smallcase.Stack(rule), replay.Stack(rule))
}

// King returns a checker for the king game.
func King(g *game.King) *Checker[king.Case, king.Result] {
	return newChecker(g, smallcase.King(), replay.King())
}

func newChecker[C, R any](g *game.Game[C, R], space smallcase.Space[C], r replay.Game[C]) *Checker[C, R] {
	return &Checker[C, R]{Game: g, faults: r.Faults, space: space, replay: r}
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

// A Tally counts the cases that passed, by where they came from.
type Tally struct{ Pack, Own, Generated int }

func (t Tally) String() string {
	own := ""
	if t.Own > 0 {
		own = fmt.Sprintf(", %d of yours", t.Own)
	}
	total := t.Pack + t.Own + t.Generated
	return fmt.Sprintf("%d cases (%d from the pack%s, %d generated)", total, t.Pack, own, t.Generated)
}

// Search runs the whole pack, all the user's cases, and then generated cases
// until the time is up. It returns the first failure in that order, or nil. A program
// that fails before it takes its input is an error, since no case is to blame.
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
		trial, err := ch.try(ctx, ch.nthTest(given, n))
		if err != nil || trial.Verdict != Accepted {
			return trial, err
		}
		passed.Add(1)
		return nil, nil
	})
	n := int(passed.Load())
	if failure != nil && err == nil {
		err = ch.examine(ctx, failure, packed)
	}
	return failure, Tally{min(n, len(packed)), min(max(n-len(packed), 0), len(ch.Own)), max(n-len(given), 0)}, err
}

// nthTest returns one of the given tests, or past their end a generated one.
func (ch *Checker[C, R]) nthTest(given []Test[C], n int) Test[C] {
	if n < len(given) {
		return given[n]
	}
	n -= len(given)
	return ch.test(fmt.Sprintf("generated case %d of seed %d", n+1, ch.Seed), ch.space.Nth(ch.Seed, n))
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
func firstOf[T, U any](ctx context.Context, jobs int, items iter.Seq[T], try func(context.Context, T) (*U, error),
) (result *U, index int, err error) {
	var group errgroup.Group
	group.SetLimit(jobs)
	var lock sync.Mutex // guards the results
	var settled atomic.Bool
	count := 0
	for item := range items {
		if settled.Load() || ctx.Err() != nil {
			break
		}
		i := count
		count++
		group.Go(func() error {
			found, tryErr := try(ctx, item)
			lock.Lock()
			defer lock.Unlock()
			if (found != nil || tryErr != nil) && (!settled.Swap(true) || i < index) {
				result, index, err = found, i, tryErr
			}
			return nil
		})
	}
	_ = group.Wait() // the errors are kept above, in order
	if !settled.Load() {
		err = ctx.Err()
	}
	return result, index, err
}
