package gobench

import (
	"context"
	"errors"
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
	declined.Label = c.Label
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
			t.Declined = []result.Declined{{Label: playing[0].Label, Reason: "there is nothing to compare it with"}}
		}
		t.Contenders = nil
	}
	a.treatAlike(t.Contenders)
	return nil
}

// treatAlike has contenders run in the same way. The time of an iteration may depend on their
// number, so those that take at all the same time get the same number.
func (a *arena) treatAlike(contenders []*rounds.Contender) {
	const alike = 4
	byTime := slices.ContainsFunc(contenders, func(c *rounds.Contender) bool { return a.benchmarkOf(c).byTime })
	for _, c := range contenders {
		a.benchmarkOf(c).byTime = byTime
		first := contenders[0].PoolTime
		if c.PoolTime < alike*first && first < alike*c.PoolTime {
			c.PoolTime = first
		}
	}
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
		b.nsPerOp, b.byTime = sample.NsPerOp, b.pkg.callsRunParallel
		if err := a.probe(ctx, c); err != nil {
			return err
		}
	}
	c.PoolTime, c.Overhead = time.Duration(math.Ceil(b.nsPerOp)), b.overhead
	return nil
}

// probe runs a benchmark as a sample will be run, to learn what its set-up costs and whether it is parallel.
func (a *arena) probe(ctx context.Context, c *rounds.Contender) error {
	b := a.benchmarkOf(c)
	watched, parallel := *a, make(chan time.Duration, 1)
	watched.start = func(command *exec.Cmd) error {
		err := command.Start()
		if err == nil {
			go func() { parallel <- cores.ParallelTime(command.Process.Pid) }()
		}
		return err
	}
	began, iterations := time.Now(), 1+int(float64(probeLength)/b.nsPerOp)
	sample, err := watched.run(ctx, c, c.Program.Path, b.benchtime(iterations))
	if err != nil {
		return err
	}
	timed := time.Duration(sample.NsPerOp * float64(sample.Ops))
	b.nsPerOp, b.overhead = sample.NsPerOp, max(0, time.Since(began)-timed)
	b.parallel = <-parallel > timed/4
	b.byTime = b.byTime && (b.parallel || !cores.SeesThreads)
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
		return kept.run(ctx, c, t.Binary(c, process), a.benchmarkOf(c).benchtime(job.Passes))
	}, func() {}, nil
}
