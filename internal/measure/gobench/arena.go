package gobench

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/boardbench/boardbench/internal/measure/builds"
	"github.com/boardbench/boardbench/internal/measure/cores"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/rounds"
)

// An arena plays the contenders of one trial. A case is an iteration.
type arena struct {
	*session
	benchmarks map[player]*benchmark
	start      starter
}

type player struct {
	program *builds.Program
	name    string
}

func (a *arena) benchmarkOf(c *rounds.Contender) *benchmark {
	return a.benchmarks[player{c.Program, c.Name}]
}

// sampleLength is long enough to outweigh a new process's cold caches and empty heap.
func (s *session) sampleLength() time.Duration {
	if s.Quick {
		return 5 * time.Millisecond
	}
	return 10 * time.Millisecond
}

// run runs one benchmark. If that gives no time, the error is a *rounds.Failure.
func (a *arena) run(ctx context.Context, c *rounds.Contender, binary, benchtime string, flags ...string,
) (result.Sample, error) {
	flags = append(flags, "-test.bench="+exactly(c.Name), "-test.benchtime="+benchtime)
	run, err := a.runBinary(ctx, a.benchmarkOf(c).pkg, binary, a.start, flags...)
	if ctx.Err() != nil {
		return result.Sample{}, ctx.Err()
	}
	declined := result.Declined{Reason: "it did not run again under the same name", Failed: true}
	if err != nil {
		declined.Reason, run = err.Error(), new(transcript)
	}
	if run.crash != "" {
		declined.Reason, run.outcomes = run.crash, nil
	}
	for _, o := range run.outcomes {
		switch {
		case o.declined != nil && strings.HasPrefix(c.Name+"/", o.name+"/"):
			declined = *o.declined
		case o.name == c.Name && o.sample.NsPerOp > 0:
			return o.sample, nil
		case o.name == c.Name:
			declined = result.Declined{Reason: "it reports no ns/op"}
		}
	}
	declined.Engine = c.Engine
	return result.Sample{}, &rounds.Failure{Declined: declined}
}

// Check finds how long an iteration takes. A benchmark with nothing to be compared with is not timed.
func (a *arena) Check(ctx context.Context, t *rounds.Trial) error {
	var playing []*rounds.Contender
	for _, c := range t.Contenders {
		err := a.calibrate(ctx, c, t.Sample)
		if failure, ok := errors.AsType[*rounds.Failure](err); ok {
			t.Declined = append(t.Declined, failure.Declined)
		} else if err != nil {
			return err
		} else {
			playing = append(playing, c)
		}
	}
	t.Contenders = playing
	if len(playing) == 1 {
		if len(t.Declined) == 0 {
			t.Declined = []result.Declined{{Engine: playing[0].Engine, Reason: "there is nothing to compare it with"}}
		}
		t.Contenders = nil
	}
	// The time of an iteration may depend on their number, so contenders that are at all alike get the same.
	const alike = 4
	for _, c := range t.Contenders {
		if first := t.Contenders[0].PoolTime; c.PoolTime < alike*first && first < alike*c.PoolTime {
			c.PoolTime = first
		}
	}
	return nil
}

// probeLength is long enough that the collections with which testing begins do not pass for parallel work.
const probeLength = 50 * time.Millisecond

func (a *arena) calibrate(ctx context.Context, c *rounds.Contender, length time.Duration) error {
	b := a.benchmarkOf(c)
	if b.nsPerOp == 0 {
		sample, err := a.run(ctx, c, c.Program.Path, (length / 2).String())
		if err != nil {
			return err
		}
		// Finding that count took several runs, each with the set-up. This one pays what a sample will.
		watched, parallel := *a, make(chan time.Duration, 1)
		watched.start = func(command *exec.Cmd) error {
			err := command.Start()
			if err == nil {
				go func() { parallel <- cores.ParallelTime(command.Process.Pid) }()
			}
			return err
		}
		began, iterations := time.Now(), 1+int(float64(probeLength)/sample.NsPerOp)
		if sample, err = watched.run(ctx, c, c.Program.Path, fmt.Sprint(iterations, "x")); err != nil {
			return err
		}
		timed := time.Duration(sample.NsPerOp * float64(sample.Ops))
		b.nsPerOp, b.overhead = sample.NsPerOp, max(0, time.Since(began)-timed)
		b.parallel = <-parallel > timed/4
	}
	c.PoolTime, c.Overhead = time.Duration(math.Ceil(b.nsPerOp)), b.overhead
	return nil
}

// Open keeps the rounds on one core, unless a contender would be the slower for it.
func (a *arena) Open(ctx context.Context, t *rounds.Trial, process int) (rounds.Play, func(), error) {
	kept, core := *a, cores.Current()
	if slices.ContainsFunc(t.Contenders, func(c *rounds.Contender) bool { return a.benchmarkOf(c).parallel }) {
		core = cores.Any
	}
	kept.start = func(command *exec.Cmd) (err error) {
		core.Keep(func() { err = command.Start() })
		return err
	}
	return func(c *rounds.Contender, job rounds.Job) (result.Sample, error) {
		return kept.run(ctx, c, t.Binary(c, process), fmt.Sprint(job.Passes, "x"))
	}, func() {}, nil
}
