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
	"runtime"
	"time"

	"github.com/pkg/profile"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/internal/games/casefile"
	"github.com/boardbench/boardbench/internal/games/game"
)

// PlayFrame is in the name of the function that calls the engine: what is
// not below it in a profile is not the engine's.
const PlayFrame = "]).playPasses"

// Serve answers requests about one game until in ends.
func Serve[C, R any](ctx context.Context, g *game.Game[C, R], in io.Reader, out io.Writer) error {
	runtime.MemProfileRate = 0 // or an allocation profile would hold the parsing too
	decoder, encoder := json.NewDecoder(in), json.NewEncoder(out)
	var greeting hello
	if err := decoder.Decode(&greeting); err != nil {
		return fmt.Errorf("this command is for compare and profile to run: %w", err)
	}
	s := &server[C, R]{game: g, instances: map[instance]engines.Engine[C, R]{}, layout: rand.New(rand.NewPCG(greeting.Layout, 0))}
	if len(greeting.Cases) > 0 {
		s.pad()
		file, err := casefile.ReadAll(ctx, g.Syntax, "workload", bytes.NewReader(greeting.Cases))
		if err != nil {
			return err
		}
		s.cases, s.out = file.Cases, make([]R, len(file.Cases))
	}
	if err := encoder.Encode(hello{Version: protocolVersion}); err != nil {
		return err
	}

	// Reading on the side stops a long job when the parent dies.
	ctx, orphaned := context.WithCancel(ctx)
	defer orphaned()
	requests := make(chan request)
	go func() {
		defer close(requests)
		defer orphaned()
		for {
			var r request
			if decoder.Decode(&r) != nil {
				return
			}
			requests <- r
		}
	}()
	for r := range requests {
		reply, err := s.answer(ctx, r)
		if err != nil {
			reply.Failure = err.Error()
		}
		if err := encoder.Encode(reply); err != nil {
			return err
		}
	}
	return nil
}

type instance struct {
	engine string
	number int
}

type server[C, R any] struct {
	game      *game.Game[C, R]
	cases     []C
	out       []R
	instances map[instance]engines.Engine[C, R]
	layout    *rand.Rand
	padding   [][]byte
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

func (s *server[C, R]) answer(ctx context.Context, r request) (Reply, error) {
	key := instance{r.Job.Engine, r.Job.Instance}
	if s.instances[key] == nil {
		spec, err := s.game.Engine(key.engine)
		if err != nil {
			return Reply{Declined: err.Error()}, nil
		}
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
	}
	return Reply{}, fmt.Errorf("unknown operation %d", r.Operation)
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
		text = s.game.AppendState(&s.out[i], s.game.AppendAnswer(&s.out[i], text[:0]))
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
	start := now()
	err := s.playPasses(ctx, engine, job)
	elapsed := now() - start
	runtime.ReadMemStats(&after)
	reply := Reply{Passes: job.Passes, Elapsed: elapsed, Bytes: after.TotalAlloc - before.TotalAlloc, Allocs: after.Mallocs - before.Mallocs}
	if reply.Bytes > 1<<16 {
		runtime.GC() // no engine pays for the garbage of the one before
	}
	return reply, err
}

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

// profile repeats the job for the given length of time, and at least once.
func (s *server[C, R]) profile(ctx context.Context, engine engines.Engine[C, R], r request) (reply Reply, err error) {
	// pkg/profile exits on a folder that it cannot write, so it gets a new one.
	dir, err := os.MkdirTemp("", "boardbench-profile-")
	if err != nil {
		return reply, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	options := []func(*profile.Profile){profile.ProfilePath(dir), profile.Quiet, profile.NoShutdownHook}
	var file string
	switch r.Mode {
	case Alloc:
		file, options = "mem.pprof", append(options, profile.MemProfileRate(1), profile.MemProfileAllocs)
	case Trace:
		file, options = "trace.out", append(options, profile.TraceProfile)
	default:
		file, options = "cpu.pprof", append(options, profile.CPUProfile)
	}

	runtime.GC() // of what parsing left
	recording := profile.Start(options...)
	for start := now(); err == nil && (reply.Passes == 0 || now()-start < r.Length); reply.Passes += r.Job.Passes {
		err = s.playPasses(ctx, engine, r.Job)
	}
	if r.Mode == Alloc {
		runtime.GC() // allocations reach the profile only after a collection
	}
	recording.Stop()
	if err == nil {
		reply.Profile, err = os.ReadFile(filepath.Join(dir, file))
	}
	return reply, err
}
