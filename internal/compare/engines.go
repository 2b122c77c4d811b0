package compare

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/games/worker"
	"github.com/boardbench/boardbench/internal/measure/builds"
	"github.com/boardbench/boardbench/internal/measure/host"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/rounds"
)

// An engineArena plays engines in workers.
type engineArena struct {
	*session
	pool *pool
	pace *pace
}

// engineTrials enters each engine of the working tree by its name, and each of a commit as NAME@LABEL.
func (s *session) engineTrials(pools []*pool, revisions ...rounds.Revision) (trials []*rounds.Trial) {
	for _, p := range pools {
		t := p.trial(engineArena{s, p, newPace()})
		t.Revisions = len(revisions) > 0
		stateEffort(t)
		for _, name := range s.options.enginesFor(p.subject) {
			c := rounds.Contender{Series: p.subject.series(name), Name: name, Program: s.program}
			for _, r := range revisions {
				if label := name + "@" + r.Label; r.Commit != "" && t.Contender(label) == nil {
					older := c
					older.Program, older.Commit = s.programs[r], r.Commit
					t.Enter(label, older)
				}
			}
			if len(s.Record.History) == 0 {
				t.Enter(name, c)
			}
		}
		trials = append(trials, t)
	}
	return trials
}

// workers are the processes for some rounds. Engines in the same binary share one, and so its luck.
type workers struct {
	engineArena
	ctx     context.Context
	trial   *rounds.Trial
	process int
	running map[workerKey]*worker.Process
}

// A workerKey tells the workers of a round apart.
type workerKey struct {
	binary  string
	control bool
}

// of returns a contender's worker, which it starts if need be. The control has one of its own
// unless everyone else shares one: it is to differ from its baseline as the others do.
func (w *workers) of(c *rounds.Contender) (*worker.Process, error) {
	key := workerKey{w.trial.Binary(c, w.process), c.Control && w.trial.Revisions}
	if w.running[key] == nil {
		heapSeed := w.Seed + uint64(w.process<<8+len(w.running))
		p, err := w.startWorker(w.ctx, key.binary, w.trial.Group, w.pool.text, heapSeed)
		if err != nil {
			return nil, err
		}
		w.running[key] = p
	}
	return w.running[key], nil
}

func (w *workers) close() {
	for _, p := range w.running {
		p.Close()
	}
}

// start runs all the workers before the first sample, so that none starts in the midst of a round.
func (a engineArena) start(ctx context.Context, t *rounds.Trial, process int) (w *workers, err error) {
	w = &workers{a, ctx, t, process, map[workerKey]*worker.Process{}}
	host.CurrentCore().Keep(func() {
		for _, c := range t.StartOrder(process) {
			if _, err = w.of(c); err != nil {
				return
			}
		}
	})
	if err != nil {
		w.close()
	}
	return w, err
}

// Open starts the workers, and warms every engine up.
func (a engineArena) Open(ctx context.Context, t *rounds.Trial, process int) (rounds.Play, rounds.Close, error) {
	played := map[*rounds.Contender]int{} // turns
	next := func(c *rounds.Contender, round int) job {
		turn := played[c] % t.Turns
		played[c]++
		return inTurn(a.parts(t, c, round), turn, t.Turns)
	}
	return a.open(ctx, t, process, func(c *rounds.Contender, round int) job { return a.pace.warmUp(t, c, round) }, next)
}

// parts returns what a contender plays in a round.
func (a engineArena) parts(t *rounds.Trial, c *rounds.Contender, round int) []job {
	return a.pace.parts(t, c, a.pace.job(t, c, round), a.pool.partCases)
}

// A jobFunc says what a contender is to play in a round.
type jobFunc func(c *rounds.Contender, round int) job

func (a engineArena) open(ctx context.Context, t *rounds.Trial, process int, warmUp, timed jobFunc,
) (rounds.Play, rounds.Close, error) {
	w, err := a.start(ctx, t, process)
	if err != nil {
		return nil, nil, err
	}
	for _, c := range t.StartOrder(process) {
		if _, err := w.play(c, warmUp(c, process*t.PerProcess)); err != nil {
			w.close()
			return nil, nil, err
		}
	}
	resume := host.GiveWay()
	play := func(c *rounds.Contender, round int) (result.Sample, error) { return w.play(c, timed(c, round)) }
	finish := func() error {
		resume()
		w.close()
		return nil
	}
	return play, finish, nil
}

// play returns a sample of no ops for the zero job.
func (w *workers) play(c *rounds.Contender, j job) (result.Sample, error) {
	if j.Count == 0 {
		return result.Sample{}, nil
	}
	p, _ := w.of(c) // it is running
	instance := slices.Index(w.trial.Contenders, c)
	reply, err := p.Play(worker.Job{Engine: c.Name, Instance: instance, First: j.First, Count: j.Count, Passes: j.Passes})
	return w.pool.sample(j, reply), err
}

// Prepare checks the engines, and plans the rounds by how long they took.
func (a engineArena) Prepare(ctx context.Context, t *rounds.Trial, share time.Duration) error {
	if err := a.checkEngines(ctx, t); err != nil {
		return err
	}
	a.pace.plan(t, a.pool.minSlice, share, a.clockStep())
	for _, c := range t.Contenders {
		t.Turns = max(t.Turns, len(a.parts(t, c, 0)))
	}
	return nil
}

// checkEngines has every engine play the whole pool, and compares its results with the reference's.
// It drops the engines that decline.
func (a engineArena) checkEngines(ctx context.Context, t *rounds.Trial) error {
	began := time.Now()
	w, err := a.start(ctx, t, 0)
	if err != nil {
		return err
	}
	defer w.close()
	a.pace.startCost = time.Since(began) * time.Duration(len(w.running)+1) / time.Duration(len(w.running)) // and the control

	// An engine is checked once, so twins get the same number of passes and only chance tells them apart.
	type engine struct {
		program *builds.Program
		name    string
	}
	replies := map[engine]worker.Reply{}
	check := func(c *rounds.Contender) (worker.Reply, error) {
		if reply, checked := replies[engine{c.Program, c.Name}]; checked {
			return reply, nil
		}
		p, err := w.of(c)
		if err == nil {
			replies[engine{c.Program, c.Name}], err = p.Check(c.Name)
		}
		return replies[engine{c.Program, c.Name}], err
	}
	want, err := check(&rounds.Contender{Name: a.pool.subject.reference, Program: a.program})
	if err != nil {
		return err
	}
	var playing []*rounds.Contender
	for _, c := range t.Contenders {
		got, err := check(c)
		if err != nil {
			return fmt.Errorf("%s: %w", t.Title(), err)
		}
		if got.Declined != "" {
			t.Declined = append(t.Declined, result.Declined{Label: c.Label, Reason: got.Declined})
			continue
		}
		for i, digest := range want.Digests {
			if i >= len(got.Digests) || got.Digests[i] != digest {
				return a.wrong(ctx, t, c, i)
			}
		}
		a.pace.poolTimes[c.Label] = got.Elapsed / time.Duration(got.Passes)
		playing = append(playing, c)
	}
	t.Contenders = playing
	return nil
}

// wrong returns the error for a contender's wrong result, explained if that case goes wrong alone too.
func (a engineArena) wrong(ctx context.Context, t *rounds.Trial, c *rounds.Contender, index int) error {
	what := fmt.Sprintf("%s and %s differ in the answer or the final state", c.Label, a.pool.subject.reference)
	if c.Featured {
		label := c.Name
		if c.Commit != "" {
			label = c.Label
		}
		if err := a.examine(ctx, c.Program, a.pool.subject, c.Name, label, a.pool.slice(index, 1)); err != nil {
			return err
		}
		what += ", though only in a batch,"
	}
	return a.disagree(t, a.pool, index, what)
}
