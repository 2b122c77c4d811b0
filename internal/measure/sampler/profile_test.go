package sampler

import (
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/internal/measure/flame"
	"github.com/boardbench/boardbench/internal/measure/profiling"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/rounds"
)

func TestProfilesLeaveOutTheSetUp(t *testing.T) {
	t.Parallel()
	for _, b := range discover(t, build(t, "setups", nil), ".").Benchmarks {
		t.Run(b.Name, func(t *testing.T) {
			t.Parallel()
			arena := new(Arena)
			trial := &rounds.Trial{Measurement: new(result.Measurement), Arena: arena}
			arena.Enter(trial, result.Series{Label: "work", Samples: []result.Sample{{AllocsPerOp: 1}}}, b)
			b.habit = &habit{opTime: 100_000, subtracts: b.Name == "BenchmarkNoReset"}

			// totals returns the nanoseconds or bytes of an op in the two functions.
			totals := func(mode profiling.Mode, length time.Duration) (inSetUp, inOp float64) {
				raw, err := arena.Record(t.Context(), trial, trial.Contenders[0], mode, length)
				require.NoError(t, err)
				total := func(function string) float64 {
					recorded, err := flame.Parse(raw.Data)
					require.NoError(t, err)
					recorded.FilterSamplesByName(regexp.MustCompile(`^setups\.`+function+`$`), nil, nil, nil)
					return flame.Total(recorded) / float64(raw.Work)
				}
				return total("setUp"), total("op")
			}
			inSetUp, inOp := totals(profiling.CPU, 200*time.Millisecond)
			assert.Positive(t, inOp)
			if !b.habit.subtracts { // where a set-up is told apart by its samples, one that is barely sampled may stay
				assert.Zero(t, inSetUp)
			}
			inSetUp, inOp = totals(profiling.Alloc, 5*time.Millisecond)
			assert.Equal(t, []float64{0, 64}, []float64{inSetUp, inOp})
		})
	}
}
