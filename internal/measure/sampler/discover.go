package sampler

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/rounds"
)

// A Benchmark is one that has no sub-benchmarks, in one binary.
type Benchmark struct {
	Binary   *Binary
	Name     string           // such as "BenchmarkSort/n=10"
	Declined *result.Declined // if it cannot be timed
	// Took is how long it took to run for one iteration, its own set-up included.
	Took time.Duration

	ancestors []string     // the benchmarks that it runs within, the outermost first
	earlier   []*Benchmark // those that go test runs before it
	prelude   []*Benchmark // those of earlier that are run once before it is served

	reportsMetrics bool
	processed      int64  // the argument of b.SetBytes
	habit          *habit // nil until it has been scouted
}

// A Discovery is what a binary holds.
type Discovery struct {
	Benchmarks     []*Benchmark
	HigherIsBetter []string // units
	// Warning says what was odd about the binary's TestMain, if anything.
	Warning string
}

// Discover runs each benchmark that matches for one iteration, since sub-benchmarks have no names
// until then. A benchmark that crashes or hangs ends the process, so the others are run again without it.
// The error is for a binary that fails outside any benchmark.
func Discover(ctx context.Context, binary *Binary) (Discovery, error) {
	fatal := map[string]result.Declined{}
	for {
		known := len(fatal)
		found, err := discoverWithout(ctx, binary, fatal)
		if err != nil || len(fatal) == known {
			return found, err
		}
	}
}

// discoverWithout skips the benchmarks that are known to be fatal. If another proves to be, it is added to them.
func discoverWithout(ctx context.Context, binary *Binary, fatal map[string]result.Declined) (Discovery, error) {
	p, err := binary.start(ctx, binary.Program.Path)
	if err != nil {
		return Discovery{}, err
	}
	defer p.wait()
	var (
		found   Discovery
		running []string // a benchmark, after those that it runs within
		begun   bool
		entered time.Time
	)
	add := func(b Benchmark) {
		b.Binary, b.ancestors, b.earlier = binary, slices.Clone(running), found.Benchmarks
		b.prelude = b.cheapSiblings()
		found.Benchmarks = append(found.Benchmarks, &b)
	}
	for {
		e, err := p.next()
		failed, isFailure := errors.AsType[*rounds.Failure](err)
		if errors.Is(err, errEnded) && len(running) > 0 {
			failed, isFailure = failure("it ended the process"), true
		}
		declined, isFatal := fatal[e.Name]
		switch {
		case isFailure && len(running) > 0:
			fatal[running[len(running)-1]] = failed.Declined
			return found, nil
		case isFailure && !begun:
			return found, fmt.Errorf("before any benchmark: %s", failed.Reason)
		case isFailure || errors.Is(err, errEnded):
			found.HigherIsBetter = p.output.higherIsBetter
			found.Warning = warningOnEnd(p, found.Benchmarks, begun, failed)
			return found, nil
		case err != nil:
			return found, err
		case e.Event == "begin":
			begun = true
		case e.Event == "enter" && len(running) == 0 && binary.Only != nil && !slices.Contains(binary.Only, e.Name):
			p.tell("skip")
		case e.Event == "enter" && isFatal:
			add(Benchmark{Name: e.Name, Declined: &declined})
			p.tell("skip")
		case e.Event == "enter":
			running, entered = append(running, e.Name), time.Now()
			p.tell("once")
		case e.Event == "leave":
			running = running[:len(running)-1]
			if !e.Parent || e.declined() != nil && !hasFailedPart(found.Benchmarks, e.Name) {
				add(Benchmark{
					Name: e.Name, Declined: e.declined(), Took: time.Since(entered),
					reportsMetrics: len(e.Metrics) > 0, processed: e.Processed,
				})
			}
		}
	}
}

func hasFailed(b *Benchmark) bool { return b.Declined != nil && b.Declined.Failed }

// hasFailedPart is true of a benchmark that fails only because a sub-benchmark has.
func hasFailedPart(found []*Benchmark, name string) bool {
	return slices.ContainsFunc(found, func(b *Benchmark) bool { return hasFailed(b) && slices.Contains(b.ancestors, name) })
}

// warningOnEnd words what a TestMain did in place of running the benchmarks, or after it had.
func warningOnEnd(p *process, found []*Benchmark, begun bool, failed *rounds.Failure) string {
	switch {
	case !begun && p.output.complaint() == "":
		return "its TestMain ended without running the benchmarks"
	case !begun:
		return "its TestMain ended without running the benchmarks: " + p.output.complaint()
	case failed != nil && !slices.ContainsFunc(found, hasFailed):
		return "its TestMain failed after the benchmarks had run: " + failed.Reason
	}
	return ""
}

// preludeTime is the most that a process spends on a benchmark's siblings, unless the benchmark fails without them.
const preludeTime = 25 * time.Millisecond

// cheapSiblings returns the nearest of the earlier sub-benchmarks of the same function. They often
// leave something behind that the benchmark works on, as "Put" does for "Get".
func (b *Benchmark) cheapSiblings() (siblings []*Benchmark) {
	var total time.Duration
	for _, other := range slices.Backward(b.earlier) {
		total += other.Took
		if len(b.ancestors) == 0 || !slices.Contains(other.ancestors, b.ancestors[0]) || total > preludeTime {
			break
		}
		siblings = append(siblings, other)
	}
	return siblings
}

// serve starts the layout at path and leads it to the benchmark. The caller must call finish.
func (b *Benchmark) serve(ctx context.Context, path string) (*process, error) {
	p, err := b.Binary.start(ctx, path)
	for err == nil {
		var e event
		e, err = p.next()
		switch {
		case errors.Is(err, errEnded):
			err = failure("it did not run again under the same name")
		case e.Event != "enter":
		case e.Name == b.Name:
			// Metrics are reported after a b.Loop, so a benchmark that has any is called anew for each slice.
			order := "serve loop"
			if b.reportsMetrics {
				order = "serve calls"
			}
			if _, err = p.ask(order); err == nil {
				return p, nil
			}
		case b.needs(e.Name):
			p.tell("once")
		default:
			p.tell("skip")
		}
	}
	return nil, err
}

// needs reports whether the named benchmark must run for this one to be reached.
func (b *Benchmark) needs(name string) bool {
	leadsTo := func(other *Benchmark) bool {
		return other.Declined == nil && (other.Name == name || slices.Contains(other.ancestors, name))
	}
	return leadsTo(b) || slices.ContainsFunc(b.prelude, leadsTo)
}

// finish lets the served benchmark run to its end, and then its TestMain, which may have files to remove.
// The error is for a benchmark that fails only now.
func (p *process) finish() (err error) {
	defer p.wait()
	thaw(p.command.Process)
	if p.isServing {
		_, err = p.ask("end")
	}
	for {
		e, later := p.next()
		if later != nil { // Discover has reported whatever goes wrong after the benchmark
			return errors.Join(err, p.ctx.Err())
		}
		if e.Event == "enter" {
			p.tell("skip")
		}
	}
}
