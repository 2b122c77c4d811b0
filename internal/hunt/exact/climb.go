package exact

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/boardbench/boardbench/internal/rules"
)

// A space is the set of cases that a search moves in.
type space[C any] interface {
	Fresh(random *rules.Random, c *C)
	// Mutate sets child, reusing its memory, to a small change of parent.
	Mutate(random *rules.Random, parent, child *C)
	Clone(c *C) C
}

// A scorer scores a batch of cases for one goroutine. best is the highest score
// so far, and a score below floor need not be exact. The effort that it returns
// is about the number of moves played, and must not depend on the machine.
type scorer[C any] func(ctx context.Context, cases []C, scores []int64, floor, best int64) (effort int64, err error)

// A caseScorer is a scorer of one case at a time.
type caseScorer[C any] func(ctx context.Context, c *C, floor, best int64) (score, effort int64, err error)

func oneByOne[C any](score caseScorer[C]) scorer[C] {
	return func(ctx context.Context, cases []C, scores []int64, floor, best int64) (total int64, err error) {
		for i := 0; i < len(cases) && err == nil; i++ {
			var effort int64
			scores[i], effort, err = score(ctx, &cases[i], floor, best)
			total += effort
		}
		return total, err
	}
}

const (
	poolSize      = 32
	tasksPerRound = 64
	taskEvals     = 256
	taskEffort    = 1 << 20
	freshOneIn    = 16 // tasks, which start from a random case
	mostSlack     = 12 // thousandths of its score that a walk may lose in a step
)

// A climber keeps a pool of the best cases, one for each score, which keeps the
// pool varied. A task takes one of them on a short walk of mutations that may
// lose a little at each step, and hands back the best case that it passed.
type climber[C any] struct {
	space      space[C]
	newScorer  func() scorer[C]
	batch      int    // mutants scored at each step
	perfect    int64  // a score at which a walk may stop
	stream     uint64 // tells apart the random numbers of two climbers in one search
	effort     int64  // after which a task stops
	startsUpTo int64  // an earlier case that scores more is too slow to mutate

	pool   []*Scored[C] // best first
	rounds uint64
}

func newClimber[C any](cases space[C], newScorer func() scorer[C]) *climber[C] {
	return &climber[C]{
		space: cases, newScorer: newScorer, batch: 1,
		perfect: math.MaxInt64, effort: taskEffort, startsUpTo: math.MaxInt64,
	}
}

func (c *climber[C]) startFrom(_ context.Context, earlier Scored[C]) {
	if earlier.Score <= c.startsUpTo {
		c.insert(&earlier)
	}
}

// insert prefers the newer of two cases with one score, so that the pool drifts across plateaus.
func (c *climber[C]) insert(s *Scored[C]) {
	at, found := slices.BinarySearchFunc(c.pool, s.Score, func(e *Scored[C], score int64) int {
		return cmp.Compare(score, e.Score)
	})
	if found {
		c.pool[at] = s
		return
	}
	c.pool = slices.Insert(c.pool, at, s)
	c.pool = c.pool[:min(len(c.pool), poolSize)]
}

type walk[C any] struct {
	best  *Scored[C]
	evals int64
	err   error
}

func (c *climber[C]) round(ctx context.Context, seed uint64, evals int64) (used int64, best *Scored[C], err error) {
	c.rounds++
	each := int64(max(taskEvals, c.batch))
	walks := make([]walk[C], min(tasksPerRound, (evals-1)/each+1))
	inParallel(len(walks), func() func(int) {
		w := walker[C]{climber: c, score: c.newScorer(), mutants: make([]C, c.batch), scores: make([]int64, c.batch)}
		return func(task int) {
			random := rules.NewRandom(seed, c.stream, c.rounds, uint64(task))
			walks[task] = w.walk(ctx, &random, min(each, evals-int64(task)*each))
		}
	})
	for _, w := range walks {
		used, err = used+w.evals, cmp.Or(err, w.err)
		if w.best != nil {
			c.insert(w.best)
		}
	}
	if len(c.pool) > 0 {
		best = c.pool[0]
	}
	return used, best, err
}

// inParallel runs tasks 0 to count-1 on all cores. newWorker is called once a goroutine.
func inParallel(count int, newWorker func() func(task int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(count, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			work := newWorker()
			for task := int(next.Add(1)) - 1; task < count; task = int(next.Add(1)) - 1 {
				work(task)
			}
		})
	}
	workers.Wait()
}

type walker[C any] struct {
	*climber[C]
	score   scorer[C]
	mutants []C
	scores  []int64
}

func (w *walker[C]) walk(ctx context.Context, random *rules.Random, evals int64) (result walk[C]) {
	here, leader := Scored[C]{Score: unfit}, int64(unfit)
	if len(w.pool) > 0 {
		leader = w.pool[0].Score
		if !random.OneIn(freshOneIn) {
			parent := favourFirst(random, w.pool)
			here = Scored[C]{w.space.Clone(&parent.Case), parent.Score}
		}
	}
	for effort := int64(0); result.evals < evals && effort < w.effort && ctx.Err() == nil; {
		mutants := w.mutants[:min(int64(w.batch), evals-result.evals)]
		for i := range mutants {
			if here.Score == unfit {
				w.space.Fresh(random, &mutants[i])
			} else {
				w.space.Mutate(random, &here.Case, &mutants[i])
			}
		}
		floor := lessSlack(random, here.Score)
		spent, err := w.score(ctx, mutants, w.scores, floor, leader)
		result.err = cmp.Or(err, ctx.Err())
		if result.err != nil {
			break
		}
		effort, result.evals = effort+spent, result.evals+int64(len(mutants))
		score := slices.Max(w.scores[:len(mutants)])
		if score == unfit || score < floor {
			continue
		}
		chosen := &mutants[slices.Index(w.scores, score)]
		here.Case, *chosen, here.Score = *chosen, here.Case, score
		if result.best == nil || score >= result.best.Score {
			result.best = &Scored[C]{w.space.Clone(&here.Case), score}
		}
		if score >= w.perfect {
			break
		}
	}
	return result
}

// favourFirst picks from a list, the more often the nearer its head.
func favourFirst[T any](random *rules.Random, list []T) T {
	return list[min(random.Below(len(list)), random.Below(len(list)))]
}

func lessSlack(random *rules.Random, score int64) int64 {
	if score <= 0 {
		return score
	}
	slack := int64(random.Below(mostSlack))
	return score - score/1000*slack - score%1000*slack/1000
}
