// Package timed searches for the cases on which an engine takes longest, or does worst against another.
//
// Time is too noisy to climb on. So package guided climbs on the counts of a build with coverage
// counters, and the measuring core then times its finalists in an ordinary build.
package timed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/boardbench/boardbench/internal/compare"
	"github.com/boardbench/boardbench/internal/fileutil"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/games/workload"
	"github.com/boardbench/boardbench/internal/hunt"
	"github.com/boardbench/boardbench/internal/hunt/guided"
	"github.com/boardbench/boardbench/internal/measure/builds"
	"github.com/boardbench/boardbench/internal/measure/result"
)

// Options describe one hunt. docs/hunt.md describes the flags of the same names.
type Options struct {
	hunt.Options
	Packages []string
	Batch    int // if positive, only batches of this many cases are searched
	Pool     string
}

// Run hunts in the named game, and prints the best case even if it returns an error.
// Once ctx is done it returns within a second, with the best case so far.
func Run(ctx context.Context, games game.Set, name string, o Options) error {
	if o.Pool != "" && (filepath.Clean(o.Pool) == filepath.Clean(o.Out) || hunt.IsRecord(o.Pool)) {
		return fmt.Errorf("--pool would replace the record in %s: name another file", o.Pool)
	}
	return games.With(name,
		func(g *game.Stack) error { return run(ctx, g, o, forStack) },
		func(g *game.King) error { return run(ctx, g, o, forKing) })
}

type timedHunt[C, R any] struct {
	*hunt.Session[C, R]
	*goal[C]
	packages []string
	batch    int
	poolFile string

	search guided.Search[C]
	timer  compare.Timer[C, R]

	binary         string               // the worker with coverage counters
	folders        map[string]string    // of its packages that have counters, by import path
	counters       []blockCounter[C, R] // one for each core
	numbers        blockNumbers
	warnOfPrinting sync.Once

	ordinary      []C
	ordinaryMoves int64         // the mean of a case
	ordinaryCase  time.Duration // about the time of a case, with counters
}

func (h *timedHunt[C, R]) isPerMove() bool { return h.batch > 0 && !h.isGap() }

func run[C, R any](ctx context.Context, g *game.Game[C, R], options Options,
	newGoal func(*game.Game[C, R], hunt.Request) (*goal[C], error),
) error {
	goal, err := newGoal(g, options.Request)
	if err != nil {
		return err
	}
	s, err := hunt.Start(ctx, g, options.Options, goal.Dimensions)
	if err != nil {
		return err
	}
	defer s.Bar.Stop()
	h := &timedHunt[C, R]{
		Session: s, goal: goal,
		packages: options.Packages, batch: options.Batch, poolFile: options.Pool,
	}
	scratch, removeScratch, err := builds.NewScratch()
	if err != nil {
		return err
	}
	defer func() {
		for _, c := range h.counters {
			c.process.Close()
		}
		removeScratch()
	}()
	h.Bar.Describe("building the engines")
	o, began := compare.Options{Engines: h.engines, Packages: h.packages}, time.Now()
	o.Quick, o.Seed, o.Progress, o.Warn = true, h.Seed, io.Discard, func(string) {}
	err = compare.WithTimer(ctx, h.Game, o, func(timer compare.Timer[C, R]) error {
		h.timer = timer
		if err := h.prepare(ctx, scratch); err != nil {
			return err
		}
		h.Started = h.Started.Add(time.Since(began)) // a first build can take longer than a whole search
		return h.run(ctx)
	})

	h.Bar.Stop()
	broken, isBroken := errors.AsType[*breakdown[C]](err)
	_, isWrong := errors.AsType[*compare.Disagreement](err)
	if isBroken {
		fmt.Fprintf(h.Output, "%s", h.Text(broken.batch.Cases()...))
	}
	if isBroken || isWrong {
		return hunt.Finding(err.Error())
	}
	return err
}

// prepare makes the counters and the ordinary cases.
func (h *timedHunt[C, R]) prepare(ctx context.Context, scratch string) error {
	random, err := h.Game.Family("random")
	if err != nil {
		return err
	}
	h.ordinary = make([]C, h.poolSize)
	if err := random.Fill(ctx, h.shape, result.DefaultSeed, 0, h.ordinary); err != nil {
		return err
	}
	if err := h.checkEngines(); err != nil {
		return err
	}
	if err := h.startCounters(ctx, scratch); err != nil {
		return err
	}
	if h.isPerMove() {
		pool, err := workload.Count(ctx, h.Game, h.ordinary)
		if err != nil {
			return err
		}
		h.ordinaryMoves = pool.Tally.Moves(0, h.poolSize) / int64(h.poolSize)
	}
	h.search.Space, h.search.Seed = h.space, h.Seed
	h.search.BatchSize, h.search.BatchesOnly = cmp.Or(h.batch, h.poolSize), h.batch > 0
	h.search.Ordinary, err = h.search.Counters[0].One(ctx, guided.BatchOf(h.ordinary...))
	if err == nil {
		h.ordinaryCase = h.search.Ordinary.Most / time.Duration(h.poolSize)
	}
	return err
}

// checkEngines spares the build where it can. The engines of --package are known only to the program.
func (h *timedHunt[C, R]) checkEngines() error {
	if len(h.packages) > 0 {
		return nil
	}
	for _, name := range h.engines {
		spec, err := h.Game.Engine(name)
		if err != nil {
			return err
		}
		if err := spec.New().Accept(&h.ordinary[0]); err != nil {
			return declines(name, err.Error())
		}
	}
	return nil
}

func declines(engine, reason string) error {
	return fmt.Errorf("engine %s declines the cases of this search: %s", engine, reason)
}

// examples returns cases of every family that has the search's shape. The stored results
// of this search are left out: --from says whether to go on from one.
func (h *timedHunt[C, R]) examples(ctx context.Context) (examples []C) {
	const each, patience = 8, 2 * time.Second // some families search long for a large case
	ctx, cancel := context.WithTimeout(ctx, min(patience, cmp.Or(h.Time/8, patience)))
	defer cancel()
	for _, family := range h.Game.Families {
		cases := make([]C, min(each, h.poolSize))
		isAlias := strings.HasPrefix(family.Name, "worst-") // of another family
		if isAlias || strings.HasPrefix(family.Name, "slowest-") || family.Fill(ctx, h.shape, h.Seed, 0, cases) != nil {
			continue
		}
		for _, c := range cases {
			if h.Fits(&c) == nil && !h.isShortened(&c) {
				h.Fit(&c)
				examples = append(examples, c)
			}
		}
	}
	return examples
}

// fitted returns a batch of the cases, each with the dimensions of the search.
func (h *timedHunt[C, R]) fitted(cases ...C) guided.Batch[C] {
	b := guided.BatchOf(slices.Clone(cases)...)
	for i := range b.Members {
		h.Fit(&b.Members[i])
	}
	return b
}

// countAndSearch starts from the cases of --from one by one, and from each file that is as long as a batch.
func (h *timedHunt[C, R]) countAndSearch(ctx context.Context, isOver func(int64) bool) error {
	var earlier [][]C
	for _, file := range h.Earlier {
		if len(file.Cases) == h.search.BatchSize {
			earlier = slices.Insert(earlier, 0, file.Cases)
		}
		for i := range file.Cases {
			if !h.isShortened(&file.Cases[i]) {
				earlier = append(earlier, file.Cases[i:i+1])
			}
		}
	}
	var counted atomic.Int64
	err := h.search.Add(ctx, len(earlier), func(i int) (guided.Batch[C], bool) {
		if i >= len(h.Earlier) && isOver(0) {
			return guided.Batch[C]{}, false
		}
		counted.Add(1)
		return h.fitted(earlier[i]...), true
	})
	if err != nil {
		return err
	}
	h.NoteUnscored(int(counted.Load()), len(earlier))
	return h.search.Run(ctx, isOver)
}

func (h *timedHunt[C, R]) run(ctx context.Context) error {
	h.Bar.Describe("searching")
	h.search.Examples = h.examples(ctx)
	err := h.searchAndSave(ctx)
	var found *outcome[C]
	if err == nil {
		found, err = h.runOff(ctx)
	}
	leader := h.search.Leader()
	if ctx.Err() != nil && leader != nil {
		h.Bar.Stop()
		text := h.Text(leader.Cases()...)
		fmt.Fprintf(h.Output, "%s", text)
		h.Notef("this case has the highest counts so far (%d evaluations; there was no time to time it)",
			h.search.Evals())
		return h.Save(ctx, text, notTimed[C])
	}
	if err != nil {
		return err
	}
	return h.finish(ctx, found)
}

// notTimed is the challenge of a case that has only been counted, which beats no record.
func notTimed[C any](context.Context, []C) error {
	return hunt.LeftAlone("its case has not been timed against this one")
}

// searchAndSave leaves part of --time for timing the finalists.
func (h *timedHunt[C, R]) searchAndSave(ctx context.Context) error {
	const forTiming = 5 * time.Second
	deadline := h.Started.Add(h.Time - min(h.Time/2, forTiming))
	isOver := func(evals int64) bool {
		return h.Evals > 0 && evals >= h.Evals || h.Time > 0 && time.Now().After(deadline)
	}
	done := make(chan error)
	go func() { done <- h.countAndSearch(ctx, isOver) }()
	for tick := time.Tick(time.Second); ; {
		select {
		case err := <-done:
			return err
		case <-tick:
		}
		h.ShowProgress(h.search.Evals())
		leader := h.search.Leader()
		if leader != nil {
			// A file that cannot be written is reported at the end, with the result.
			_ = h.SaveMeanwhile(ctx, h.Text(leader.Cases()...), notTimed[C])
		}
	}
}

func (h *timedHunt[C, R]) finish(ctx context.Context, found *outcome[C]) error {
	cases, kind := found.Pool, "batch"
	if found.IsSingle() {
		cases, kind = found.Members, "case"
	}
	h.Bar.Stop()
	text := h.Text(cases...)
	fmt.Fprintf(h.Output, "%s", text)
	h.Notef("the best %s %s", kind, h.describe(found))
	err := h.noteGrowth(ctx, found.Pool)
	if h.poolFile != "" {
		err = errors.Join(err, fileutil.Write(h.poolFile, h.AppendCases(nil, found.Pool)))
	}
	beats := func(ctx context.Context, held []C) error { return h.beats(ctx, found.Pool, held) }
	return errors.Join(err, h.Save(ctx, text, beats))
}
