package rounds

import (
	"cmp"
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/worker"
)

// How many samples a profile should have, and how many benchmarks are profiled.
const (
	usualSamples, quickSamples       = 300, 50
	usualBenchmarks, quickBenchmarks = 6, 4
)

// sampleTime allows a tenth more than the profiler's 100 samples a second need.
const sampleTime = 11 * time.Millisecond

// recorders is how many profiles are made at once. A profile gives proportions,
// which a neighbour hardly changes; times come from the rounds.
func recorders() int { return min(4, runtime.NumCPU()) }

func turnsOf(recordings int) time.Duration {
	return time.Duration((recordings + recorders() - 1) / recorders())
}

// profilingTime is the part of the budget that is set aside for profiles: at most a quarter,
// unless that would leave them with too few samples.
func (s *Session) profilingTime(recordings int) time.Duration {
	perSample := sampleTime * turnsOf(recordings)
	if s.Quick {
		return quickSamples * perSample
	}
	return max(quickSamples*perSample, min(usualSamples*perSample, s.budget()/4))
}

// samplesIn returns how many samples each of the recordings can have in the given time.
func samplesIn(length time.Duration, recordings int) int {
	return min(usualSamples, max(quickSamples, int(length/sampleTime/max(1, turnsOf(recordings)))))
}

// difference ranks a contender by how far its interval lies from its baseline, in either direction.
// It is negative if the interval includes the baseline, and least if there is no interval.
func (t *Trial) difference(c *Contender) float64 {
	if c.Baseline == "" || len(c.Samples) == 0 {
		return math.Inf(-1)
	}
	ratio := t.ToBaseline(&c.Series)
	return max(math.Log(ratio.Low), -math.Log(ratio.High))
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
				candidates = append(candidates, &recording{trial: t, contender: c, mode: worker.CPU})
			}
		}
	}
	rank := func(r *recording) float64 {
		// Any two engines differ most on a worst case, which says little of their usual work.
		if r.trial.Kind == result.Worst && !r.trial.Revisions {
			return math.Inf(-1)
		}
		return r.trial.difference(r.contender)
	}
	ranks := map[*recording]float64{}
	for _, r := range candidates {
		ranks[r] = rank(r)
	}
	ranked := slices.SortedStableFunc(slices.Values(candidates), func(a, b *recording) int {
		isBaseline := func(r *recording) int { return 1 - min(1, len(r.contender.Baseline)) }
		return cmp.Or(isBaseline(a)-isBaseline(b), cmp.Compare(ranks[b], ranks[a]))
	})

	benchmarksLeft := usualBenchmarks
	if s.Quick {
		benchmarksLeft = quickBenchmarks
	}
	type identity struct{ game, name, label string }
	covered, chosen := map[identity]bool{}, map[*Contender]bool{}
	for _, r := range ranked {
		t, c := r.trial, r.contender
		if covered[identity{t.Game, c.Name, c.Engine}] {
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
				covered[identity{t.Game, c.Name, c.Engine}], chosen[c] = true, true
			}
		}
	}
	return slices.DeleteFunc(candidates, func(r *recording) bool { return !chosen[r.contender] })
}
