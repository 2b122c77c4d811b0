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
	Design
	jitter, process, layout float64 // the spread from round to round, process to process and pair to pair
}

func design(processes, layouts int) Design {
	d := Design{PerProcess: 4}
	for process := range processes {
		d.Layouts = append(d.Layouts, process%layouts)
	}
	return d
}

// times drift by a third during the run, the same for every contender.
func (w world) times(random *rand.Rand, scale float64) (times []float64) {
	pairLuck := map[int]float64{}
	for process, layout := range w.Layouts {
		if pairLuck[layout/2] == 0 {
			pairLuck[layout/2] = math.Exp(w.layout * random.NormFloat64())
		}
		drift := 1 + float64(process)/float64(3*len(w.Layouts))
		luck := pairLuck[layout/2] * math.Exp(w.process*random.NormFloat64())
		for range w.PerProcess {
			times = append(times, scale*drift*luck*math.Exp(w.jitter*random.NormFloat64()))
		}
	}
	return times
}

func TestTotalsCoverTheTruth(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, w := range map[string]world{
		"one layout":       {Design: design(12, 1), jitter: 0.05, process: 0.01},
		"two pairs":        {Design: design(16, 4), jitter: 0.02, process: 0.01},
		"layout dominates": {Design: design(48, 12), jitter: 0.002, process: 0.002, layout: 0.03},
	} {
		const runs = 1000
		covered := 0
		for range runs {
			r := w.Totals(w.times(random, 1.3), w.times(random, 1)).Ratio(1 - Confidence)
			if r.Low <= 1.3 && 1.3 <= r.High {
				covered++
			}
		}
		assert.InDelta(t, Confidence+0.015, float64(covered)/runs, 0.034, name)
	}
}

func TestTotalsCountARareCost(t *testing.T) {
	d := design(8, 1)
	flushing := slices.Repeat([]float64{0.5, 0.5, 0.5, 4.5}, 8)
	steady := slices.Repeat([]float64{1}, len(flushing))
	assert.InDelta(t, 1.5, d.Totals(flushing, steady).Ratio(0.05).Value, 1e-9)
}

func TestTwinsCancelAndRepeatsDoNotWearDownLayoutLuck(t *testing.T) {
	luck := []float64{1.1, 0.9, 1.14, 0.94, 1.06, 0.86}
	totals := func(repeats int) Totals {
		d := design(len(luck)*repeats, len(luck))
		d.PerProcess = 1
		return d.Totals(slices.Repeat(luck, repeats), slices.Repeat([]float64{1}, len(d.Layouts)))
	}
	assert.InDelta(t, 0, totals(1).Value, 1e-9)
	assert.InDelta(t, 0.04/math.Sqrt(3), totals(1).Error, 1e-9)
	assert.InDelta(t, totals(1).Error, totals(10).Error, 1e-9)
	assert.True(t, totals(10).LayoutsDisagree)
}

func TestAnUnfinishedCoupleGivesNoInterval(t *testing.T) {
	times := slices.Repeat([]float64{2}, 12)
	r := design(4, 4).Totals(times, slices.Repeat([]float64{1}, 12)).Ratio(0.05)
	assert.InDelta(t, 2, r.Value, 1e-9)
	assert.False(t, r.Bounded())
}

func TestKnownIntervals(t *testing.T) {
	times, ones := []float64{math.Exp(3), math.Exp(1), math.Exp(2)}, []float64{1, 1, 1}
	const half = 4.302653 / 1.7320508 // Student's t for 2 degrees of freedom, over √3
	for _, e := range []Estimate{Medians(times, ones, 1, 1), Welch(Logarithms(times), Logarithms(ones))} {
		r := e.Ratio(0.05)
		assert.InDeltaSlice(t, []float64{2, 2 - half, 2 + half}, Logarithms([]float64{r.Value, r.Low, r.High}), 1e-4)
	}
	assert.Equal(t, math.Exp(3), times[0], "the samples keep their order")
	assert.False(t, Medians(times, ones, 3, 1).Ratio(0.05).Bounded(), "three rounds of one process are one observation")
	assert.Zero(t, Welch(ones, ones).Reach(0.05))
}

func TestGrowth(t *testing.T) {
	assert.InDelta(t, 0.5, Exponent([]float64{1, 100, 10000}, []float64{3, 30, 300}), 1e-9)
	assert.InDelta(t, 100, Crossing(10, 0.5, 1000, 2), 1e-9)
}
