package compare

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/fileutil/atomicfile"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/worker"
)

// A trial is one workload and those who play it.
type trial struct {
	*result.Measurement
	subject  *Subject
	pool     *pool
	minSlice int

	arena      arena
	contenders []*contender
	startCost  time.Duration // of the processes for a few rounds
	weight     time.Duration // its part of the progress bar
}

// A contender is an engine of some build, or an outside program.
type contender struct {
	result.Series
	engine   string
	host     host     // of an engine
	command  []string // of a program
	poolTime time.Duration
}

// An arena is where contenders play: in workers, or as processes of their own.
type arena interface {
	// check drops the contenders that decline, fails if one of the rest gives a
	// wrong result, and estimates their times.
	check(ctx context.Context, t *trial) error
	// open prepares for the rounds that share a process.
	open(ctx context.Context, t *trial, process int) (play playFunc, done func(), err error)
}

type playFunc func(*contender, worker.Job) (worker.Reply, error)

func (t *trial) title() string { return t.Game + " " + result.Printable(t.Name) }

func (t *trial) budgeted() bool { return t.Kind != result.Worst && t.Kind != result.Scale }

func (t *trial) find(label string) *contender {
	if i := slices.IndexFunc(t.contenders, func(c *contender) bool { return c.Engine == label }); i >= 0 {
		return t.contenders[i]
	}
	return nil
}

// enter adds a contender. A label that is taken gets a number.
func (t *trial) enter(label string, c contender) {
	c.Engine = label
	for n := 2; t.find(c.Engine) != nil; n++ {
		c.Engine = fmt.Sprintf("%s#%d", label, n)
	}
	t.contenders = append(t.contenders, &c)
}

// pair gives each contender its baseline, and adds the control.
func (s *session) pair(t *trial) {
	if len(t.contenders) == 0 {
		return
	}
	for _, c := range t.contenders[1:] {
		if s.Base == "" {
			c.Baseline = t.contenders[0].Engine
		} else if c.host.program == s.program && t.find(c.engine+baseSuffix) != nil {
			c.Baseline = c.engine + baseSuffix
		}
	}
	if t.Kind != result.Scale {
		control := *t.contenders[0]
		control.Baseline, control.Control = control.Engine, true
		if s.Base != "" {
			control.host.copy++ // the two builds cannot share a process, so neither does the control
		}
		t.enter(control.Engine+"#control", control)
	}
	for _, c := range t.contenders {
		t.Series = append(t.Series, &c.Series)
	}
}

// time plays the rounds of a plan, and saves each as it ends.
func (s *session) time(ctx context.Context, t *trial, p plan) error {
	s.record.Measurements = append(s.record.Measurements, t.Measurement)
	if len(t.contenders) == 0 {
		return nil
	}
	t.Slice, t.Rounds, t.PerProcess = p.slice, p.rounds(), p.perProcess
	if err := s.folder.Save(&s.record); err != nil {
		return err
	}
	s.bar.Describe("timing " + t.title())
	for process := range p.processes {
		if err := s.timeProcess(ctx, t, p, process); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) timeProcess(ctx context.Context, t *trial, p plan, process int) error {
	play, done, err := t.arena.open(ctx, t, process)
	if err != nil {
		return err
	}
	defer done()
	firstRound := process * p.perProcess
	for _, i := range order(len(t.contenders), firstRound) {
		if count := t.warmUp(t.contenders[i], p); count > 0 {
			job := worker.Job{Engine: t.contenders[i].engine, Instance: i, First: t.sliceStart(p, firstRound), Count: count, Passes: 1}
			if _, err := play(t.contenders[i], job); err != nil {
				return err
			}
		}
	}
	for round := firstRound; round < firstRound+p.perProcess; round++ {
		samples := make([]result.Sample, len(t.contenders))
		for _, i := range order(len(t.contenders), round) {
			c := t.contenders[i]
			job := worker.Job{Engine: c.engine, Instance: i, First: t.sliceStart(p, round), Count: p.slice, Passes: t.passes(c, p)}
			reply, err := play(c, job)
			if err != nil {
				return err
			}
			samples[i] = t.sample(job, reply)
		}
		if err := s.folder.Append(t.Round(samples)); err != nil {
			return err
		}
		for i, c := range t.contenders {
			c.Samples = append(c.Samples, samples[i])
		}
		s.bar.Add(int64(t.weight) / int64(p.rounds()))
	}
	return nil
}

// sliceStart rotates through the pool, and the last slice ends where the pool does.
func (t *trial) sliceStart(p plan, round int) int {
	count := (t.Cases + p.slice - 1) / p.slice
	if count > p.rounds() { // there is no time for all, so spread them over the pool
		return (t.Cases - p.slice) * round / p.rounds()
	}
	return min(round%count*p.slice, t.Cases-p.slice)
}

func (t *trial) sample(job worker.Job, reply worker.Reply) result.Sample {
	ops, elapsed := job.Count*job.Passes, float64(max(1, reply.Elapsed))
	moves := float64(max(1, t.pool.Moves(job.First, job.Count))) * float64(job.Passes)
	return result.Sample{
		Ops: ops, NsPerOp: elapsed / float64(ops), NsPerMove: elapsed / moves,
		BytesPerOp: float64(reply.Bytes) / float64(ops), AllocsPerOp: float64(reply.Allocs) / float64(ops),
	}
}

// disagree saves the case on which a contender went wrong. It saves the whole
// batch too, since a fault in one SIMD lane may need its neighbours to show.
func (s *session) disagree(t *trial, index int, what string) error {
	one, all := filepath.Join(s.folder.Dir, "disagreement.in"), filepath.Join(s.folder.Dir, "disagreement-batch.in")
	message := fmt.Sprintf("%s on case %d of %s, so nothing was timed", what, index+1, t.title())
	err := atomicfile.Write(one, t.pool.slice(index, 1))
	if err == nil {
		err = atomicfile.Write(all, t.pool.text)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", message, err)
	}
	return &Disagreement{fmt.Sprintf("%s. The case is in %s, and its batch in %s", message, one, all)}
}
