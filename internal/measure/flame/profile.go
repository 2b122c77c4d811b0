package flame

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/google/pprof/profile"
)

// Parse reads a profile. Every line of the result has a function.
func Parse(data []byte) (*profile.Profile, error) {
	p, err := profile.ParseData(data) // which checks the lines
	if err == nil && len(p.SampleType) == 0 {
		return nil, errors.New("it has no kind of sample")
	}
	return p, err
}

// valueIndex picks CPU time from a CPU profile, and bytes allocated from an allocation profile.
func valueIndex(p *profile.Profile) int { return min(1, len(p.SampleType)-1) }

// IsCPU tells a CPU profile from an allocation profile.
func IsCPU(p *profile.Profile) bool { return len(p.SampleType) == 2 && p.SampleType[1].Type == "cpu" }

// Total returns the nanoseconds or bytes in a profile.
func Total(p *profile.Profile) float64 { return float64(sum(p, valueIndex(p))) }

// SampleCount returns the samples or allocations in a profile.
func SampleCount(p *profile.Profile) int { return int(sum(p, 0)) }

func sum(p *profile.Profile, index int) (total int64) {
	for _, sample := range p.Sample {
		total += sample.Value[index]
	}
	return total
}

// Measured returns a copy of p with only the measured code. The profiler's own samples go. Every other
// stack loses the innermost function whose name starts with harness, and all its callers, except that
// a sample in the harness itself keeps that one frame.
func Measured(p *profile.Profile, harness string) *profile.Profile {
	p = p.Copy()
	p.Sample = slices.DeleteFunc(p.Sample, func(sample *profile.Sample) bool {
		return slices.ContainsFunc(sample.Location, inProfiler)
	})
	for _, sample := range p.Sample {
		sample.Location = belowHarness(sample, harness)
		// On a busy machine the signals for preemption and for profiling arrive together.
		if len(sample.Location) > 1 && compiledName(sample.Location[0]) == "runtime.asyncPreempt" {
			sample.Location = sample.Location[1:]
		}
	}
	return p
}

func belowHarness(sample *profile.Sample, harness string) []*profile.Location {
	for i, location := range sample.Location {
		if harness != "" && strings.HasPrefix(compiledName(location), harness) {
			return sample.Location[:max(1, i)]
		}
	}
	return sample.Location
}

func inProfiler(location *profile.Location) bool {
	name := compiledName(location)
	// With labels, pprof.Do calls the measured code.
	return strings.HasPrefix(name, "runtime/pprof.") && name != "runtime/pprof.Do" ||
		strings.HasPrefix(name, "github.com/pkg/profile.")
}

// compiledName returns the function that holds a location: its other lines are inlined into that.
func compiledName(location *profile.Location) string {
	if len(location.Line) == 0 {
		return ""
	}
	return location.Line[len(location.Line)-1].Function.Name
}

const hotLines = 6

// A Line is a line of source and the share of a profile that was spent on it.
type Line struct {
	Place    string // such as "queue/queue.go:12"
	Function string
	Share    float64
}

// HotLines returns the hottest lines, hottest first.
func HotLines(p *profile.Profile) []Line {
	lines, total := map[string]Line{}, max(1, Total(p))
	for _, sample := range p.Sample {
		if len(sample.Location) == 0 || len(sample.Location[0].Line) == 0 {
			continue
		}
		leaf := sample.Location[0].Line[0]
		function := leaf.Function
		file := function.Filename
		place := fmt.Sprintf("%s/%s:%d", path.Base(path.Dir(file)), path.Base(file), leaf.Line)
		share := lines[place].Share + float64(sample.Value[valueIndex(p)])/total
		lines[place] = Line{place, ShortName(function.Name), share}
	}
	sorted := slices.SortedFunc(maps.Values(lines), func(a, b Line) int {
		return cmp.Or(cmp.Compare(b.Share, a.Share), strings.Compare(a.Place, b.Place))
	})
	return sorted[:min(hotLines, len(sorted))]
}

// DropSetUp removes from p the samples of a set-up that a benchmark's timer includes, given a profile of one op.
// A sample stays if some line on its stack is hot in p and all but absent from the other profile.
// Subtracting would not do: the noise of a slow set-up is larger than the whole loop.
// DropSetUp leaves a set-up of under 2% in place, and reports whether it removed any.
func DropSetUp(p, setUp *profile.Profile, harness string) bool {
	const (
		leastSamples = 3
		leastFactor  = 10
	)
	if 50*SampleCount(setUp) <= SampleCount(p) {
		return false
	}
	inSetUp, inWhole := countPaths(setUp, harness), countPaths(p, harness)
	p.Sample = slices.DeleteFunc(p.Sample, func(sample *profile.Sample) bool {
		return !slices.ContainsFunc(paths(sample, harness), func(path string) bool {
			return inWhole[path] >= max(leastSamples, leastFactor*inSetUp[path])
		})
	})
	return true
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
