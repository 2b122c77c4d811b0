package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

// A world makes timings whose truth is known.
type world struct {
	*rand.Rand
	processes, perProcess int
	jitter, layout        float64 // spread from round to round, and from process to process
	upsets                float64 // the chance that a sample takes twice as long
}

// times drift by a third during the run, the same for every engine.
func (w world) times(scale float64) (times []float64) {
	for process := range w.processes {
		luck := w.layout * w.NormFloat64()
		for range w.perProcess {
			t := scale * (1 + float64(process)/float64(3*w.processes)) * math.Exp(luck+w.jitter*w.NormFloat64())
			if w.Float64() < w.upsets {
				t *= 2
			}
			times = append(times, t)
		}
	}
	return times
}

func (w world) ratio(truth float64, comparisons int) Ratio {
	return Paired(w.times(truth), w.times(1), w.perProcess, comparisons)
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func TestPairedIntervalsCoverTheTruth(t *testing.T) {
	for name, w := range map[string]world{
		"jitter":           {seeded(), 12, 3, 0.02, 0, 0},
		"layout dominates": {seeded(), 12, 3, 0.002, 0.03, 0},
		"few processes":    {seeded(), 6, 1, 0.02, 0.01, 0},
		"upsets":           {seeded(), 12, 3, 0.02, 0.01, 0.05},
	} {
		const runs = 1000
		covered := 0
		for range runs {
			if r := w.ratio(1.3, 1); r.Low <= 1.3 && 1.3 <= r.High {
				covered++
			}
		}
		assert.InDelta(t, Confidence, float64(covered)/runs, 0.025, name)
	}
}

func TestIntervalsOfAWorkloadHoldTogether(t *testing.T) {
	w, spoiled := world{seeded(), 8, 3, 0.02, 0.01, 0}, 0
	for range 300 {
		for range 7 {
			if r := w.ratio(1, 7); r.Low > 1 || r.High < 1 {
				spoiled++
				break
			}
		}
	}
	assert.LessOrEqual(t, spoiled, 24, "uncorrected, about 90 would be")
}

func TestVerdictRates(t *testing.T) {
	count := func(w world, truth float64) map[Verdict]int {
		verdicts := map[Verdict]int{}
		for range 500 {
			verdicts[Judge(w.ratio(truth, 2), Floor(w.ratio(1, 2)))]++
		}
		return verdicts
	}
	noisy := count(world{seeded(), 12, 3, 0.1, 0.05, 0.1}, 1)
	assert.LessOrEqual(t, noisy[Faster]+noisy[Slower], 10)
	assert.Less(t, noisy[Same], 5, "noise is no proof of sameness")

	idle := world{seeded(), 12, 3, 0.01, 0.005, 0.02}
	assert.Greater(t, count(idle, 1)[Same], 450)
	assert.Greater(t, count(idle, 1.05)[Slower], 475)
	assert.Greater(t, count(world{seeded(), 6, 1, 0.02, 0, 0}, 0.8)[Faster], 490, "the smallest plan reaches a verdict")
}

func TestJudge(t *testing.T) {
	for _, c := range []struct {
		ratio Ratio
		floor float64
		want  Verdict
	}{
		{Ratio{0.9, 0.88, 0.92}, 0.01, Faster},
		{Ratio{0.9, 0.88, 0.92}, 0.15, Unclear},
		{Ratio{1.1, 1.05, 1.15}, 0.01, Slower},
		{Ratio{1.1, 0.99, 1.2}, 0.01, Unclear},
		{Ratio{1.01, 1.005, 1.015}, 0, Same},
		{Ratio{1.015, 1.001, 1.03}, 0, Unclear},
		{unbounded(-3), 0, Unclear},
		{Ratio{0.1, 0.09, 0.11}, Floor(unbounded(0)), Unclear},
	} {
		assert.Equal(t, c.want, Judge(c.ratio, c.floor), "%+v", c)
	}
}

func TestKnownIntervals(t *testing.T) {
	times, ones := []float64{math.Exp(3), math.Exp(1), math.Exp(2)}, []float64{1, 1, 1}
	const half = 4.302653 / 1.7320508 // Student's t for 2 degrees of freedom, over √3
	for _, r := range []Ratio{Paired(times, ones, 1, 1), Unpaired(times, ones, 1)} {
		assert.InDeltaSlice(t, []float64{2, 2 - half, 2 + half}, logarithms([]float64{r.Value, r.Low, r.High}), 1e-4)
	}
	assert.Equal(t, math.Exp(3), times[0], "the samples keep their order")
	assert.False(t, Paired(times, ones, 3, 1).Bounded(), "three rounds of one process are one observation")
	assert.Equal(t, Ratio{1, 1, 1}, Unpaired(ones, ones, 1))
}

func TestGrowth(t *testing.T) {
	assert.InDelta(t, 0.5, Exponent([]float64{1, 100, 10000}, []float64{3, 30, 300}), 1e-9)
	assert.InDelta(t, 100, Crossing(10, 0.5, 1000, 2), 1e-9)
}

func TestTwinLayoutsCancelAndRepeatsDoNotNarrow(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	luck := make([]float64, 16)
	for n := range luck {
		luck[n] = (1 + 0.01*random.NormFloat64()) * []float64{1.1, 1 / 1.1}[n%2]
	}
	ones := slices.Repeat([]float64{1}, 10*len(luck))
	once := ByLayout(luck, ones, 1, len(luck), 1)
	assert.Equal(t, Same, Judge(once, 0))
	assert.Equal(t, Unclear, Judge(Paired(luck, ones, 1, 1), 0), "without the pairing")
	assert.Equal(t, once, ByLayout(slices.Repeat(luck, 10), ones, 1, len(luck), 1))
	assert.Equal(t, ByLayout(luck[:14], ones, 1, 16, 1), ByLayout(luck[:15], ones, 1, 16, 1), "a lone twin")
}
