package sampler

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/measure/host"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/rounds"
	"github.com/boardbench/boardbench/internal/measure/stats"
)

const (
	// sliceTime is how long a scout's slice lasts if nothing speaks for more.
	sliceTime = 2 * time.Millisecond
	// parallelSliceTime leaves the waking of other cores a small part of the slice.
	parallelSliceTime = 10 * time.Millisecond
	// longestSlice bounds what is played to outweigh a slow set-up.
	longestSlice = 250 * time.Millisecond
	// mostOps is package testing's own bound on b.N.
	mostOps = 1_000_000_000
)

// A scout plays one long-lived process of a benchmark, to learn its habit.
type scout struct {
	*process
	habit
	length time.Duration // for which to watch

	one     slice // a call of one op, in a warm process
	target  time.Duration
	watched []slice
	usesCPU bool // once it is known that the CPU clock suits
}

// scout learns the benchmark's habit, in about the given time if the benchmark is a plain one.
// A benchmark that fails may depend on any that go test runs before it, so it is tried again after them all.
func (b *Benchmark) scout(ctx context.Context, length time.Duration) (err error) {
	if b.habit != nil {
		return nil
	}
	b.habit, err = b.scoutOnce(ctx, length)
	if _, failed := errors.AsType[*rounds.Failure](err); failed && len(b.prelude) < len(b.earlier) {
		b.prelude = b.earlier
		b.habit, err = b.scoutOnce(ctx, length)
	}
	return err
}

func (b *Benchmark) scoutOnce(ctx context.Context, length time.Duration) (*habit, error) {
	began := time.Now()
	p, err := b.serve(ctx, b.Binary.Program.Path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = p.finish() }() // after a failure, which is the error to report
	s := &scout{process: p, length: length}
	if _, err := s.play(1); err != nil { // which holds any lazy start
		return nil, err
	}
	s.start = time.Since(began)
	for _, step := range []func() error{s.grow, s.watch, s.lengthen} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	s.peakBytes = host.PeakBytes(p.command.Process.Pid)
	if err := p.finish(); err != nil {
		return nil, err
	}
	return &s.habit, nil
}

// probe plays a slice, and has the hook look at the threads before it and after it.
func (s *scout) probe(ops int) (slice, error) {
	e, err := s.ask(fmt.Sprint("probe ", ops))
	return e.slice, err
}

// unhindered returns about what a wall time would have been, had no other program wanted the core.
func (p slice) unhindered(wall, cpu time.Duration) time.Duration {
	return max(1, min(cpu, wall), wall-p.Queued)
}

func (p slice) whole() time.Duration { return p.unhindered(p.WholeWall, p.WholeCPU) }

func (s *scout) timed(p slice) time.Duration {
	if s.usesCPU {
		return max(1, p.CPU)
	}
	return p.unhindered(p.Wall, p.CPU)
}

// size returns how long a slice counts as. One that stops its timer all the time is mostly untimed.
func (s *scout) size(p slice) time.Duration { return max(s.timed(p), (p.whole()-s.overhead)/4) }

// least returns the shortest of a few slices, since an upset can only lengthen one. The cheaper they are, the more it plays.
func (s *scout) least(ops int) (slice, error) {
	best, err := s.probe(ops)
	tries := 1
	switch {
	case best.whole() < sliceTime/4:
		tries = 5
	case best.whole() < 10*sliceTime:
		tries = 2
	}
	for ; tries > 1 && err == nil; tries-- {
		var next slice
		if next, err = s.probe(ops); s.size(next) < s.size(best) {
			best = next
		}
	}
	return best, err
}

// grow finds how many ops make a slice, and whether each call of the benchmark pays for a set-up.
//
// From a call of one op alone, a slow op cannot be told from a set-up that the timer includes.
// So the calls grow until their ops outweigh that first call.
func (s *scout) grow() (err error) {
	if s.one, err = s.least(1); err != nil {
		return err
	}
	first := s.timed(s.one)
	s.loops = s.one.Looping
	s.ops, s.target = 1, sliceTime
	if s.one.RanParallel {
		s.target = parallelSliceTime
	}
	own, ownsTime := s.one.Metrics[result.TimeUnit]
	s.noTime, s.ownsTime = ownsTime && own <= 0, ownsTime && own > 0
	goal := s.target
	if !s.loops {
		s.overhead = max(0, s.one.whole()-first)
		s.target = max(s.target, min(s.overhead, longestSlice))
		if first < 2*longestSlice { // go test, too, takes a call of a second as it comes
			goal = max(s.target, 3*first)
		}
	}

	last := s.one
	for s.size(last) < goal*3/4 {
		if last.Ops == mostOps {
			s.ignoresN = true
			s.target = 0
			s.cautions = append(s.cautions, "It seems to ignore b.N, so an op is one call of its function.")
			return nil
		}
		factor := 100.0
		if gained := s.size(last) - first; last.Ops == 1 {
			factor = min(factor, math.Ceil(float64(goal)/float64(first)))
		} else if gained > first/4 {
			factor = min(factor, max(1.2, float64(goal-first)/float64(gained)))
		}
		if last, err = s.least(int(min(mostOps, math.Ceil(factor*float64(last.Ops))))); err != nil {
			return err
		}
	}
	s.ops = last.Ops
	if s.loops || last.Ops == 1 {
		return nil
	}
	s.ops = wholeBatches(s.ops)

	if s.subtracts = s.timesSetUp(last); s.subtracts {
		s.overhead = s.one.whole()
	} else if first >= s.target {
		s.ops = 1 // it was a slow op
	}
	return nil
}

// timesSetUp reports whether the call of one op takes or allocates more than an op of a longer call does.
func (s *scout) timesSetUp(long slice) bool {
	// An op that allocates thousands of times seldom does so equally often twice, since pools and maps have their luck.
	const variation = 1.001
	perOp := func(all, one int64) float64 { return float64(all-one) / float64(long.Ops-1) }
	first := s.timed(s.one)
	takesTime := float64(first) > 2*perOp(int64(s.timed(long)), int64(first)) && first > s.target/200
	allocates := float64(s.one.Allocs) > variation*perOp(long.Allocs, s.one.Allocs)+0.5
	return takesTime || allocates && long.Ops > 3
}

// wholeBatches returns the nearest power of two to a large b.N. Many benchmarks work through
// their samples in batches of such a size, and round b.N up or down to whole batches.
func wholeBatches(ops int) int {
	if ops < 16 {
		return ops
	}
	return 1 << min(29, int(math.Round(math.Log2(float64(ops)))))
}

// watch plays slices for the scout's length of time, and for longer while they are not yet understood.
func (s *scout) watch() error {
	before, err := s.ask("inspect")
	if err != nil {
		return err
	}
	length := s.length
	if !s.loops {
		length /= 2 // the rest goes to lengthen
	}
	if err := s.playFor(length); err != nil {
		return err
	}
	after, err := s.ask("inspect")
	if err != nil {
		return err
	}
	s.hasGoroutines = after.Goroutines > 0 || after.Created != before.Created
	s.chooseClock()

	const doublings = 2
	falls := 0
	for doubled := 0; ; doubled++ {
		if s.isFalling() {
			falls++
		} else if _, count := s.rareCosts(); count == 0 || count >= 3 {
			break
		}
		if doubled == doublings {
			break
		}
		if err := s.playFor(length << doubled); err != nil {
			return err
		}
	}
	if falls > doublings {
		s.cautions = append(s.cautions, "The time of an op was still falling when the warm-up ended.")
	}
	s.cycle, _ = s.rareCosts()
	s.steadyTime = stats.Median(s.costs()[s.settled():])
	steady := total(s.watched[s.settled():])
	untimed := steady.whole() - s.overhead*time.Duration(len(s.watched)-s.settled())
	s.opTime = float64(max(untimed, s.timed(steady))) / float64(steady.Ops)
	s.warmUp = total(s.watched[:s.settled()]).Ops
	if s.one.whole() < 5*sliceTime { // or else the first op, with its set-up, has warmed the process enough
		s.warmUp = max(s.warmUp, min(s.ops, int(float64(sliceTime)/s.opTime)))
	}
	s.parts = s.mostParts()
	s.weighCollector(steady, after.state)
	return nil
}

// mostParts returns into how many a slice may be cut, if the set-up of a call is to stay a small part of each.
func (s *scout) mostParts() int {
	switch setUp := s.one.whole() - time.Duration(s.opTime); {
	case s.needsAll:
		return 1
	case s.loops || setUp < sliceTime/20:
		return 4
	case setUp < sliceTime/10:
		return 2
	}
	return 1
}

func (s *scout) playFor(length time.Duration) error {
	const mostSlices = 2000 // of a benchmark that ignores b.N, and takes next to no time
	for played := 0; length > 0 && played < mostSlices; played++ {
		p, err := s.probe(s.ops)
		if err != nil {
			return err
		}
		s.watched = append(s.watched, p)
		length -= p.whole()
		if size := s.size(p); size < s.target/2 { // it has warmed up, or an upset ended its growth early
			s.ops = int(min(mostOps, float64(s.ops)*min(10, float64(s.target)/float64(size))))
		}
	}
	return nil
}

func total(probes []slice) (sum slice) {
	for _, p := range probes {
		sum.Ops += p.Ops
		sum.Wall += p.Wall
		sum.CPU += p.CPU
		sum.WholeWall += p.WholeWall
		sum.WholeCPU += p.WholeCPU
		sum.Bytes += p.Bytes
		sum.Stops += p.Stops
		sum.Queued += p.Queued
		sum.Aside += p.Aside
	}
	return sum
}

// chooseClock takes CPU time, which leaves out other programs, for a benchmark that computes on one thread.
func (s *scout) chooseClock() {
	// A stretch shorter than this is mostly the reading of the CPU clock, which takes a system call.
	const shortestStretch = 100 * time.Microsecond
	all := total(s.watched)
	// Without goroutines of the benchmark's own, what other threads do is the collector's work.
	isSpread := all.Aside > all.WholeCPU/4 || all.WholeCPU > all.WholeWall*4/3
	isParallel := s.one.RanParallel || s.hasGoroutines && isSpread
	waits := float64(all.unhindered(all.Wall, all.CPU)) > 1.15*float64(all.CPU) || all.Wall > 20*all.CPU
	stutters := all.Stops > 2*len(s.watched) && all.Wall < shortestStretch*time.Duration(all.Stops)
	s.needsAll = isParallel || waits
	s.needsWall = s.needsAll || stutters || s.ownsTime || host.ClockName == "wall"
	s.usesCPU = !s.needsWall
	if isParallel && !s.ignoresN && s.target < parallelSliceTime {
		s.ops = max(1, int(min(mostOps, float64(all.Ops)*float64(parallelSliceTime)/float64(s.timed(all)))))
	}
}

// costs returns the time of an op in each watched slice.
func (s *scout) costs() []float64 {
	costs := make([]float64, len(s.watched))
	for i, p := range s.watched {
		costs[i] = float64(s.timed(p)) / float64(p.Ops)
	}
	return costs
}

// isFalling reports whether the last third of the slices is clearly faster than all before it.
// It goes by the fastest slice of each, since noise only slows.
func (s *scout) isFalling() bool {
	costs := s.costs()
	n, third := len(costs), len(costs)/3
	return third > 0 && slices.Min(costs[n-third:]) < 0.9*slices.Min(costs[:n-third])
}

// settledWithin is the factor over its steady time at which an op counts as warm.
const settledWithin = 1.1

// settled returns the first slice from which an op takes about as long as in the last third.
func (s *scout) settled() int {
	const window = 3
	costs := s.costs()
	lastThird := 2 * len(costs) / 3
	steady := stats.Median(costs[lastThird:])
	for i := range lastThird {
		if next := costs[i:min(i+window, len(costs))]; max(next[0], stats.Median(next)) <= settledWithin*steady {
			return i
		}
	}
	return lastThird
}

// rareCosts counts the slices that took several times as long as most, and returns the ops from
// one to the next. If they add up to too little to matter, both are 0.
func (s *scout) rareCosts() (cycle, count int) {
	const times, share = 3, 0.05
	from := s.settled()
	costs, all := s.costs()[from:], total(s.watched[from:])
	usual := stats.Median(costs)
	var at []int // ops played before each
	var ops int
	var excess float64
	for i, p := range s.watched[from:] {
		if costs[i] > times*usual {
			at = append(at, ops)
			excess += (costs[i] - usual) * float64(p.Ops)
		}
		ops += p.Ops
	}
	switch {
	case excess < share*float64(s.timed(all)):
		return 0, 0
	case len(at) < 3:
		return ops / len(at), len(at)
	}
	return (at[len(at)-1] - at[0]) / (len(at) - 1), len(at)
}

// weighCollector records the collector's rhythm, if its work or the mapping of a new heap would show in the time.
func (s *scout) weighCollector(steady slice, heap state) {
	const (
		share       = 0.002
		mappingTime = 0.25    // nanoseconds for a byte that is touched for the first time
		mostHeap    = 8 << 30 // with more headroom, the collector is as good as off
	)
	between := heap.Headroom * float64(steady.Ops) / float64(steady.Bytes)
	cost := float64(heap.Collection) + mappingTime*heap.Headroom
	if steady.Bytes > 0 && heap.Headroom > 0 && heap.Headroom < mostHeap && cost > share*between*s.opTime {
		s.collection, s.between = max(1, heap.Collection), int(between)
	}
}
