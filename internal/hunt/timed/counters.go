package timed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/boardbench/boardbench/internal/games/worker"
	"github.com/boardbench/boardbench/internal/games/workspace"
	"github.com/boardbench/boardbench/internal/hunt/guided"
)

// A blockCounter profiles batches in one process that was built with coverage counters.
type blockCounter[C, R any] struct {
	*timedHunt[C, R]
	process *worker.Process
}

// blockNumbers numbers blocks from 1, as they first run. Most of a program's blocks belong
// to other engines, and would only slow the search.
type blockNumbers struct {
	sync.Mutex
	of   []int // by index into Process.Blocks
	last int
}

// A breakdown is an engine's error, panic or endless loop.
type breakdown[C any] struct {
	batch guided.Batch[C]
	cause string
}

func (b *breakdown[C]) Error() string { return b.cause }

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
			return fmt.Errorf("the module's boardbench is too old for hunt: go get %s@latest", workspace.ModulePath)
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
	if len(h.packages) > 0 {
		here, err := os.Getwd()
		if err != nil {
			return nil, err
		}
		return workspace.OfPackages(ctx, here, h.packages, scratch)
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
		h.warnOfPrinting.Do(func() { h.Notef("an engine prints, which counts in its time:\n%s", lines) })
	}
	return worker.Start(ctx, worker.Config{Binary: h.binary, Game: h.Game.Name, Printed: printed})
}

// count returns a reply for each batch, or a breakdown.
func (c blockCounter[C, R]) count(ctx context.Context, engine string, all ...guided.Batch[C]) ([]worker.Count, error) {
	var limit time.Duration // 0 until the time of ordinary cases is known
	var text []byte
	batches := make([][]int, len(all))
	first := 0
	for i, b := range all {
		text = c.AppendCases(text, b.Members)
		for _, member := range b.Order {
			batches[i] = append(batches[i], first+member)
		}
		first += len(b.Members)
		limit += 1000 * c.ordinaryCase * time.Duration(len(b.Order))
	}
	if limit > 0 {
		limit += 5 * time.Second
	}
	c.process.Limit = cmp.Or(limit, max(time.Minute, c.Time))
	replies, err := c.process.Count(engine, text, batches)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil && len(all) > 1:
		return nil, cmp.Or(c.findBreakdown(ctx, engine, all), err)
	case err != nil:
		replies = []worker.Count{{Failure: errors.Unwrap(err).Error()}}
	}
	for i, reply := range replies {
		if reply.Failure != "" {
			cause := fmt.Sprintf("engine %s fails on what is printed: %s", engine, reply.Failure)
			return nil, &breakdown[C]{all[i], cause}
		}
	}
	return replies, nil
}

// findBreakdown plays the batches that ended a process again, one at a time.
func (c blockCounter[C, R]) findBreakdown(ctx context.Context, engine string, all []guided.Batch[C]) (err error) {
	c.process, err = c.startWorker(ctx)
	if err != nil {
		return err
	}
	defer c.process.Close()
	for i := 0; i < len(all) && err == nil; i++ {
		_, err = c.count(ctx, engine, all[i])
	}
	return err
}

// warmUp has the engines fill their tables and grow their buffers, which no case is to be blamed for.
func (c blockCounter[C, R]) warmUp(ctx context.Context) error {
	for _, engine := range c.engines {
		replies, err := c.count(ctx, engine, guided.BatchOf(c.ordinary...))
		if err != nil {
			return err
		}
		if replies[0].Declined != "" {
			return declines(engine, replies[0].Declined)
		}
	}
	return nil
}

// profiles is a guided.Counter.
func (c blockCounter[C, R]) profiles(ctx context.Context, batches []guided.Batch[C]) (_ []*guided.Profile, err error) {
	replies := make([][]worker.Count, len(c.engines))
	for i, engine := range c.engines {
		replies[i], err = c.count(ctx, engine, batches...)
		if err != nil {
			return nil, err
		}
	}
	profiles := make([]*guided.Profile, len(batches))
	for i, b := range batches {
		units, counts, err := c.units(ctx, b)
		hurt, other := replies[0][i], replies[len(replies)-1][i]
		if err != nil {
			return nil, err
		}
		if counts && hurt.Declined == "" && other.Declined == "" {
			profiles[i] = c.profile(hurt, other, units)
		}
	}
	return profiles, nil
}

// profile counts the statements of the engine to hurt: for each unit or, in a gap, for each
// statement of the other engine.
func (c blockCounter[C, R]) profile(hurt, other worker.Count, units float64) *guided.Profile {
	elapsed, otherElapsed := max(1, hurt.Elapsed), max(1, other.Elapsed)
	p := &guided.Profile{Rough: float64(elapsed) / units}
	p.Least, p.Most = min(elapsed, otherElapsed), max(elapsed, otherElapsed)
	if c.isGap() {
		_, statements := c.statements(other, 1)
		units, p.Rough = max(1, statements), float64(elapsed)/float64(otherElapsed)
	}
	p.Counts, p.Total = c.statements(hurt, units)
	return p
}

// statements returns the statements that ran, by the blocks' numbers in the search.
func (c blockCounter[C, R]) statements(reply worker.Count, units float64) (counts []float32, total float64) {
	c.numbers.Lock()
	defer c.numbers.Unlock()
	for block := range reply.Blocks() {
		if c.numbers.of[block] == 0 {
			c.numbers.last++
			c.numbers.of[block] = c.numbers.last
		}
	}
	counts = make([]float32, c.numbers.last)
	for block, runs := range reply.Blocks() {
		count := float32(float64(runs) * float64(max(1, c.process.Blocks[block].Statements)) / units)
		counts[c.numbers.of[block]-1] = count
		total += float64(count)
	}
	return counts, total
}

// units returns the number of cases in a batch, or under --batch of moves. Such a batch counts only
// if it has a game as long as an ordinary one: or else the worst would be games that end at once.
func (h *timedHunt[C, R]) units(ctx context.Context, b guided.Batch[C]) (_ float64, counts bool, _ error) {
	if !h.isPerMove() || b.IsSingle() { // a batch's cases are also counted alone, to find their like
		return float64(len(b.Order)), true, nil
	}
	moves := make([]int64, len(b.Members))
	err := h.Game.CountMoves(ctx, b.Members, moves)
	sum := int64(0)
	for _, member := range b.Order {
		sum += moves[member]
	}
	return float64(sum), err == nil && slices.Max(moves) >= h.ordinaryMoves, err
}
