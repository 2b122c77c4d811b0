package worker

import (
	"context"

	"github.com/boardbench/boardbench/internal/measure/blocks"
)

// count plays the job to warm the engine up, and again to count its blocks. It needs a build with counters.
func (s *server[C, R]) count(ctx context.Context, engine Engine[C, R], job Job) (reply Reply, err error) {
	play := func() error { return s.playPasses(ctx, engine, job) }
	reader, err := blocks.NewReader()
	if err != nil {
		return reply, err
	}
	if err := play(); err != nil {
		return reply, err
	}
	counts, err := reader.Count(play)
	for _, count := range counts {
		reply.Blocks += uint64(count)
	}
	return reply, err
}

// Count has a worker that was built with coverage counters count the blocks that a job executes.
func (p *Process) Count(job Job) (Reply, error) { return p.ask(request{Operation: opCount, Job: job}) }
