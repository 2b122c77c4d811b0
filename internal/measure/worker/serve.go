package worker

import (
	"context"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"io"
	"math/rand/v2"
	"reflect"
	"runtime"
	"time"

	"github.com/boardbench/boardbench/internal/measure/clock"
)

// PlayFrame is in the name of the function that calls the engine: what is
// not below it in a profile is not the engine's.
const PlayFrame = "]).playPasses"

// An Engine plays cases of type C, with results of type R.
type Engine[C, R any] interface {
	Accept(c *C) error
	Run(ctx context.Context, cases []C, out []R) error
}

// A Task is all that a worker knows of what it plays.
type Task[C, R any] struct {
	Parse        func(text []byte) ([]C, error)
	NewEngine    func(name string) (Engine[C, R], error)
	AppendResult func(*R, []byte) []byte // two results are equal if this text is
	Outside      []Description
}

// Serve answers requests until in ends.
func Serve[C, R any](ctx context.Context, task Task[C, R], in io.Reader, out io.Writer) (err error) {
	runtime.MemProfileRate = 0 // or an allocation profile would hold the parsing too
	decoder, encoder := json.NewDecoder(in), json.NewEncoder(out)
	var greeting hello
	if err := decoder.Decode(&greeting); err != nil {
		return fmt.Errorf("this command is for compare and profile to run: %w", err)
	}
	s := &server[C, R]{task: task, instances: map[instance]Engine[C, R]{}}
	s.layout = rand.New(rand.NewPCG(greeting.Layout, 0))
	if len(greeting.Cases) > 0 {
		s.pad()
		if s.cases, err = task.Parse(greeting.Cases); err != nil {
			return err
		}
		s.out = make([]R, len(s.cases))
	}
	harness := reflect.TypeFor[hello]().PkgPath() + "."
	if err := encoder.Encode(hello{Version: protocolVersion, Harness: harness, Outside: task.Outside}); err != nil {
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
	task      Task[C, R]
	cases     []C
	out       []R
	instances map[instance]Engine[C, R]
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
		s.pad()
		engine, err := s.task.NewEngine(key.engine)
		if err != nil {
			return Reply{Declined: err.Error()}, nil
		}
		s.instances[key] = engine
	}
	switch engine := s.instances[key]; r.Operation {
	case opCheck:
		return s.check(ctx, engine)
	case opPlay:
		return s.time(ctx, engine, r.Job)
	case opAnswer:
		return s.answerEach(ctx, r)
	case opProfile:
		return s.profile(ctx, engine, r)
	case opCount:
		return s.count(ctx, engine, r.Job)
	}
	return Reply{}, fmt.Errorf("unknown operation %d", r.Operation)
}

// check plays every case, and times the whole pool well enough to plan the rounds.
func (s *server[C, R]) check(ctx context.Context, engine Engine[C, R]) (Reply, error) {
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
		text = s.task.AppendResult(&s.out[i], text[:0])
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

func (s *server[C, R]) time(ctx context.Context, engine Engine[C, R], job Job) (Reply, error) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	start := clock.Now()
	err := s.playPasses(ctx, engine, job)
	elapsed := clock.Now() - start
	runtime.ReadMemStats(&after)
	reply := Reply{Passes: job.Passes, Elapsed: elapsed}
	reply.Bytes, reply.Allocs = after.TotalAlloc-before.TotalAlloc, after.Mallocs-before.Mallocs
	if reply.Bytes > 1<<16 {
		runtime.GC() // no engine pays for the garbage of the one before
	}
	return reply, err
}

//go:noinline
func (s *server[C, R]) playPasses(ctx context.Context, engine Engine[C, R], job Job) error {
	cases, out := s.cases[job.First:][:job.Count], s.out[job.First:][:job.Count]
	for range job.Passes {
		if err := engine.Run(ctx, cases, out); err != nil {
			return err
		}
	}
	return nil
}
