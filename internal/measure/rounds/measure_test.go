package rounds

import (
	"context"
	"io"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/stats"
)

// A pretendArena makes its samples up, and advances a clock of its own by 10 ms for each.
type pretendArena struct {
	slowness    float64 // of the contender "work"
	noise       float64
	extraAllocs float64 // of the contender "work"
	failAfter   int     // samples; 0 for never

	random *rand.Rand
	clock  *time.Time
}

func (*pretendArena) Prepare(_ context.Context, t *Trial, _ time.Duration) error {
	t.PerProcess = 2
	return nil
}

func (a *pretendArena) Open(context.Context, *Trial, int) (Play, Close, error) {
	play := func(c *Contender, _ int) (result.Sample, error) {
		*a.clock = a.clock.Add(10 * time.Millisecond)
		if a.failAfter--; a.failAfter == 0 {
			return result.Sample{}, &Failure{result.Declined{Label: c.Label, Reason: "flaky", Failed: true}}
		}
		sample := result.Sample{Ops: 1000, NsPerOp: math.Exp(a.noise * a.random.NormFloat64())}
		sample.AllocsPerOp = 3 + 0.001*float64(a.random.IntN(2)) // the runtime's own
		if c.Label == "work" {
			sample.NsPerOp *= a.slowness
			sample.AllocsPerOp += a.extraAllocs
		}
		sample.NsPerUnit = sample.NsPerOp
		return sample, nil
	}
	return play, func() error { return nil }, nil
}

// pretend measures a trial for each arena, and returns the run as it was stored.
func pretend(t *testing.T, o Options, arenas ...pretendArena) *result.Run {
	t.Helper()
	o.Out = filepath.Join(t.TempDir(), "run")
	o.Progress = io.Discard
	if o.Warn == nil {
		o.Warn = func(string) {}
	}
	var clock time.Time
	var trials []*Trial
	for i, arena := range arenas {
		arena.random = rand.New(rand.NewPCG(o.Seed, uint64(i)))
		arena.clock = &clock
		info := result.Info{Name: "Benchmark" + string(rune('A'+i)), Kind: result.Benchmark}
		trial := &Trial{Measurement: &result.Measurement{Group: "p", Package: "p", Info: info}, Arena: &arena}
		trial.Least = time.Second / 2
		trial.Enter("base", Contender{})
		trial.Enter("work", Contender{})
		trials = append(trials, trial)
	}
	dir, err := Run(o, func(s *Session) error {
		s.now = func() time.Time { return clock }
		return s.Measure(t.Context(), trials)
	})
	require.NoError(t, err)
	run, err := result.Read(dir, result.Undescribed)
	require.NoError(t, err)
	return run
}

func timeOf(run *result.Run, i int) result.Comparison {
	m := run.Measurements[i]
	return run.Compare(m, m.Find("work"), m.Find("base"))
}

func TestTheTimeGoesWhereTheDoubtIs(t *testing.T) {
	t.Parallel()
	run := pretend(t, Options{Time: 20 * time.Second},
		pretendArena{slowness: 1, noise: 0.002}, pretendArena{slowness: 3, noise: 0.02}, pretendArena{slowness: 1, noise: 0.3})
	assert.Equal(t, stats.Same, timeOf(run, 0).Verdict)
	assert.Len(t, run.Measurements[0].ProcessLayouts, FirstProcesses)
	assert.Equal(t, stats.Slower, timeOf(run, 1).Verdict)
	assert.Less(t, run.Measurements[1].Seconds, 1.0)
	assert.Equal(t, stats.Unclear, timeOf(run, 2).Verdict)
	assert.InDelta(t, 19, run.Measurements[2].Seconds, 0.5)
}

func TestAPrecisionIsReached(t *testing.T) {
	t.Parallel()
	run := pretend(t, Options{Precision: 0.01}, pretendArena{slowness: 3, noise: 0.05})
	assert.InDelta(t, 0.0075, timeOf(run, 0).Ratio.HalfWidth(), 0.0025)
}

func TestASmallDifferenceInOneLayoutIsUnclear(t *testing.T) {
	t.Parallel()
	c := timeOf(pretend(t, Options{}, pretendArena{slowness: 1.08, noise: 0.01}), 0)
	assert.Equal(t, stats.Unclear, c.Verdict)
	assert.True(t, c.MayBeLayout)
}

func TestOneMoreAllocationInAHundredOpsIsFound(t *testing.T) {
	t.Parallel()
	run := pretend(t, Options{}, pretendArena{slowness: 1, extraAllocs: 0.01}, pretendArena{slowness: 1})
	var standings []result.Standing
	for _, m := range run.Measurements {
		units := run.CompareUnits(m, m.Find("work"), m.Find("base"))
		require.Equal(t, result.AllocsUnit, units[1].Unit)
		standings = append(standings, units[1].Against(result.Limit{}))
	}
	assert.Equal(t, []result.Standing{result.Over, result.Within}, standings)
}

func TestTheAdvisedTimeGivesAVerdict(t *testing.T) {
	t.Parallel()
	cleared, advised := 0, 0
	for seed := range uint64(12) {
		arena := pretendArena{slowness: 1, noise: 0.1}
		run := pretend(t, Options{Time: 2 * time.Second, Seed: seed}, arena)
		m := run.Measurements[0]
		seconds := run.Forecast().SecondsToClear(m, m.Find("work"), m.Find("base"))
		require.Positive(t, seconds)
		assert.Less(t, seconds, 60.0, "about 15 s is enough")
		advised++
		again := pretend(t, Options{Time: time.Duration(seconds * float64(time.Second)), Seed: seed + 100}, arena)
		if timeOf(again, 0).Verdict == stats.Same {
			cleared++
		}
	}
	assert.GreaterOrEqual(t, cleared, advised*2/3)
}

func TestATimeThatCannotBeKeptIsAnnounced(t *testing.T) {
	t.Parallel()
	var warnings []string
	warn := func(text string) { warnings = append(warnings, text) }
	pretend(t, Options{Time: time.Second, Warn: warn}, slices.Repeat([]pretendArena{{slowness: 1}}, 6)...)
	assert.Equal(t, []string{"warning: 6 measurements need about 3s, so the time of 1s cannot be kept"}, warnings)
}

func TestAFailureEndsOnlyItsOwnTrial(t *testing.T) {
	t.Parallel()
	run := pretend(t, Options{Quick: true}, pretendArena{slowness: 1, failAfter: 10}, pretendArena{slowness: 1})
	assert.True(t, run.Complete)
	assert.Len(t, run.Measurements[0].Series[0].Samples, 3)
	assert.True(t, run.Measurements[0].Declined[0].Failed)
	assert.Empty(t, run.Measurements[1].Declined)
}

func TestNewLayoutsArePlayedFirstAndInTwins(t *testing.T) {
	t.Parallel()
	trial := &Trial{Measurement: &result.Measurement{Layouts: 4}}
	for couple := range 7 {
		if couple == 4 {
			trial.Layouts = 6
		}
		trial.addCouple()
	}
	assert.Equal(t, []int{0, 1, 2, 3, 0, 1, 2, 3, 4, 5, 4, 5, 0, 1}, trial.ProcessLayouts)
}

func TestEveryoneTakesEveryPlaceInTurn(t *testing.T) {
	t.Parallel()
	for n := 1; n <= 7; n++ {
		places, follows := map[[2]int]int{}, map[[2]int]int{}
		for round := range 2 * n {
			positions := order(n, round)
			for place, who := range positions {
				places[[2]int{place, who}]++
				if place > 0 {
					follows[[2]int{positions[place-1], who}]++
				}
			}
		}
		assert.Len(t, places, n*n)
		assert.Len(t, follows, n*(n-1))
	}
	trial := new(Trial)
	for _, label := range []string{"a", "b", "c"} {
		trial.Enter(label, Contender{})
	}
	second := trial.StartOrder(5)
	slices.Reverse(second)
	assert.Equal(t, trial.StartOrder(4), second)
}
