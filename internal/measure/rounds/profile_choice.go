package rounds

import (
	"cmp"
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/measure/result"
)

// How many samples a profile should have, and how many benchmarks are profiled.
const (
	usualSamples, quickSamples       = 300, 50
	usualBenchmarks, quickBenchmarks = 6, 4
)

// sampleTime allows a tenth more than the profiler's 100 samples a second need.
const sampleTime = 11 * time.Millisecond

// recorders is how many profiles are made at once. A profile gives proportions, which a neighbour
// hardly changes. But benchmarks may share a file or a port, since go test never runs two together.
func recorders(recordings []*recording) int {
	if len(recordings) > 0 && recordings[0].trial.Kind == result.Benchmark {
		return 1
	}
	return min(4, runtime.NumCPU())
}

// perSample is how long it takes to add one sample to each of the recordings.
func perSample(recordings []*recording) time.Duration {
	return sampleTime * time.Duration((len(recordings)+recorders(recordings)-1)/recorders(recordings))
}

// profilingTime is the part of the budget that is set aside for profiles: at most a quarter,
// unless that would leave them with too few samples.
func (s *Session) profilingTime(recordings []*recording) time.Duration {
	least := quickSamples * perSample(recordings)
	if s.Quick {
		return least
	}
	return max(least, min(usualSamples*perSample(recordings), s.budget()/4))
}

// samplesIn returns how many samples each of the recordings can have in the given time.
func samplesIn(length time.Duration, recordings []*recording) int {
	return min(usualSamples, max(quickSamples, int(length/max(1, perSample(recordings)))))
}

// rank is how far the contender's interval lies from its baseline, in either
// direction. It is negative if the interval includes the baseline.
func (r *recording) rank() float64 {
	const unknown = -math.MaxFloat64
	t, c := r.trial, r.contender
	switch {
	case c.Baseline == "": // last, so that it is profiled alone only if it is nobody's baseline
		return math.Inf(-1)
	case len(c.Samples) == 0:
		return unknown
	case t.Kind == result.Worst && !t.Revisions: // any two engines differ most there, which says little
		return unknown
	}
	ratio := t.ToBaseline(&c.Series)
	return max(unknown, math.Log(ratio.Low), -math.Log(ratio.High))
}

// chooseRecordings profiles each contender where it differs most from its baseline, and the baseline there
// too. Of benchmarks, which may be hundreds, it takes those that differ most. Before the rounds it tells
// only about how many there will be.
func (s *Session) chooseRecordings(trials []*Trial) (recordings []*recording) {
	var candidates []*recording
	for _, t := range trials {
		_, able := t.Arena.(Profiler)
		if s.NoProfile || !able || t.Kind == result.Scale {
			continue
		}
		for _, c := range t.Contenders {
			if !c.Control {
				candidates = append(candidates, &recording{trial: t, contender: c, mode: CPU})
			}
		}
	}
	ranked := slices.SortedStableFunc(slices.Values(candidates), func(a, b *recording) int {
		return cmp.Compare(b.rank(), a.rank())
	})

	benchmarksLeft := usualBenchmarks
	if s.Quick {
		benchmarksLeft = quickBenchmarks
	}
	type identity struct{ game, name, label string }
	covered, chosen := map[identity]bool{}, map[*Contender]bool{}
	for _, r := range ranked {
		t, c := r.trial, r.contender
		if covered[identity{t.Group, c.Name, c.Label}] {
			continue
		}
		if t.Kind == result.Benchmark {
			if benchmarksLeft == 0 || c.Baseline == "" {
				continue
			}
			benchmarksLeft--
		}
		for _, c := range []*Contender{c, t.Contender(c.Baseline)} {
			if c != nil {
				covered[identity{t.Group, c.Name, c.Label}], chosen[c] = true, true
			}
		}
	}
	return slices.DeleteFunc(candidates, func(r *recording) bool { return !chosen[r.contender] })
}
