package compare

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/rounds"
	"github.com/boardbench/boardbench/internal/measure/worker"
)

// baseSuffix marks an engine of the --base revision.
const baseSuffix = "@base"

// An engineArena plays engines in workers.
type engineArena struct {
	*session
	pool *pool
}

func (s *session) engineTrials(pools []*pool) (trials []*rounds.Trial) {
	for _, p := range pools {
		t, names := p.trial(engineArena{s, p}), s.options.Engines
		if len(names) == 0 {
			names = p.subject.engines
		}
		for _, name := range names {
			c := rounds.Contender{Name: name, Program: s.baseProgram}
			c.Auto = name == p.subject.auto
			if s.baseProgram != "" {
				if t.Contender(name+baseSuffix) == nil {
					t.Enter(name+baseSuffix, c)
				}
				c.Baseline = name + baseSuffix
			}
			c.Program = s.program
			t.Enter(name, c)
		}
		trials = append(trials, t)
	}
	return trials
}

// A host is a worker process. Engines with the same host share one.
type host struct {
	program string
	control bool
}

type workers map[host]*worker.Process

// hostOf gives the control a process of its own where the two builds cannot share one either.
func (a engineArena) hostOf(c *rounds.Contender) host {
	return host{c.Program, c.Control && a.baseProgram != ""}
}

// start runs a worker for each host of the trial's contenders, and for this build.
func (a engineArena) start(ctx context.Context, t *rounds.Trial, process int) (workers, func(), error) {
	running := workers{}
	done := func() {
		for _, p := range running {
			p.Close()
		}
	}
	for i, c := range append([]*rounds.Contender{{Program: a.program}}, t.Contenders...) {
		h := a.hostOf(c)
		if running[h] != nil {
			continue
		}
		p, err := worker.Start(ctx, h.program, t.Game, a.pool.text, a.Seed+uint64(process<<8+i))
		if err != nil {
			done()
			if h.program == a.baseProgram {
				err = fmt.Errorf("cannot measure %s; is it older than the compare command? %w", a.options.Base, err)
			}
			return nil, nil, err
		}
		running[h] = p
	}
	return running, done, nil
}

func (a engineArena) Open(ctx context.Context, t *rounds.Trial, process int) (rounds.Play, func(), error) {
	running, done, err := a.start(ctx, t, process)
	return func(c *rounds.Contender, job rounds.Job) (result.Sample, error) {
		reply, err := running[a.hostOf(c)].Play(workerJob(t, c, job))
		return a.pool.sample(job, reply), err
	}, done, err
}

func workerJob(t *rounds.Trial, c *rounds.Contender, job rounds.Job) worker.Job {
	instance := slices.Index(t.Contenders, c)
	return worker.Job{Engine: c.Name, Instance: instance, First: job.First, Count: job.Count, Passes: job.Passes}
}

func (a engineArena) Check(ctx context.Context, t *rounds.Trial) error {
	began := time.Now()
	running, done, err := a.start(ctx, t, 0)
	if err != nil {
		return err
	}
	defer done()
	t.StartCost = time.Since(began)

	// An engine is checked once, so twins get the same number of passes and only chance tells them apart.
	type engine struct{ program, name string }
	reference := engine{a.program, a.pool.subject.reference}
	want, err := running[host{program: a.program}].Check(reference.name)
	if err != nil {
		return err
	}
	replies := map[engine]worker.Reply{reference: want}
	var playing []*rounds.Contender
	for _, c := range t.Contenders {
		got, checked := replies[engine{c.Program, c.Name}]
		if !checked {
			if got, err = running[a.hostOf(c)].Check(c.Name); err != nil {
				return fmt.Errorf("%s: %w", t.Title(), err)
			}
			replies[engine{c.Program, c.Name}] = got
		}
		if got.Declined != "" {
			t.Declined = append(t.Declined, result.Declined{Engine: c.Engine, Reason: got.Declined})
			continue
		}
		for i, digest := range want.Digests {
			if i >= len(got.Digests) || got.Digests[i] != digest {
				what := fmt.Sprintf("%s and %s differ in the answer or the final state", c.Engine, reference.name)
				return a.disagree(t, a.pool, i, what)
			}
		}
		c.PoolTime = got.Elapsed / time.Duration(got.Passes)
		playing = append(playing, c)
	}
	t.Contenders = playing
	return nil
}

// Profile takes a process for each profile, since allocation profiles add up.
func (a engineArena) Profile(ctx context.Context, t *rounds.Trial, c *rounds.Contender, job rounds.Job,
	mode worker.Mode, length time.Duration,
) (rounds.Raw, error) {
	process, err := worker.Start(ctx, c.Program, t.Game, a.pool.slice(0, job.Count), a.Seed)
	if err != nil {
		return rounds.Raw{}, err
	}
	defer process.Close()
	reply, err := process.Profile(workerJob(t, c, job), mode, length)
	moves := max(1, a.pool.Moves(0, job.Count)) * int64(reply.Passes)
	return rounds.Raw{Data: reply.Profile, Moves: moves, Harness: process.Harness}, err
}
