package compare

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/games/worker"
	"github.com/boardbench/boardbench/internal/games/workspace"
	"github.com/boardbench/boardbench/internal/measure/profiling"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/rounds"
)

// profileEngines profiles the engines that were timed. Sweeps are left out. So are the worst cases, unless revisions
// are compared: any two engines differ most there, which says little.
func (s *session) profileEngines(ctx context.Context) error {
	trials := slices.DeleteFunc(slices.Clone(s.Session.Trials), func(t *rounds.Trial) bool {
		return t.Kind == result.Scale || t.Kind == result.Worst && !t.Revisions
	})
	return profiling.Each(ctx, s.Session, trials)
}

// Record plays the cases of one sample, or all of a trial that was not timed. It takes a process for each profile,
// since allocation profiles add up.
func (a engineArena) Record(ctx context.Context, t *rounds.Trial, c *rounds.Contender, mode profiling.Mode,
	length time.Duration,
) (profiling.Raw, error) {
	cases := cmp.Or(t.Slice, t.Cases)
	process, err := a.startWorker(ctx, c.Program.Path, t.Group, a.pool.slice(0, cases), a.Seed)
	if err != nil {
		return profiling.Raw{}, err
	}
	defer process.Close()
	job := worker.Job{Engine: c.Name, Count: cases, Passes: 2} // with no length: one cold pass and one warm
	if length > 0 {
		job.Passes = 1
		warmUp, err := process.Play(job)
		if err != nil {
			return profiling.Raw{}, err
		}
		job.Passes += int(5 * time.Millisecond / max(1, warmUp.Elapsed)) // so that the clock is seldom read
	}
	reply, err := process.Profile(job, worker.Mode(mode), length, a.Scratch)
	raw := profiling.Raw{Data: reply.Profile, CPU: reply.Elapsed, Harness: process.Harness}
	raw.Work = max(1, a.pool.Moves(0, cases)) * int64(reply.Passes)
	if mode == profiling.Alloc {
		raw.Frame = worker.PlayFrame
	}
	return raw, err
}

// BuildCounting chooses the packages for the counters itself, so that the harness has none.
func (engineArena) BuildCounting(ctx context.Context, c *rounds.Contender, _ []string, out string) error {
	_, err := workspace.BuildCounting(ctx, *c.Program.Target, out)
	return err
}

// CountBlocks plays the same first cases for all the contenders of a trial.
func (a engineArena) CountBlocks(ctx context.Context, t *rounds.Trial, c *rounds.Contender, counting string,
) (float64, error) {
	const mostCases = 128 // which nearly every plan has in a slice, so that runs agree
	cases := min(cmp.Or(t.Slice, t.Cases), mostCases)
	process, err := a.startWorker(ctx, counting, t.Group, nil, 0)
	if err != nil {
		return 0, err
	}
	defer process.Close()
	return process.MeanBlocks(c.Name, a.pool.slice(0, cases), cases)
}
