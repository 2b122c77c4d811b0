package gobench

import (
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/boardbench/boardbench/internal/measure/result"
)

// A benchmark is one that has no sub-benchmarks, in one build.
type benchmark struct {
	pkg      *testPackage
	name     string           // such as "BenchmarkSort/n=10"
	declined *result.Declined // if it cannot be timed

	nsPerOp  float64 // 0 until it is calibrated
	overhead time.Duration
	parallel bool // it needs more than one core
	byTime   bool // it may call RunParallel
}

// benchtime returns the value of -test.benchtime for about so many iterations.
//
// RunParallel hands out iterations in batches whose size comes from the run before. Given a count,
// that is a run of one iteration, and the goroutines spend their time contending for the counter.
func (b *benchmark) benchtime(iterations int) string {
	if b.byTime {
		return time.Duration(math.Ceil(float64(iterations) * b.nsPerOp)).String()
	}
	return exactCount(iterations)
}

func exactCount(iterations int) string { return fmt.Sprint(iterations, "x") }

// discover runs each benchmark that matches for one iteration: sub-benchmarks have no names until then.
// One that crashes or hangs ends the process, so the rest are run again without it.
func (s *session) discover(ctx context.Context, p *testPackage) (found []*benchmark, err error) {
	s.Describe("finding the benchmarks of " + p.ImportPath)
	var skip []string
	seen := map[string]bool{}
	add := func(name string, declined *result.Declined) {
		if !seen[name] {
			seen[name] = true
			found = append(found, &benchmark{pkg: p, name: name, declined: declined})
		}
	}
	for {
		run, err := s.runBinary(ctx, p, p.program.Path, nil,
			"-test.bench="+s.options.Bench, "-test.benchtime=1x", "-test.skip="+strings.Join(skip, "|"))
		if err != nil {
			return nil, err
		}
		for _, o := range run.outcomes {
			add(o.name, o.declined)
		}
		skipped := len(skip)
		for _, name := range run.suspects() {
			add(name, nil) // running it alone will show whether it is the one
			if !slices.Contains(skip, exactly(name)) {
				skip = append(skip, exactly(name))
			}
		}
		if len(skip) == skipped {
			return found, nil
		}
	}
}

// exactly returns the pattern for one benchmark. Package testing matches each part of a name by itself.
func exactly(name string) string {
	return "^" + strings.ReplaceAll(regexp.QuoteMeta(name), "/", "$/^") + "$"
}
