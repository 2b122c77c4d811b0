package sampler

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/pprof/profile"
	"golang.org/x/tools/cover"

	"github.com/boardbench/boardbench/internal/measure/blocks"
	"github.com/boardbench/boardbench/internal/measure/builds"
	"github.com/boardbench/boardbench/internal/measure/flame"
	"github.com/boardbench/boardbench/internal/measure/host"
	"github.com/boardbench/boardbench/internal/measure/profiling"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/rounds"
)

// harness starts the name of the function that calls a benchmark.
const harness = "testing.(*B).run"

// A recorder is a warm process of a benchmark that is being profiled.
type recorder struct {
	*process
	*habit
	file string // to which the hook writes

	ops int           // that the profile covers
	cpu time.Duration // that a CPU profile covers
}

// Record profiles the timed part of a benchmark: its time, or with profiling.Alloc its allocations.
func (a *Arena) Record(ctx context.Context, t *rounds.Trial, c *rounds.Contender, mode profiling.Mode,
	length time.Duration,
) (profiling.Raw, error) {
	dir, remove, err := builds.NewScratch()
	if err != nil {
		return profiling.Raw{}, err
	}
	defer remove()
	b := a.Benchmark(c)
	if mode == profiling.Alloc {
		b = b.with(nil, []string{b.Binary.unprofiled()})
	}
	p, err := b.serve(ctx, c.Program.Path)
	if err != nil {
		return profiling.Raw{}, blame(c, err)
	}
	defer p.wait()
	r := &recorder{process: p, habit: b.habit, file: filepath.Join(dir, "profile")}
	var recorded *profile.Profile
	if err = r.warm(a.usesAllCores); err == nil && mode == profiling.Alloc {
		recorded, err = r.allocations(length, t.Typical(&c.Series, result.AllocsUnit))
	} else if err == nil {
		recorded, err = r.time(length)
	}
	if err = cmp.Or(err, p.finish()); err != nil {
		return profiling.Raw{}, blame(c, err)
	}
	var data bytes.Buffer
	_ = recorded.Write(&data) // a buffer takes everything
	return profiling.Raw{Data: data.Bytes(), Work: int64(r.ops), CPU: r.cpu, Harness: harness}, nil
}

// with returns a copy of the benchmark whose processes get further arguments and environment.
func (b Benchmark) with(args, env []string) *Benchmark {
	binary := *b.Binary
	binary.Args = slices.Concat(binary.Args, args)
	binary.Env = slices.Concat(binary.Env, env)
	b.Binary = &binary
	return &b
}

// unprofiled returns the binary's GODEBUG, with a setting that records no allocation until the hook asks for it.
func (b *Binary) unprofiled() string {
	setting := "GODEBUG=" + os.Getenv("GODEBUG")
	for _, variable := range b.Env {
		if strings.HasPrefix(variable, "GODEBUG=") {
			setting = variable
		}
	}
	return setting + ",memprofilerate=0"
}

// warm brings the process to the state in which the rounds timed it.
func (r *recorder) warm(usesAllCores bool) error {
	if _, err := r.play(1); err != nil {
		return err
	}
	if !usesAllCores {
		host.CurrentCore().Confine(r.command.Process.Pid)
	}
	if r.warmUp == 0 {
		return nil
	}
	_, err := r.play(r.warmUp)
	return err
}

// opsIn returns how many ops of the given nanoseconds fill a time. A call from which another is subtracted has two.
func (r *recorder) opsIn(length time.Duration, opTime float64) int {
	least := 1.0
	if r.subtracts {
		least = 2
	}
	return int(min(mostOps, max(least, math.Ceil(float64(length)/opTime))))
}

// recordSlice plays a slice between two orders, and reads what the hook has written. The profile is nil if the hook
// wrote nothing, which is when the slice reset its timer less often than the slice before.
func (r *recorder) recordSlice(begin string, ops int, end string) (*profile.Profile, slice, error) {
	if _, err := r.ask(begin + " " + r.file); err != nil {
		return nil, slice{}, err
	}
	played, err := r.play(ops)
	if err != nil {
		return nil, played, err
	}
	recorded, err := r.read(end)
	return recorded, played, err
}

func (r *recorder) read(order string) (*profile.Profile, error) {
	if _, err := r.ask(order + " " + r.file); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(r.file)
	if err != nil || len(data) == 0 {
		return nil, err
	}
	recorded, err := flame.Parse(data)
	if err != nil {
		return nil, failure("it came out damaged: " + err.Error())
	}
	return recorded, nil
}

// time profiles calls of about a second, as long as go test's, until the timer has run for the given CPU time.
// A benchmark that mostly waits or stops its timer gets three times as long.
func (r *recorder) time(length time.Duration) (*profile.Profile, error) {
	var setUp *profile.Profile
	var setUpSlice slice
	var err error
	if r.subtracts {
		if setUp, setUpSlice, err = r.recordSlice("profile-cpu", 1, "stop-cpu"); err != nil {
			return nil, err
		}
	}
	var parts []*profile.Profile
	for spent := time.Duration(0); r.cpu < length*9/10 && (spent < 3*length || len(parts) == 0); {
		call := min(length-r.cpu, max(time.Second, 4*r.overhead))
		ops := r.opsIn(call, r.opTime)
		part, played, err := r.recordSlice("profile-cpu", ops, "stop-cpu")
		if err != nil {
			return nil, err
		}
		if part == nil && spent > 0 {
			return nil, failure("it resets its timer less often in each call")
		}
		spent += max(call, time.Duration(float64(ops)*r.opTime))
		if part == nil {
			continue
		}
		if played.WholeCPU == 0 { // there is no CPU clock
			played.CPU = played.Wall
		}
		part.Sample = slices.DeleteFunc(part.Sample, isUntimed)
		if setUp != nil && flame.DropSetUp(part, setUp, harness) {
			played.CPU = max(played.CPU-setUpSlice.CPU, played.CPU/10)
		}
		parts = append(parts, part)
		r.ops += ops
		r.cpu += played.CPU
	}
	return profile.Merge(parts)
}

// isUntimed reports whether a sample is of the benchmark's own goroutine while its timer was stopped or being set.
// Other goroutines inherit the hook's label when they start, so on them it means nothing.
func isUntimed(sample *profile.Sample) bool {
	for _, location := range sample.Location {
		for _, line := range location.Line {
			name := line.Function.Name
			isTimer := strings.HasPrefix(name, "testing.(*B).") && strings.HasSuffix(name, "Timer")
			if isTimer || strings.HasPrefix(name, harness) && sample.HasLabel("boardbench", "untimed") {
				return true
			}
		}
	}
	return false
}

// allocations records every allocation of one call. Where the timer includes a set-up, a call of one op is subtracted.
func (r *recorder) allocations(length time.Duration, perOp float64) (*profile.Profile, error) {
	const recordingTime = 2000 // nanoseconds for each allocation, about
	const begin, end = "profile-allocations", "write-allocations"
	if r.warmUp == 0 { // the first call may have reset its timer more often than the next will
		if _, err := r.play(1); err != nil {
			return nil, err
		}
	}
	r.ops = r.opsIn(length, r.opTime+perOp*recordingTime)
	recorded, _, err := r.recordSlice(begin, r.ops, end)
	if err != nil {
		return nil, err
	}
	if r.subtracts {
		// A process's profile only grows, so the second holds both calls: the difference is 2·first − second.
		both, _, err := r.recordSlice(begin, 1, end)
		if err != nil {
			return nil, err
		}
		r.ops--
		recorded.Scale(2)
		both.Scale(-1)
		if recorded, err = profile.Merge([]*profile.Profile{recorded, both}); err != nil {
			return nil, err
		}
	}
	recorded.Sample = slices.DeleteFunc(recorded.Sample, isUntimed)
	return recorded, nil
}

// BuildCounting builds the test binary with coverage counters.
func (*Arena) BuildCounting(ctx context.Context, c *rounds.Contender, packages []string, out string) error {
	return c.Program.Target.Build(ctx, out, blocks.BuildFlags(packages...)...)
}

// CountBlocks takes the difference of two runs, which leaves out the set-up. All the contenders of a trial play the
// same ops, since those need not be alike. A third run shows whether the count can be repeated.
func (a *Arena) CountBlocks(ctx context.Context, t *rounds.Trial, c *rounds.Contender, counting string,
) (float64, error) {
	const tolerance = 0.002
	extra := 1000
	for _, other := range t.Contenders {
		for extra > 1 && float64(extra)*a.Benchmark(other).habit.opTime > float64(10*time.Millisecond) {
			extra /= 10
		}
	}
	var counts [3]float64
	for i, ops := range [...]int{1, 1 + extra, 1 + extra} {
		var err error
		if counts[i], err = a.Benchmark(c).count(ctx, counting, ops); err != nil {
			return 0, blame(c, err)
		}
	}
	difference := counts[1] - counts[0]
	if difference < 0 || math.Abs(counts[2]-counts[1]) > tolerance*difference {
		return 0, errors.New("their number changes from run to run")
	}
	return difference / float64(extra), nil
}

// count returns how many blocks a whole process of the counting build executes, if it plays one slice.
func (b *Benchmark) count(ctx context.Context, counting string, ops int) (sum float64, err error) {
	file := filepath.Join(filepath.Dir(counting), "coverage")
	p, err := b.with([]string{"-test.coverprofile=" + file}, nil).serve(ctx, counting)
	if err != nil {
		return 0, err
	}
	_, err = p.play(ops)
	if err = cmp.Or(err, p.finish()); err != nil {
		return 0, err
	}
	files, err := cover.ParseProfiles(file)
	if err != nil {
		return 0, fmt.Errorf("the test binary left no counts: %w", err)
	}
	for _, counted := range files {
		for _, block := range counted.Blocks {
			sum += float64(block.Count)
		}
	}
	return sum, os.Remove(file)
}
