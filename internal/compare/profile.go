package compare

import (
	"context"
	"time"

	"github.com/boardbench/boardbench/internal/games/worker"
	"github.com/boardbench/boardbench/internal/games/workspace"
	"github.com/boardbench/boardbench/internal/measure/rounds"
)

// Profile takes a process for each profile, since allocation profiles add up.
func (a engineArena) Profile(ctx context.Context, t *rounds.Trial, c *rounds.Contender, job rounds.Job,
	mode rounds.Mode, length time.Duration,
) (rounds.Raw, error) {
	process, err := a.startWorker(ctx, c.Program.Path, t.Group, a.pool.slice(0, job.Count), a.Seed)
	if err != nil {
		return rounds.Raw{}, err
	}
	defer process.Close()
	reply, err := process.Profile(workerJob(t, c, job), worker.Mode(mode), length)
	moves := max(1, a.pool.Moves(0, job.Count)) * int64(reply.Passes)
	return rounds.Raw{Data: reply.Profile, Moves: moves, Harness: process.Harness, Frame: worker.PlayFrame}, err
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
	cases := min(t.Slice, mostCases)
	process, err := a.startWorker(ctx, counting, t.Group, nil, 0)
	if err != nil {
		return 0, err
	}
	defer process.Close()
	return process.MeanBlocks(c.Name, a.pool.slice(0, cases), cases)
}
