package rounds

import (
	"math"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/measure/result"
)

// An effort is how thoroughly to measure one workload if there is time.
type effort struct {
	processes  int
	perProcess int           // rounds; odd, and at least three, so that the median drops upsets
	sample     time.Duration // a faster engine plays its slice again to last this long
	most       time.Duration // for the whole workload
}

// Numbers of processes are even, since layouts come in twins.
const (
	fewestProcesses = 8
	quickProcesses  = 10
	usualProcesses  = 16
)

// The budgets are well inside the promised times: plans rest on estimates.
const (
	quickBudget     = 27 * time.Second
	usualBudget     = 150 * time.Second
	precisionBudget = 10 * time.Minute
)

func (s *Session) effort(t *Trial) effort {
	// Many short samples beat a few long ones: the closer a pair is in time, the more of its noise it shares.
	e := effort{processes: usualProcesses, perProcess: 11, sample: 3 * time.Millisecond, most: 20 * time.Second}
	switch {
	case t.Kind == result.Scale:
		e = effort{processes: fewestProcesses, perProcess: 1, sample: 3 * time.Millisecond}
	case t.Kind == result.Worst:
		e = effort{processes: fewestProcesses, perProcess: 1, sample: 4 * time.Millisecond, most: 4 * time.Second}
	case s.Quick:
		e = effort{processes: quickProcesses, perProcess: 5, sample: 2 * time.Millisecond, most: 4 * time.Second}
	}
	if t.Sample > 0 {
		e.perProcess = min(e.perProcess, 7)
	}
	if t.WholeProcess { // every sample is a process of its own
		e.processes, e.perProcess = 4*e.processes, 1
	}
	if t.budgeted() && s.Precision == 0 {
		e.processes = max(e.processes, s.layoutsFor(t))
	}
	e.sample = max(e.sample, t.Sample, 10*time.Duration(s.Record.Environment.ClockStep))
	return e
}

func (o *Options) budget() time.Duration {
	switch {
	case o.Time > 0:
		return o.Time
	case o.Precision > 0:
		return precisionBudget
	case o.Quick:
		return quickBudget
	}
	return usualBudget
}

// A plan is how one workload will be measured.
type plan struct {
	slice, processes, perProcess int
	sample                       time.Duration
}

func (p plan) rounds() int { return p.processes * p.perProcess }

// shareOf returns t's share of the time that is left for the trials still to
// come, t included: an equal one, plus whatever the cheaper ones will not use.
func (s *Session) shareOf(t *Trial, toCome []*Trial, left time.Duration) time.Duration {
	e := s.effort(t)
	if !t.budgeted() {
		return e.most
	}
	var wishes []time.Duration
	for _, other := range toCome {
		if other.budgeted() {
			wishes = append(wishes, other.cost(other.plan(e, e.most)))
		}
	}
	if s.Time > 0 || s.Precision > 0 { // then every trial can use any time
		return left / time.Duration(len(wishes))
	}
	slices.Sort(wishes)
	for len(wishes) > 1 && wishes[0] < left/time.Duration(len(wishes)) {
		left, wishes = left-wishes[0], wishes[1:]
	}
	return min(e.most, left/time.Duration(len(wishes)))
}

// planFor returns the plan for a trial's share of the time. Time that the user has chosen is used up.
func (s *Session) planFor(t *Trial, share time.Duration) plan {
	e := s.effort(t)
	if s.Precision > 0 {
		return t.plan(e, min(e.most, share))
	}
	p := t.plan(e, share)
	if s.Time > 0 && t.budgeted() {
		perPair := 2 * t.cost(p) / time.Duration(p.processes)
		p.processes = max(p.processes, 2*int(share/max(1, perPair)))
	}
	return p
}

// plan returns the most thorough plan that fits, or else the least that can
// still reach a verdict. Rounds are given up before a slice gets small.
func (t *Trial) plan(e effort, budget time.Duration) plan {
	p := plan{slice: t.Cases, sample: e.sample}
	lastResort := t.MinSlice
	if t.Kind == result.Typical && !t.WholeProcess {
		lastResort = max(1, t.MinSlice/2) // still fills the lanes, but seldom refills them
	}
	fewRounds := min(e.perProcess, 3)
	for _, step := range []struct{ smallestSlice, processes, perProcess int }{
		{2 * t.MinSlice, e.processes, e.perProcess},
		{2 * t.MinSlice, e.processes, min(e.perProcess, 7)},
		{2 * t.MinSlice, e.processes, fewRounds},
		{t.MinSlice, e.processes, fewRounds},
		{t.MinSlice, e.processes, 1},
		{t.MinSlice, max(fewestProcesses, e.processes/4*2), 1},
		{t.MinSlice, max(fewestProcesses, e.processes/8*2), 1},
		{t.MinSlice, fewestProcesses, 1},
		{lastResort, fewestProcesses, 1},
	} {
		p.processes, p.perProcess = step.processes, step.perProcess
		for t.cost(p) > budget && p.slice > step.smallestSlice {
			p.slice = max(step.smallestSlice, p.slice/2)
		}
		if t.cost(p) <= budget {
			break
		}
	}
	return p
}

// cost estimates how long a plan takes.
func (t *Trial) cost(p plan) time.Duration {
	perProcess := t.StartCost
	for _, c := range t.Contenders {
		sample := time.Duration(t.passes(c, p))*t.timeFor(c, p.slice) + c.Overhead
		perProcess += time.Duration(p.perProcess)*sample + t.timeFor(c, t.warmUp(c, p))
	}
	return time.Duration(p.processes) * perProcess
}

func (t *Trial) timeFor(c *Contender, cases int) time.Duration {
	return max(1, time.Duration(float64(c.PoolTime)*float64(cases)/float64(t.Cases)))
}

func (t *Trial) passes(c *Contender, p plan) int {
	return max(1, int(math.Round(float64(p.sample)/float64(t.timeFor(c, p.slice)))))
}

// warmUp returns how many cases a contender plays untimed in a new process: a
// sample's time of them, or none if one case dwarfs the cost of a cold start.
func (t *Trial) warmUp(c *Contender, p plan) int {
	if t.WholeProcess || t.Sample > 0 || t.timeFor(c, 1) > 20*time.Millisecond {
		return 0
	}
	share := min(1, float64(p.sample)/float64(t.timeFor(c, p.slice)))
	return max(1, int(share*float64(p.slice)))
}

// order returns who plays when in a round. The rounds form a Williams square: in
// n rounds everyone has each position once, and in 2n follows each other twice.
func order(n, round int) []int {
	positions := make([]int, n)
	for i := range positions {
		offset := (i + 1) / 2 // 0, 1, -1, 2, -2, ...
		if i%2 == 0 {
			offset = n - offset
		}
		positions[i] = (round + offset) % n
	}
	if round/n%2 == 1 {
		slices.Reverse(positions)
	}
	return positions
}
