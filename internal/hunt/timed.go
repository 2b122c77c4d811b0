package hunt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/boardbench/boardbench/internal/compare"
	"github.com/boardbench/boardbench/internal/fileutil"
	"github.com/boardbench/boardbench/internal/games/worker"
	"github.com/boardbench/boardbench/internal/games/workload"
	"github.com/boardbench/boardbench/internal/games/workspace"
	"github.com/boardbench/boardbench/internal/hunt/guided"
	"github.com/boardbench/boardbench/internal/measure/result"
)

// A timedHunt is a hunt for the goal slowest or gap.
type timedHunt[C, R any] struct {
	*session[C, R]
	*timedGoal[C]
	goal   *Goal[C]
	search guided.Search[C]
	timer  compare.Timer[C, R]

	binary         string            // the worker with coverage counters
	folders        map[string]string // of its packages that have counters, by import path
	warnOfPrinting sync.Once
	counters       []blockCounter[C, R] // one for each core
	numbers        blockNumbers

	ordinary      []C
	ordinaryMoves int64         // the mean of a case
	ordinaryCase  time.Duration // about the time of a case, with counters
}

func (h *timedHunt[C, R]) isPerMove() bool { return h.Batch > 0 && !h.isGap() }

func huntTimed[C, R any](ctx context.Context, s *session[C, R], goal *Goal[C], files []earlierFile[C]) error {
	h := &timedHunt[C, R]{session: s, timedGoal: goal.timed, goal: goal}
	scratch, err := os.MkdirTemp("", "boardbench-")
	if err != nil {
		return err
	}
	defer func() {
		for _, c := range h.counters {
			c.process.Close()
		}
		_ = os.RemoveAll(scratch) // it is the system's to clear
	}()
	h.bar.Describe("building the engines")
	o, began := compare.Options{Engines: h.engines, Packages: h.Packages}, time.Now()
	o.Quick, o.Seed, o.Progress, o.Warn = true, h.Seed, io.Discard, func(string) {}
	err = compare.WithTimer(ctx, h.game, o, func(timer compare.Timer[C, R]) error {
		h.timer = timer
		if err := h.prepare(ctx, scratch); err != nil {
			return err
		}
		h.started = h.started.Add(time.Since(began)) // a first build can take longer than a whole search
		return h.run(ctx, files)
	})

	h.bar.Stop()
	broken, isBroken := errors.AsType[*breakdown[C]](err)
	_, isWrong := errors.AsType[*compare.Disagreement](err)
	if isBroken {
		fmt.Fprintf(h.Output, "%s", h.text(broken.batch.Cases()))
	}
	if isBroken || isWrong {
		return Finding(err.Error())
	}
	return err
}

// prepare makes the counters and the ordinary cases.
func (h *timedHunt[C, R]) prepare(ctx context.Context, scratch string) error {
	random, err := h.game.Family("random")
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
		pool, err := workload.Count(ctx, h.game, h.ordinary)
		if err != nil {
			return err
		}
		h.ordinaryMoves = pool.Tally.Moves(0, h.poolSize) / int64(h.poolSize)
	}
	h.search.Space, h.search.Seed = h.space, h.Seed
	h.search.BatchSize, h.search.BatchesOnly = cmp.Or(h.Batch, h.poolSize), h.Batch > 0
	h.search.Ordinary, err = h.search.Counters[0].One(ctx, guided.BatchOf(h.ordinary...))
	if err == nil {
		h.ordinaryCase = h.search.Ordinary.Most / time.Duration(h.poolSize)
	}
	return err
}

// checkEngines spares the build where it can. The engines of --package are known only to the program.
func (h *timedHunt[C, R]) checkEngines() error {
	if len(h.Packages) > 0 {
		return nil
	}
	for _, name := range h.engines {
		spec, err := h.game.Engine(name)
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

// startCounters builds the engines with coverage counters, and starts a worker for each core.
func (h *timedHunt[C, R]) startCounters(ctx context.Context, scratch string) error {
	w, err := h.workspace(ctx, scratch)
	if err != nil {
		return err
	}
	h.binary = filepath.Join(scratch, "count.exe")
	if h.folders, err = workspace.BuildCounting(ctx, w.Target, h.binary); err != nil {
		return fmt.Errorf("cannot build the engines with coverage counters: %w", err)
	}
	for range runtime.GOMAXPROCS(0) {
		process, err := h.startWorker(ctx)
		if err != nil {
			return err
		}
		c := blockCounter[C, R]{h, process}
		h.counters = append(h.counters, c)
		if len(process.Blocks) == 0 {
			return errors.New("the module's boardbench is older than this hunt: go get " + workspace.ModulePath + "@latest")
		}
		h.numbers.of = make([]int, len(process.Blocks))
		h.search.Counters = append(h.search.Counters, c.profiles)
		if err := c.warmUp(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (h *timedHunt[C, R]) workspace(ctx context.Context, scratch string) (*workspace.Workspace, error) {
	if len(h.Packages) > 0 {
		here, err := os.Getwd()
		if err != nil {
			return nil, err
		}
		return workspace.OfPackages(ctx, here, h.Packages, scratch)
	}
	source, err := workspace.OwnSource(ctx)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("this goal builds the engines with coverage counters, so it needs "+
			"go on the PATH and a checkout of boardbench as the current folder, but %w", err))
	}
	return workspace.Own(ctx, source, scratch)
}

func (h *timedHunt[C, R]) startWorker(ctx context.Context) (*worker.Process, error) {
	printed := func(lines string) {
		h.warnOfPrinting.Do(func() { h.notef("an engine prints, which counts in its time:\n%s", lines) })
	}
	return worker.Start(ctx, worker.Config{Binary: h.binary, Game: h.game.Name, Printed: printed})
}

// examples returns cases of every family that has the search's shape. The stored results
// of this search are left out: --from says whether to go on from one.
func (h *timedHunt[C, R]) examples(ctx context.Context) (examples []C) {
	const each, patience = 8, 2 * time.Second // some families search long for a large case
	ctx, cancel := context.WithTimeout(ctx, min(patience, cmp.Or(h.Time/8, patience)))
	defer cancel()
	for _, family := range h.game.Families {
		cases := make([]C, min(each, h.poolSize))
		if strings.HasPrefix(family.Name, "slowest-") || family.Fill(ctx, h.shape, h.Seed, 0, cases) != nil {
			continue
		}
		for _, c := range cases {
			if h.goal.fits(&c) == nil && !h.isShortened(&c) {
				h.goal.fit(&c)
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
		h.goal.fit(&b.Members[i])
	}
	return b
}

// countAndSearch starts from the cases of --from one by one, and from each file that is as long as a batch.
func (h *timedHunt[C, R]) countAndSearch(ctx context.Context, files []earlierFile[C], isOver func(int64) bool) error {
	var earlier [][]C
	for _, file := range files {
		if len(file.cases) == h.search.BatchSize {
			earlier = slices.Insert(earlier, 0, file.cases)
		}
		for i := range file.cases {
			if !h.isShortened(&file.cases[i]) {
				earlier = append(earlier, file.cases[i:i+1])
			}
		}
	}
	var counted atomic.Int64
	err := h.search.Add(ctx, len(earlier), func(i int) (guided.Batch[C], bool) {
		if i >= len(files) && isOver(0) {
			return guided.Batch[C]{}, false
		}
		counted.Add(1)
		return h.fitted(earlier[i]...), true
	})
	if err != nil {
		return err
	}
	h.noteUnscored(int(counted.Load()), len(earlier))
	return h.search.Run(ctx, isOver)
}

func (h *timedHunt[C, R]) run(ctx context.Context, files []earlierFile[C]) error {
	h.bar.Describe("searching")
	h.search.Examples = h.examples(ctx)
	err := h.searchAndSave(ctx, files)
	var found *outcome[C]
	if err == nil {
		found, err = h.runOff(ctx)
	}
	leader := h.search.Leader()
	if ctx.Err() != nil && leader != nil {
		h.bar.Stop()
		text := h.text(leader.Cases())
		fmt.Fprintf(h.Output, "%s", text)
		h.notef("this case has the highest counts so far (%d evaluations; there was no time to time it)",
			h.search.Evals())
		return h.save(ctx, text, func(context.Context, []C) error { return errNotTimed })
	}
	if err != nil {
		return err
	}
	return h.finish(ctx, found)
}

const errNotTimed = notBeaten("is left alone: its case has not been timed against this one")

// searchAndSave leaves part of --time for timing the finalists.
func (h *timedHunt[C, R]) searchAndSave(ctx context.Context, files []earlierFile[C]) error {
	const forTiming = 5 * time.Second
	deadline := h.started.Add(h.Time - min(h.Time/2, forTiming))
	isOver := func(evals int64) bool {
		return h.Evals > 0 && evals >= h.Evals || h.Time > 0 && time.Now().After(deadline)
	}
	done := make(chan error)
	go func() { done <- h.countAndSearch(ctx, files, isOver) }()
	for tick := time.Tick(time.Second); ; {
		select {
		case err := <-done:
			return err
		case <-tick:
		}
		h.showProgress(h.search.Evals())
		leader := h.search.Leader()
		if leader != nil {
			// A file that cannot be written is reported at the end, with the result.
			_ = h.saveMeanwhile(ctx, h.text(leader.Cases()), func([]C) error { return errNotTimed })
		}
	}
}

func (h *timedHunt[C, R]) finish(ctx context.Context, found *outcome[C]) error {
	cases, kind := found.Pool, "batch"
	if found.IsSingle() {
		cases, kind = found.Members, "case"
	}
	h.bar.Stop()
	text := h.text(cases)
	fmt.Fprintf(h.Output, "%s", text)
	h.notef("the best %s %s", kind, h.describe(found))
	err := h.noteGrowth(ctx, found.Pool)
	if h.Pool != "" {
		err = errors.Join(err, fileutil.Write(h.Pool, h.appendCases(nil, found.Pool)))
	}
	beats := func(ctx context.Context, held []C) error { return h.beats(ctx, found.Pool, held) }
	return errors.Join(err, h.save(ctx, text, beats))
}

// text returns one case or one batch as it is printed.
func (h *timedHunt[C, R]) text(cases []C) []byte {
	if len(cases) == 1 {
		return h.appendCases(nil, cases)
	}
	return h.appendCases([]byte(batchMark), cases)
}

func (h *timedHunt[C, R]) appendCases(text []byte, cases []C) []byte {
	for i := range cases {
		text = h.game.AppendCase(&cases[i], text)
	}
	return text
}
