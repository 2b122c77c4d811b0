package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/measure/builds"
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
	out, remove, err := builds.NewScratch()
	if err != nil {
		return err
	}
	defer remove()
	out = filepath.Join(out, "result")
	o.Subjects, o.Out, o.NoProfile = []*Subject{NewSubject(g, nil)}, out, true
	_, err = inSession(ctx, o, func(s *session) error { return work(Timer[C, R]{s, g}) })
	wrong, isSaved := errors.AsType[*Disagreement](err)
	if !isSaved {
		return err
	}
	kept, err := os.MkdirTemp("", "boardbench-")
	if err := cmp.Or(err, os.CopyFS(kept, os.DirFS(out))); err != nil {
		return fmt.Errorf("%s: cannot keep the case: %w", wrong.message, err)
	}
	return &Disagreement{strings.ReplaceAll(wrong.message, out, kept)}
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
	arena := batchArena{trial.Arena.(engineArena), map[string]job{}}
	engines := trial.Contenders
	trial.Arena, trial.Contenders = arena, nil
	first := 0
	for i, batch := range batches {
		for j, engine := range engines {
			c := trial.Enter(fmt.Sprintf("%s-%d-%d", engine.Name, i, j), *engine)
			arena.jobs[c.Label] = job{First: first, Count: len(batch), Passes: 1}
		}
		first += len(batch)
	}
	return trial.Measurement, s.MeasureWithin(ctx, []*rounds.Trial{trial}, budget)
}

// A batchArena gives each contender a part of the pool of its own.
type batchArena struct {
	engineArena
	jobs map[string]job // by the contender's label
}

func (a batchArena) job(c *rounds.Contender, _ int) job { return a.jobs[c.Plays()] }

// Open warms each contender up with one pass of its batch.
func (a batchArena) Open(ctx context.Context, t *rounds.Trial, process int) (rounds.Play, rounds.Close, error) {
	onePass := func(c *rounds.Contender, round int) job {
		j := a.job(c, round)
		j.Passes = 1
		return j
	}
	return a.open(ctx, t, process, onePass, a.job)
}

// Prepare checks the engines on all the batches, and then finds how many passes of its own batch each needs.
func (a batchArena) Prepare(ctx context.Context, t *rounds.Trial, _ time.Duration) error {
	if err := a.checkEngines(ctx, t); err != nil {
		return err
	}
	if len(t.Declined) > 0 {
		return fmt.Errorf("an engine declines a batch that it took before: %s", t.Declined[0].Reason)
	}
	play, closeProcess, err := a.Open(ctx, t, 0)
	if err != nil {
		return err
	}
	for _, c := range t.Contenders {
		sample, err := play(c, 0)
		if err != nil {
			return errors.Join(err, closeProcess())
		}
		j := a.jobs[c.Label]
		j.Passes += int(float64(shortestSample) / (sample.NsPerOp * float64(sample.Ops)))
		a.jobs[c.Label] = j
	}
	t.PerProcess = 3
	return closeProcess()
}
