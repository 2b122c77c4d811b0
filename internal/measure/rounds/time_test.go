package rounds

import (
	"context"
	"io"
	"math/rand/v2"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/internal/measure/result"
)

// A pretendArena makes its times up: "slow" takes so many times as long, and all have 5% of noise.
type pretendArena struct {
	slowness  float64
	failAfter int // samples; 0 for never
	random    *rand.Rand
}

func (*pretendArena) Check(context.Context, *Trial) error { return nil }

func (a *pretendArena) Open(context.Context, *Trial, int) (Play, func(), error) {
	return func(c *Contender, _ Job) (result.Sample, error) {
		if a.failAfter--; a.failAfter == 0 {
			return result.Sample{}, &Failure{result.Declined{Label: c.Label, Reason: "flaky", Failed: true}}
		}
		ns := 1 + 0.05*a.random.NormFloat64()
		if c.Label == "slow" {
			ns *= a.slowness
		}
		return result.Sample{Ops: 1, NsPerOp: ns, NsPerUnit: ns}, nil
	}, func() {}, nil
}

func pretend(t *testing.T, o Options, arenas ...pretendArena) *result.Run {
	t.Helper()
	o.Out, o.Progress, o.Warn = filepath.Join(t.TempDir(), "run"), io.Discard, func(string) {}
	var trials []*Trial
	for i, arena := range arenas {
		arena.random = rand.New(rand.NewPCG(1, 1))
		m := &result.Measurement{Group: "g", Info: result.Info{Name: string(rune('a' + i))}, Cases: 1}
		trial := &Trial{Measurement: m, Arena: &arena, MinSlice: 1, Sample: time.Millisecond}
		trial.Enter("plain", Contender{PoolTime: time.Millisecond})
		trial.Enter("slow", Contender{PoolTime: time.Millisecond})
		trials = append(trials, trial)
	}
	dir, err := Run(o, func(s *Session) error { return s.Measure(t.Context(), trials, time.Now()) })
	require.NoError(t, err)
	run, err := result.Read(dir, result.Undescribed)
	require.NoError(t, err)
	return run
}

func TestPrecisionStopsOnTheWidthWhateverTheVerdict(t *testing.T) {
	run := pretend(t, Options{Precision: 0.01}, pretendArena{slowness: 1}, pretendArena{slowness: 3})
	same, slower := run.Measurements[0], run.Measurements[1]
	assert.Equal(t, same.Rounds, slower.Rounds)
	assert.Greater(t, same.Rounds, usualProcesses*same.PerProcess)
	assert.LessOrEqual(t, same.ToBaseline(same.Find("slow")).HalfWidth(), 0.01)
}

func TestChosenTimeIsUsedUp(t *testing.T) {
	m := pretend(t, Options{Time: 9 * time.Second}, pretendArena{slowness: 1}).Measurements[0]
	assert.InEpsilon(t, 1000, m.Rounds, 0.2, "a round is three samples of 3 ms")
}

func TestAFailureEndsOnlyItsOwnTrial(t *testing.T) {
	run := pretend(t, Options{Quick: true}, pretendArena{1, 10, nil}, pretendArena{slowness: 1})
	assert.True(t, run.Complete)
	assert.Len(t, run.Measurements[0].Series[0].Samples, 3)
	assert.True(t, run.Measurements[0].Declined[0].Failed)
	assert.Empty(t, run.Measurements[1].Declined)
}
