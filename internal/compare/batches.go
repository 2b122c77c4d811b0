package compare

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/rounds"
)

// A Timer times the engines of its options on batches that are made while it runs.
type Timer[C, R any] struct {
	session *session
	game    *game.Game[C, R]
}

// WithTimer builds the engines once, and calls work with a timer for them. It keeps no
// folder, unless a wrong result has been saved there.
func WithTimer[C, R any](ctx context.Context, g *game.Game[C, R], o Options, work func(Timer[C, R]) error) error {
	out, err := os.MkdirTemp("", "boardbench-")
	if err != nil {
		return err
	}
	o.Subjects, o.Out, o.NoProfile = []*Subject{NewSubject(g, nil)}, out, true
	_, err = inSession(ctx, o, func(s *session) error { return work(Timer[C, R]{s, g}) })
	_, isSaved := errors.AsType[*Disagreement](err)
	if isSaved {
		return err
	}
	return errors.Join(err, os.RemoveAll(out))
}

// Time has each engine play each batch whole, all in the same rounds, so that any two
// series are paired. Those of the first batch come first. It takes about the given time, or
// the least that gives an interval.
func (t Timer[C, R]) Time(ctx context.Context, budget time.Duration, batches ...[]C) (*result.Measurement, error) {
	s := t.session
	p, err := count(ctx, s.options.Subjects[0], t.game, slices.Concat(batches...))
	if err != nil {
		return nil, err
	}
	p.Info = result.Info{Name: fmt.Sprint("finalists", len(s.Record.Measurements)+1), Kind: result.Input}
	trial := s.engineTrials([]*pool{p})[0]
	arena, engines := batchArena{trial.Arena, map[string]rounds.Job{}}, trial.Contenders
	trial.Arena, trial.Contenders = arena, nil
	trial.Cases, trial.MinSlice = 1, 1 // to the rounds, a batch is one case
	first := 0
	for i, batch := range batches {
		for j, engine := range engines {
			label := fmt.Sprintf("%s-%d-%d", engine.Name, i, j)
			trial.Enter(label, *engine)
			arena.jobs[label] = rounds.Job{First: first, Count: len(batch)}
		}
		first += len(batch)
	}
	s.Time = budget
	return trial.Measurement, s.Measure(ctx, []*rounds.Trial{trial}, time.Now())
}

// A batchArena gives each contender a part of the pool of its own.
type batchArena struct {
	rounds.Arena
	jobs map[string]rounds.Job // by the contender's label
}

func (a batchArena) Open(ctx context.Context, t *rounds.Trial, process int) (rounds.Play, func(), error) {
	play, done, err := a.Arena.Open(ctx, t, process)
	return func(c *rounds.Contender, job rounds.Job) (result.Sample, error) {
		batch := a.jobs[c.Label]
		if c.Control {
			batch = a.jobs[c.Baseline]
		}
		batch.Passes = job.Passes
		return play(c, batch)
	}, done, err
}

func (a batchArena) Check(ctx context.Context, t *rounds.Trial) error {
	if err := a.Arena.Check(ctx, t); err != nil {
		return err
	}
	if len(t.Declined) > 0 {
		return fmt.Errorf("an engine declines a batch that it took before: %s", t.Declined[0].Reason)
	}
	play, done, err := a.Open(ctx, t, 0)
	if err != nil {
		return err
	}
	defer done()
	for _, c := range t.Contenders {
		sample, err := play(c, rounds.Job{Passes: 1})
		if err != nil {
			return err
		}
		c.PoolTime = time.Duration(sample.NsPerOp * float64(sample.Ops))
	}
	return nil
}
