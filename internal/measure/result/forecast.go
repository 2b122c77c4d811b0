package result

import (
	"math"

	"github.com/boardbench/boardbench/internal/measure/stats"
)

// TimesLonger returns about how many times the measuring that it has had an unclear comparison of times
// needs for a verdict. It is 0 if the verdict is clear, or if more of the same would not help.
//
// An interval narrows with the root of the time. An estimate whose interval includes 1 is taken
// for 1, and the verdict in reach is then "same". Any other estimate is taken for the truth.
func (run *Run) TimesLonger(m *Measurement, of, to *Series) float64 {
	j := run.Judge(m)
	c, estimate := j.Time(of, to), j.Estimate(of, to, TimeUnit)
	floor := j.floor(TimeUnit)
	if c.Verdict != stats.Unclear || c.MayBeLayout || !c.Ratio.Bounded() || math.IsInf(floor, 0) {
		return 0
	}
	shown, falseDifference := j.risks(of, to)
	distance := math.Abs(estimate.Value)
	if !estimate.Excludes(shown) {
		distance = 0
	}
	// A longer run knows its error better, and its estimate will be off too, by about one such error.
	later := stats.Estimate{Error: estimate.Error, Freedom: max(estimate.Freedom, 15)}
	narrower := (later.Reach(falseDifference) + later.Error) / distance
	if margin := run.Margin(); distance < margin {
		narrower = min(narrower, (later.Reach(shown)+later.Error)/(margin-distance))
	}
	return max(2, narrower*narrower)
}

// A Forecast says how long unclear comparisons need. It holds each measurement's own need,
// because working that out again for every comparison would take minutes in a large suite.
type Forecast struct {
	run   *Run
	needs map[*Measurement]float64 // in seconds
}

// Forecast returns the forecast for the run as it stands.
func (run *Run) Forecast() *Forecast { return &Forecast{run, map[*Measurement]float64{}} }

// SecondsToClear returns about the --time at which an unclear comparison of times would get a verdict,
// or 0 where TimesLonger is. Every measurement that is still unclear shares in the added time.
func (f *Forecast) SecondsToClear(m *Measurement, of, to *Series) (total float64) {
	needed := f.run.TimesLonger(m, of, to) * m.spent()
	if needed == 0 {
		return 0
	}
	for _, other := range f.run.Measurements {
		if other != m {
			total += max(other.spent(), min(needed, f.need(other)))
		}
	}
	return total + needed
}

func (f *Forecast) need(m *Measurement) float64 {
	if _, isKnown := f.needs[m]; !isKnown {
		f.needs[m] = 0
		for _, s := range m.Series {
			if s.Baseline != "" && !s.Control && !m.NoTime {
				f.needs[m] = max(f.needs[m], m.spent()*f.run.TimesLonger(m, s, m.Find(s.Baseline)))
			}
		}
	}
	return f.needs[m]
}

// spent returns the seconds that the rounds took. Where a folder does not say, its samples add up to nearly that.
func (m *Measurement) spent() (seconds float64) {
	if m.Seconds > 0 {
		return m.Seconds
	}
	for _, series := range m.Series {
		for _, sample := range series.Samples {
			seconds += float64(sample.Ops) * sample.NsPerOp / 1e9
		}
	}
	return seconds
}
