// Package profiling profiles the contenders of a session after they have been timed. It saves each profile in the
// result folder, and beside it what package why makes of it. Its time comes on top of the session's budget.
package profiling

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/rounds"
	"github.com/boardbench/boardbench/internal/measure/stats"
)

// A Mode is a kind of profile.
type Mode string

// The modes.
const (
	CPU   Mode = "cpu"
	Alloc Mode = "alloc"
	Trace Mode = "trace"
)

// A Profiler is a rounds.Arena whose contenders can be profiled, and their blocks counted.
type Profiler interface {
	// Record plays the contender in a new process of its plain build, for about the given time and at least once.
	// An allocation profile with a length holds only what a warm contender allocates. One with no length
	// may hold what a new contender allocates once.
	Record(ctx context.Context, t *rounds.Trial, c *rounds.Contender, mode Mode, length time.Duration) (Raw, error)
	// BuildCounting builds the contender's program as out, with coverage counters in the given packages.
	BuildCounting(ctx context.Context, c *rounds.Contender, packages []string, out string) error
	// CountBlocks returns how many blocks the contender executes in an op, by running that build.
	CountBlocks(ctx context.Context, t *rounds.Trial, c *rounds.Contender, counting string) (float64, error)
}

// A Raw is a profile or a trace as Go wrote it.
type Raw struct {
	Data    []byte
	Work    int64         // the units of work that it covers
	CPU     time.Duration // that it covers, or 0 if that is not known
	Harness string        // as in result.Profile
	// Frame, if not "", is part of the name of the function below which allocations count.
	Frame string
}

// How long a CPU profile is. Most kernels give the profiler 250 samples a second.
const (
	sampleTime = 4 * time.Millisecond

	// A flame graph needs few samples.
	graphSamples, quickGraphSamples = 300, 50
	// With 1,000 samples a share is good to 3 points, and with 250 to 6.
	steadySamples, quickSteadySamples = 1000, 250
	// The most that each side of a small difference gets.
	mostSamples, quickMostSamples = 1500, 400
)

// How many differences between benchmarks are explained.
const usualDifferences, quickDifferences = 6, 4

// A job is the profiles of one call of this package.
type job struct {
	*rounds.Session
	recordings []*recording
	// atOnce is how many profiles are made at a time. A profile gives proportions, which a neighbour hardly
	// changes. But benchmarks may share a file or a port, since go test never runs two together.
	atOnce int
	// alone says that nothing is compared, so neither blocks nor the compiler's reasons are worth a build.
	alone bool
}

func (j *job) pick(usual, quick int) int {
	if j.Quick {
		return quick
	}
	return usual
}

// Each profiles every contender on the one of the trials where it differs most from its baseline, and the baseline
// there too. It runs several contenders at once.
func Each(ctx context.Context, s *rounds.Session, trials []*rounds.Trial) error {
	j := &job{Session: s, atOnce: min(4, runtime.NumCPU())}
	j.chooseEach(trials)
	return j.run(ctx)
}

func (j *job) chooseEach(trials []*rounds.Trial) {
	type identity struct{ group, label string }
	covered := map[identity]bool{}
	for _, e := range j.entrants(trials) {
		if !covered[identity{e.trial.Group, e.contender.Label}] {
			covered[identity{e.trial.Group, e.contender.Label}] = true
			covered[identity{e.trial.Group, e.contender.Baseline}] = true
			j.addWithBaseline(e)
		}
	}
	j.sortAs(trials)
}

// Differences profiles both sides of the few comparisons that differ most, of those that were found to differ in
// time or in what they allocate.
func Differences(ctx context.Context, s *rounds.Session, trials []*rounds.Trial) error {
	j := &job{Session: s, atOnce: 1}
	j.chooseDifferences(trials)
	return j.run(ctx)
}

func (j *job) chooseDifferences(trials []*rounds.Trial) {
	differing := slices.DeleteFunc(j.entrants(trials), func(e entrant) bool { return !e.differs && !e.reallocates })
	for _, e := range differing[:min(len(differing), j.pick(usualDifferences, quickDifferences))] {
		j.addWithBaseline(e)
	}
	j.sortAs(trials)
}

// Alone profiles the time and the allocations of every contender, with enough samples for the shares to hold still.
// Where there are more than ten contenders, each gets fewer samples.
func Alone(ctx context.Context, s *rounds.Session, trials []*rounds.Trial) error {
	j := &job{Session: s, atOnce: 1, alone: true}
	entrants := j.entrants(trials)
	for _, e := range entrants {
		samples := j.pick(steadySamples, quickSteadySamples)
		samples = max(samples/4, min(samples, 10*samples/len(entrants)))
		j.add(e.trial, e.contender, CPU, time.Duration(samples)*sampleTime)
		j.addAllocations(e.trial, e.contender)
	}
	return j.run(ctx)
}

// Untimed records every contender of a trial that was prepared and not timed. The first is the others' baseline.
func Untimed(ctx context.Context, s *rounds.Session, t *rounds.Trial, mode Mode) error {
	j := &job{Session: s, atOnce: min(4, runtime.NumCPU())}
	lengths := map[Mode]time.Duration{
		CPU: time.Duration(j.pick(steadySamples, quickGraphSamples)) * sampleTime, Trace: time.Second,
	}
	for i, c := range t.Contenders {
		if i > 0 {
			c.Baseline = t.Contenders[0].Label
		}
		j.add(t, c, mode, lengths[mode])
	}
	return j.run(ctx)
}

// An entrant is a timed contender, and how it stands to its baseline.
type entrant struct {
	trial       *rounds.Trial
	contender   *rounds.Contender
	differs     bool    // it is faster or slower
	reallocates bool    // it is of another build, and allocates more or less
	factor      float64 // the larger time over the smaller
	// distance is how far its interval lies from the baseline, in either direction. It is negative if the interval
	// includes the baseline, and lowest if there is no baseline.
	distance float64
}

// entrants returns the contenders that can be profiled, those that differ most from their baselines first.
// There are none with --no-profile, or in a history.
func (j *job) entrants(trials []*rounds.Trial) (entrants []entrant) {
	if j.NoProfile || len(j.Record.History) > 0 {
		return nil
	}
	for _, t := range trials {
		if _, able := t.Arena.(Profiler); !able {
			continue
		}
		for _, c := range t.Contenders {
			if c.Control || len(c.Samples) == 0 {
				continue
			}
			e := entrant{trial: t, contender: c, distance: math.Inf(-1)}
			if baseline := t.Contender(c.Baseline); baseline != nil && !t.NoTime {
				comparison := j.Record.Compare(t.Measurement, &c.Series, &baseline.Series)
				e.differs = isDifference(comparison)
				units := j.Record.CompareUnits(t.Measurement, &c.Series, &baseline.Series)
				e.reallocates = c.Program != baseline.Program && slices.ContainsFunc(units, isAllocationChange)
				e.factor = comparison.Ratio.Size()
				e.distance = max(-math.MaxFloat64, math.Log(comparison.Ratio.Low), -math.Log(comparison.Ratio.High))
			}
			entrants = append(entrants, e)
		}
	}
	slices.SortStableFunc(entrants, func(a, b entrant) int { return cmp.Compare(b.distance, a.distance) })
	return entrants
}

func isDifference(c result.Comparison) bool {
	return c.Verdict == stats.Faster || c.Verdict == stats.Slower
}

func isAllocationChange(c result.Comparison) bool {
	return isDifference(c) && (c.Unit == result.BytesUnit || c.Unit == result.AllocsUnit)
}

// addWithBaseline plans the profiles of a contender and of its baseline. Two builds that differ get what it takes
// to explain the difference.
func (j *job) addWithBaseline(e entrant) {
	t, c := e.trial, e.contender
	baseline := t.Contender(c.Baseline)
	samples := j.pick(graphSamples, quickGraphSamples)
	explained := e.differs && baseline.Program != c.Program
	if explained {
		// The difference between two shares of n samples has a deviation of at most √(0.5/n). This many samples
		// put a cause that makes three quarters of the change three deviations from 0.
		change := 1 - 1/e.factor
		most := j.pick(mostSamples, quickMostSamples)
		samples = max(most/3, int(min(float64(most), 8/(change*change))))
	}
	for _, side := range []*rounds.Contender{baseline, c} {
		if side == nil {
			continue
		}
		r := j.add(t, side, CPU, time.Duration(samples)*sampleTime)
		if side == c {
			r.explainsTime = explained
			r.explainsAllocations = e.reallocates
		}
		if explained || e.reallocates {
			j.addAllocations(t, side)
		}
	}
}

// allocationTime is how long allocations are recorded. Every one is, so a few ops are enough.
const allocationTime = 200 * time.Millisecond

func (j *job) addAllocations(t *rounds.Trial, c *rounds.Contender) {
	if t.Typical(&c.Series, result.BytesUnit) >= 1 {
		j.add(t, c, Alloc, allocationTime)
	}
}

// add plans a profile, or lengthens one that is planned already.
func (j *job) add(t *rounds.Trial, c *rounds.Contender, mode Mode, length time.Duration) *recording {
	r := j.find(c, mode)
	if r == nil {
		r = &recording{trial: t, contender: c, mode: mode}
		j.recordings = append(j.recordings, r)
	}
	r.length = max(r.length, length)
	return r
}

func (j *job) find(c *rounds.Contender, mode Mode) *recording {
	for _, r := range j.recordings {
		if r.contender == c && r.mode == mode {
			return r
		}
	}
	return nil
}

// sortAs puts the recordings in the order of the trials and their contenders, which is the report's order.
func (j *job) sortAs(trials []*rounds.Trial) {
	slices.SortStableFunc(j.recordings, func(a, b *recording) int {
		return cmp.Or(slices.Index(trials, a.trial)-slices.Index(trials, b.trial),
			slices.Index(a.trial.Contenders, a.contender)-slices.Index(b.trial.Contenders, b.contender))
	})
}
