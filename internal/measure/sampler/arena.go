package sampler

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/bits"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/measure/host"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/rounds"
)

// An Arena plays the benchmarks of one trial, each contender in processes of its own.
type Arena struct {
	// Alone lets a benchmark be timed with nothing to compare it with.
	Alone bool

	benchmarks map[string]*Benchmark // by the contender's label
	ops        map[*Benchmark]int    // in a slice
	// The contenders are all played in the same way, so one that needs any of these decides for all.
	usesWall, usesAllCores, subtracts bool
	freezes                           bool // a process has threads that would go on while it waits for its turn
	// isExclusive is set once it is seen that two processes of the benchmark cannot be alive together.
	isExclusive bool
}

// Enter makes a benchmark a contender of the trial, or records why it cannot be one.
func (a *Arena) Enter(t *rounds.Trial, series result.Series, b *Benchmark) {
	if b.Declined != nil {
		declined := *b.Declined
		declined.Label = series.Label
		t.Declined = append(t.Declined, declined)
		return
	}
	c := t.Enter(series.Label, rounds.Contender{Series: series, Name: b.Name, Program: b.Binary.Program})
	if a.benchmarks == nil {
		a.benchmarks = map[string]*Benchmark{}
	}
	a.benchmarks[c.Label] = b
	t.Least += shortestScout + rounds.FirstProcesses*(b.Took+shortestLife+10*time.Millisecond)*3/2
}

// Benchmark returns the benchmark that a contender plays.
func (a *Arena) Benchmark(c *rounds.Contender) *Benchmark { return a.benchmarks[c.Plays()] }

const (
	// A scout watches for a twelfth of its contender's share of the time, within these bounds.
	// The longest is go test's usual time, so a scout then sees any rare cost that go test would.
	shortestScout, longestScout = 100 * time.Millisecond, time.Second
	// A process has luck of its own, of some percent for code that allocates, so many short
	// lives give a narrower interval than a few long ones.
	shortestLife, usualLife = 4 * sliceTime, 12 * sliceTime
	// longestLife bounds what is played to span a rare cost.
	longestLife = 2 * time.Second
	mostRounds  = 6 // in a process; a longer life has more turns in a round
)

// Prepare scouts each contender, drops those that fail, and plans the rounds.
func (a *Arena) Prepare(ctx context.Context, t *rounds.Trial, share time.Duration) error {
	isLone := func() bool { return len(t.Contenders) == 1 && !a.Alone }
	began := time.Now()
	var playing []*rounds.Contender
	for _, c := range t.Contenders {
		if isLone() {
			playing = t.Contenders
			break
		}
		length := share / time.Duration(12*len(t.Contenders))
		err := a.Benchmark(c).scout(ctx, min(max(length, shortestScout), longestScout))
		if failed, ok := errors.AsType[*rounds.Failure](blame(c, err)); ok {
			t.Declined = append(t.Declined, failed.Declined)
		} else if err != nil {
			return err
		} else {
			playing = append(playing, c)
		}
	}
	t.Contenders = playing
	if isLone() {
		if len(t.Declined) == 0 {
			t.Declined = []result.Declined{{Label: playing[0].Label, Reason: "there is nothing to compare it with"}}
		}
		t.Contenders = nil
	}
	if len(t.Contenders) > 0 {
		a.plan(t, share-time.Since(began))
	}
	return nil
}

// blame puts the contender's label on a failure.
func blame(c *rounds.Contender, err error) error {
	if failed, ok := errors.AsType[*rounds.Failure](err); ok {
		failed.Label = c.Plays()
	}
	return err
}

// plan chooses the clock, the ops in a slice and the rounds in a process.
func (a *Arena) plan(t *rounds.Trial, share time.Duration) {
	a.ops = map[*Benchmark]int{}
	for _, c := range t.Contenders {
		b := a.Benchmark(c)
		h := b.habit
		a.usesWall = a.usesWall || h.needsWall
		a.usesAllCores = a.usesAllCores || h.needsAll
		a.subtracts = a.subtracts || h.subtracts
		a.freezes = a.freezes || h.worksOn() || h.collectorShare() > busyCollector
		t.NoTime = t.NoTime || h.noTime
		c.PeakBytes = h.peakBytes
		for _, caution := range h.cautions {
			if !slices.Contains(t.Warnings, caution) {
				t.Warnings = append(t.Warnings, caution)
			}
		}
		// The time of an op may depend on their number, so contenders of at all the same speed get the same.
		const alike = 8
		a.ops[b] = h.shortSlice()
		for _, other := range t.Contenders {
			if theirs := a.Benchmark(other).habit; h.opTime <= alike*theirs.opTime && theirs.opTime <= alike*h.opTime {
				a.ops[b] = max(a.ops[b], theirs.shortSlice())
			}
		}
	}
	t.Clock = "cpu"
	if a.usesWall {
		t.Clock = "wall"
	}

	// The first processes get a quarter of the share, so that as many again can confirm a suspect even if
	// the machine is busy. There is the control too.
	affordable := share / 4 / time.Duration(rounds.FirstProcesses*(len(t.Contenders)+1))
	wished, needed := math.Inf(1), 1.0
	for b, ops := range a.ops {
		wish, need := b.habit.life(ops, affordable)
		wished, needed = min(wished, wish), max(needed, need)
	}
	const mostSlices = 5000 // of a benchmark that ignores b.N, and takes next to no time
	life := min(mostSlices, math.Round(max(wished, needed)))
	t.Turns = int(math.Ceil(life / mostRounds))
	t.PerProcess = int(math.Round(life / float64(t.Turns)))
	for b, ops := range a.ops {
		if b.habit.ignoresN {
			a.ops[b] = 1
		} else if b.habit.loops { // so that a life of whole cycles stays one
			a.ops[b] = int(math.Round(float64(ops) * life / float64(t.PerProcess*t.Turns)))
		}
	}
}

// Open starts a process for each contender and warms it up. Only one runs at any time.
//
// Each contender has run alone as a scout. If one now fails to start, it probably holds a fixed
// port or a lock, and from then on the contenders' processes live one after the other.
func (a *Arena) Open(ctx context.Context, t *rounds.Trial, index int) (rounds.Play, rounds.Close, error) {
	core := host.CurrentCore()
	if a.usesAllCores {
		core = host.AnyCore
	}
	if !a.isExclusive {
		play, finish, err := a.open(ctx, t, t.StartOrder(index), index, core)
		if _, failed := errors.AsType[*rounds.Failure](err); !failed || index > 0 {
			return play, finish, err
		}
		a.isExclusive = true
		t.Warnings = append(t.Warnings, "It failed beside another process of itself, so the sides "+
			"took turns by whole processes, which is noisier.")
	}
	samples := map[*rounds.Contender][]result.Sample{}
	for _, c := range t.StartOrder(index) {
		play, finish, err := a.open(ctx, t, []*rounds.Contender{c}, index, core)
		if err != nil {
			return nil, nil, err
		}
		samples[c] = make([]result.Sample, t.PerProcess*t.Turns)
		for i := 0; i < len(samples[c]) && err == nil; i++ {
			samples[c][i], err = play(c, 0)
		}
		if err := cmp.Or(err, finish()); err != nil {
			return nil, nil, err
		}
	}
	replay := func(c *rounds.Contender, _ int) (next result.Sample, _ error) {
		next, samples[c] = samples[c][0], samples[c][1:]
		return next, nil
	}
	return replay, func() error { return nil }, nil
}

// open is Open for the given contenders, which are all alive together.
func (a *Arena) open(ctx context.Context, t *rounds.Trial, contenders []*rounds.Contender, index int, core host.Core,
) (rounds.Play, rounds.Close, error) {
	running := map[*rounds.Contender]*process{}
	resume := func() {}
	finish := func() (err error) {
		resume()
		for c, p := range running {
			c.PeakBytes = max(c.PeakBytes, host.PeakBytes(p.command.Process.Pid))
			err = cmp.Or(err, blame(c, p.finish()))
		}
		return err
	}
	for _, c := range contenders {
		p, err := a.Benchmark(c).serve(ctx, t.Binary(c, index))
		if err == nil {
			running[c] = p
			err = a.warmUp(p, a.Benchmark(c), core, phase(index))
		}
		if err != nil {
			_ = finish() // the first error is the cause
			return nil, nil, blame(c, err)
		}
		if a.freezes {
			freeze(p.command.Process)
		}
	}
	if !a.usesAllCores {
		resume = host.GiveWay()
	}
	play := func(c *rounds.Contender, _ int) (result.Sample, error) {
		p := running[c]
		if a.freezes {
			thaw(p.command.Process)
			defer freeze(p.command.Process)
		}
		sample, err := a.sample(p, a.Benchmark(c))
		return sample, blame(c, err)
	}
	return play, finish, nil
}

// phase returns where in a cycle a process begins, from 0 to 1. Any 2ⁿ processes in a row are evenly spread.
func phase(process int) float64 { return float64(bits.Reverse32(uint32(process))) / (1 << 32) }

func (a *Arena) warmUp(p *process, b *Benchmark, core host.Core, phase float64) error {
	if _, err := p.play(1); err != nil { // the set-up may use every core
		return err
	}
	core.Confine(p.command.Process.Pid)
	var orders []string
	if a.usesWall {
		orders = append(orders, "wall")
	}
	if b.habit.collection > 0 {
		orders = append(orders, fmt.Sprint("litter ", phase))
	}
	for _, order := range orders {
		if _, err := p.ask(order); err != nil {
			return err
		}
	}

	h := b.habit
	steadySlices := 0
	for played := 0; played < h.warmUp; played += a.ops[b] {
		s, err := p.play(min(h.warmUp-played, a.ops[b]))
		if err != nil {
			return err
		}
		steadySlices++
		if float64(a.elapsed(s)) > settledWithin*h.steadyTime*float64(s.Ops) {
			steadySlices = 0
		}
		// A real warm-up is the same in every process. If this one is steady sooner, the scout met a slow machine.
		if steadySlices == 2 {
			h.warmUp = played + s.Ops
		}
	}
	for left := int(phase * float64(h.cycle)); left > 0; left -= a.ops[b] {
		if _, err := p.play(min(left, a.ops[b])); err != nil {
			return err
		}
	}
	return nil
}

// elapsed returns the time of a slice by the trial's clock.
func (a *Arena) elapsed(s slice) time.Duration {
	if a.usesWall {
		return s.Wall
	}
	return s.CPU
}

// mostReplays bounds how often a slice that another program has interrupted is played again.
const mostReplays = 5

// wasInterrupted reports whether a short slice that only computes, and yet is timed by the wall clock, was slow
// because it lost its core. A slice that is slow by its own work has the CPU time to show for it.
func (a *Arena) wasInterrupted(s slice, h *habit) bool {
	usual := time.Duration(h.steadyTime * float64(s.Ops))
	excess, lost := s.Wall-usual, s.WholeWall-s.WholeCPU
	return a.usesWall && !a.usesAllCores && s.WholeCPU > 0 && usual < 10*sliceTime && excess > usual/4 && lost > excess/2
}

// sample plays one slice. Where the timer includes a set-up, a call of one op is played too and
// subtracted, which leaves what an op costs in a call of any length.
func (a *Arena) sample(p *process, b *Benchmark) (result.Sample, error) {
	ops := a.ops[b]
	extra := 0
	if a.subtracts && !b.habit.loops && !b.habit.ignoresN {
		extra = 1
	}
	s, err := p.play(ops + extra)
	for again := 0; err == nil && again < mostReplays && a.wasInterrupted(s, b.habit); again++ {
		s, err = p.play(ops + extra)
	}
	if err == nil && extra == 1 {
		var one slice
		one, err = p.play(1)
		// An upset in the short call must not leave a time of nothing.
		s.Wall, s.CPU = max(s.Wall-one.Wall, s.Wall/4), max(s.CPU-one.CPU, s.CPU/4)
		s.Allocs, s.Bytes = max(0, s.Allocs-one.Allocs), max(0, s.Bytes-one.Bytes)
	}
	sample := result.Sample{
		Ops:         ops,
		NsPerOp:     float64(max(1, a.elapsed(s))) / float64(ops),
		BytesPerOp:  float64(s.Bytes) / float64(ops),
		AllocsPerOp: float64(s.Allocs) / float64(ops),
	}
	_, ownsRate := s.Metrics["MB/s"]
	if processed := cmp.Or(s.Processed, b.processed); processed > 0 && !ownsRate {
		sample.Custom = []result.Metric{{Unit: "MB/s", Value: 1000 * float64(processed) / sample.NsPerOp}}
	}
	for _, unit := range slices.Sorted(maps.Keys(s.Metrics)) {
		switch value := s.Metrics[unit]; {
		case unit == result.BytesUnit:
			sample.BytesPerOp = value
		case unit == result.AllocsUnit:
			sample.AllocsPerOp = value
		case unit != result.TimeUnit:
			sample.Custom = append(sample.Custom, result.Metric{Unit: unit, Value: value})
		case value > 0:
			sample.NsPerOp = value
		}
	}
	sample.NsPerUnit = sample.NsPerOp
	return sample, err
}
