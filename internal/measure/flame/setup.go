package flame

import (
	"fmt"
	"slices"

	"github.com/google/pprof/profile"
)

// DropSetUp removes from p the samples of a benchmark's set-up, given a profile of a run with next to
// no iterations. A sample stays if some line on its stack is hot in p and all but absent from the other.
// Subtracting would not do: the noise of a slow set-up is larger than the whole loop.
func DropSetUp(p, setUp *profile.Profile, harness string) {
	const (
		leastSamples = 3
		leastFactor  = 10
	)
	if leastFactor*SampleCount(setUp) <= SampleCount(p) {
		return
	}
	inSetUp, inWhole := countPaths(setUp, harness), countPaths(p, harness)
	p.Sample = slices.DeleteFunc(p.Sample, func(sample *profile.Sample) bool {
		return !slices.ContainsFunc(paths(sample, harness), func(path string) bool {
			return inWhole[path] >= max(leastSamples, leastFactor*inSetUp[path])
		})
	})
}

func countPaths(p *profile.Profile, harness string) map[string]int64 {
	counts := map[string]int64{}
	for _, sample := range p.Sample {
		for _, path := range paths(sample, harness) {
			counts[path] += sample.Value[0]
		}
	}
	return counts
}

// paths names each of a sample's outermost lines together with those that call it. Deeper
// ones are left out: among so many, some lines of the set-up would pass the test by chance.
func paths(sample *profile.Sample, harness string) (all []string) {
	const depth = 3
	path := ""
	for _, location := range slices.Backward(belowHarness(sample, harness)) {
		for _, line := range slices.Backward(location.Line) {
			path += fmt.Sprintf("%s:%d ", line.Function.Name, line.Line)
			all = append(all, path)
		}
	}
	return all[:min(depth, len(all))]
}
