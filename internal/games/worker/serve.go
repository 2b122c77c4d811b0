package worker

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/pkg/profile"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/internal/casefile"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/measure/blocks"
	"github.com/boardbench/boardbench/internal/measure/host"
)

// PlayFrame is part of the name of the function that calls the engine. Whatever is
// not below that function in a profile is not the engine's.
const PlayFrame = "]).playPasses"

// Main makes this process the worker for the named game, until its standard input ends.
func Main(games game.Set, name string) error {
	replies := os.Stdout
	os.Stdout = os.Stderr // so that an engine which prints does not spoil the replies
	return games.With(name,
		func(g *game.Stack) error { return serve(g, os.Stdin, replies) },
		func(g *game.King) error { return serve(g, os.Stdin, replies) })
}

type server[C, R any] struct {
	game      *game.Game[C, R]
	cases     []C // those of the client's hello
	out       []R
	instances map[instance]engines.Engine[C, R]

	counters *blocks.Reader // nil in a build without coverage counters
	// These are kept between counts, so that no case is blamed for growing a result.
	batch    []C
	batchOut []R

	layout  *rand.Rand
	padding [][]byte
}

type instance struct {
	engine string
	number int
}

// serve answers requests until in ends. It never stops an engine; the client does so by killing the process.
func serve[C, R any](g *game.Game[C, R], in io.Reader, out io.Writer) (err error) {
	runtime.MemProfileRate = 0 // or an allocation profile would hold the parsing too
	decoder := json.NewDecoder(in)
	encoder := json.NewEncoder(out)
	var hello clientHello
	if err := decoder.Decode(&hello); err != nil {
		return fmt.Errorf("this command is for compare, profile and hunt to run: %w", err)
	}
	// An engine that polls its context is to pay what it pays in solve, whose context can be cancelled.
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	s := &server[C, R]{game: g, instances: map[instance]engines.Engine[C, R]{}}
	s.layout = rand.New(rand.NewPCG(hello.Layout, 0))
	s.counters, _ = blocks.NewReader()
	if len(hello.Cases) > 0 {
		s.pad()
		if s.cases, err = s.parse(ctx, hello.Cases); err != nil {
			return err
		}
		s.out = make([]R, len(s.cases))
	}
	for err = encoder.Encode(s.hello()); err == nil; {
		var r request
		if decoder.Decode(&r) != nil {
			return nil // the client is done, or dead
		}
		reply, failure := s.answer(ctx, r)
		if failure != nil {
			reply.Failure = failure.Error()
		}
		err = encoder.Encode(reply)
	}
	return err
}

func (s *server[C, R]) hello() workerHello {
	hello := workerHello{Version: protocolVersion, Harness: reflect.TypeFor[request]().PkgPath() + "."}
	if s.counters != nil {
		hello.Blocks = s.counters.Blocks
	}
	for _, name := range s.game.Outside {
		spec, err := s.game.Engine(name)
		description := Description{Name: name, Idea: spec.Idea}
		if err != nil {
			description.Unavailable = err.Error()
		}
		hello.Outside = append(hello.Outside, description)
	}
	return hello
}

func (s *server[C, R]) parse(ctx context.Context, text []byte) ([]C, error) {
	file, err := casefile.ReadAll(ctx, s.game.Syntax, "workload", bytes.NewReader(text))
	return file.Cases, err
}

// pad moves whatever is allocated next. Without it every process would have the
// same alignments, and their luck would pass for an engine's merit.
func (s *server[C, R]) pad() {
	for size := 16; size <= 64<<10; size += size / 8 {
		for range s.layout.IntN(3) {
			s.padding = append(s.padding, make([]byte, size))
		}
	}
}

func (s *server[C, R]) answer(ctx context.Context, r request) (_ Reply, err error) {
	defer recoverAs(&err)
	spec, err := s.game.Engine(r.Job.Engine)
	if err != nil {
		return Reply{Declined: err.Error()}, nil
	}
	key := instance{r.Job.Engine, r.Job.Instance}
	if s.instances[key] == nil {
		s.pad()
		s.instances[key] = spec.New()
	}
	switch engine := s.instances[key]; r.Operation {
	case opCheck:
		return s.check(ctx, engine)
	case opPlay:
		return s.time(ctx, engine, r.Job)
	case opProfile:
		return s.profile(ctx, engine, r)
	case opAnswer:
		return s.answerEach(ctx, spec, r.Cases)
	case opCount:
		return s.countEach(ctx, engine, r)
	}
	return Reply{}, fmt.Errorf("unknown operation %d", r.Operation)
}

// recoverAs, when deferred, turns an engine's panic into an error that shows where it happened.
func recoverAs(err *error) {
	cause := recover()
	if cause == nil {
		return
	}
	// The trace starts with the calls that made it, and ends with the worker's own.
	_, trace, _ := strings.Cut(string(debug.Stack()), "\npanic(")
	trace, _, _ = strings.Cut(trace, "\n"+reflect.TypeFor[request]().PkgPath()+".(*server")
	lines := strings.SplitN(trace, "\n", 3)
	*err = fmt.Errorf("panic: %.500v\n%s", fmt.Sprint(cause), firstLines(lines[len(lines)-1], mostTraceLines))
}

// check plays every case, and times the whole pool well enough to plan the rounds.
func (s *server[C, R]) check(ctx context.Context, engine engines.Engine[C, R]) (Reply, error) {
	for i := range s.cases {
		if err := engine.Accept(&s.cases[i]); err != nil {
			return Reply{Declined: fmt.Sprintf("case %d: %v", i+1, err)}, nil
		}
	}
	clear(s.out) // or an engine that writes nothing would inherit the right answers
	job := Job{Count: len(s.cases), Passes: 1}
	reply, err := s.time(ctx, engine, job)
	if err != nil {
		return reply, err
	}
	digests := make([]uint64, len(s.out))
	var text []byte
	for i := range s.out {
		text = s.game.AppendResult(&s.out[i], text[:0])
		digest := fnv.New64a()
		digest.Write(text)
		digests[i] = digest.Sum64()
	}
	// A short first pass is mostly cold caches and allocation.
	for enough := 20 * time.Millisecond; err == nil && reply.Elapsed < enough; enough = 2 * time.Millisecond {
		reply, err = s.time(ctx, engine, job)
		job.Passes *= 4
	}
	reply.Digests = digests
	return reply, err
}

func (s *server[C, R]) time(ctx context.Context, engine engines.Engine[C, R], job Job) (Reply, error) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	start := host.Now()
	err := s.playPasses(ctx, engine, job)
	elapsed := host.Now() - start
	runtime.ReadMemStats(&after)
	reply := Reply{Passes: job.Passes, Elapsed: elapsed}
	reply.Bytes = after.TotalAlloc - before.TotalAlloc
	reply.Allocs = after.Mallocs - before.Mallocs
	if reply.Bytes > 1<<16 {
		reply.Elapsed += collect(after.HeapAlloc)
	}
	return reply, err
}

// playPasses is the function that PlayFrame names.
//
//go:noinline
func (s *server[C, R]) playPasses(ctx context.Context, engine engines.Engine[C, R], job Job) error {
	cases, out := s.cases[job.First:][:job.Count], s.out[job.First:][:job.Count]
	for range job.Passes {
		if err := engine.Run(ctx, cases, out); err != nil {
			return err
		}
	}
	return nil
}

const (
	// samplesPerSecond is the tick of usual Linux kernels, above which a CPU profile loses samples.
	samplesPerSecond = 250
	// rateNotice is what the runtime prints when runtime/pprof asks for its own rate after ours.
	rateNotice = "runtime: cannot set cpu profile rate until previous profile has finished.\n"
)

// profile repeats the job for the given length of time, and at least once.
func (s *server[C, R]) profile(ctx context.Context, engine engines.Engine[C, R], r request) (reply Reply, err error) {
	// The shutdown hook of package profile would exit with status 0 on a signal.
	options := []func(*profile.Profile){profile.ProfilePath(r.Folder), profile.NoShutdownHook, profile.Quiet}
	var file string
	switch r.Mode {
	case Alloc:
		file = "mem.pprof"
		options = append(options, profile.MemProfileAllocs, profile.MemProfileRate(1))
	case Trace:
		file = "trace.out"
		options = append(options, profile.TraceProfile)
	default:
		file = "cpu.pprof"
		options = append(options, profile.CPUProfile)
	}
	runtime.GC() // of what parsing left
	if r.Mode == CPU {
		runtime.SetCPUProfileRate(samplesPerSecond) // which overrides the 100 of runtime/pprof, with rateNotice
	}
	recording := profile.Start(options...)
	defer recording.Stop() // if the engine panics
	for start := host.Now(); err == nil && (reply.Passes == 0 || reply.Elapsed < r.Length); {
		err = s.playPasses(ctx, engine, r.Job)
		reply.Passes += r.Job.Passes
		reply.Elapsed = host.Now() - start
	}
	if r.Mode == Alloc {
		runtime.GC() // allocations reach the profile only after a collection
	}
	recording.Stop()
	if err == nil {
		reply.Profile, err = os.ReadFile(filepath.Join(r.Folder, file))
	}
	return reply, err
}

// answerEach plays each case alone on a new engine, so that the case alone is enough to get its answer again.
func (s *server[C, R]) answerEach(ctx context.Context, spec engines.Spec[C, R], text []byte) (reply Reply, err error) {
	cases, err := s.parse(ctx, text)
	if err != nil {
		return reply, err
	}
	for i := range cases {
		reply.Answers = append(reply.Answers, s.answerOne(ctx, spec.New(), cases[i:i+1]))
	}
	return reply, nil
}

// answerOne takes a panic for an answer, so that a case that crashes an engine can be shrunk like any other.
func (s *server[C, R]) answerOne(ctx context.Context, engine engines.Engine[C, R], one []C) (answer string) {
	defer func() {
		if cause := recover(); cause != nil {
			answer = fmt.Sprint("panic: ", cause)
		}
	}()
	if engine.Accept(&one[0]) != nil {
		return ""
	}
	out := make([]R, 1)
	if err := engine.Run(ctx, one, out); err != nil {
		return "error: " + err.Error()
	}
	return string(s.game.AppendResult(&out[0], nil))
}

// countEach counts the blocks that the engine runs in each batch of the request.
func (s *server[C, R]) countEach(ctx context.Context, engine engines.Engine[C, R], r request) (reply Reply, err error) {
	cases, err := s.parse(ctx, r.Cases)
	if err != nil {
		return reply, err
	}
	for _, order := range r.Batches {
		count, err := s.countOne(ctx, engine, cases, order)
		if err != nil {
			count = Count{Failure: err.Error()}
		}
		reply.Counts = append(reply.Counts, count)
	}
	return reply, nil
}

func (s *server[C, R]) countOne(ctx context.Context, engine engines.Engine[C, R], cases []C, order []int,
) (count Count, err error) {
	defer recoverAs(&err)
	s.batch = s.batch[:0]
	accepted := make([]bool, len(cases)) // most batches hold a few cases many times over
	for _, i := range order {
		if !accepted[i] {
			if err := engine.Accept(&cases[i]); err != nil {
				return Count{Declined: err.Error()}, nil
			}
			accepted[i] = true
		}
		s.batch = append(s.batch, cases[i])
	}
	s.batchOut = slices.Grow(s.batchOut[:0], len(order))[:len(order)]
	counts, err := s.counters.Count(func() error {
		start := host.Now()
		err := engine.Run(ctx, s.batch, s.batchOut)
		count.Elapsed = host.Now() - start
		return err
	})
	count.Packed = packCounts(counts)
	return count, err
}

// collect removes an engine's garbage, so that the next engine does not pay for it. It returns the engine's due:
// the time of a collection, times the part of the way to the next collection that this garbage had gone.
func collect(heapBefore uint64) time.Duration {
	start := host.Now()
	runtime.GC()
	took := host.Now() - start
	var heap runtime.MemStats
	runtime.ReadMemStats(&heap)
	part := (float64(heapBefore) - float64(heap.HeapAlloc)) / max(1, float64(heap.NextGC)-float64(heap.HeapAlloc))
	return time.Duration(float64(took) * min(1, max(0, part)))
}
