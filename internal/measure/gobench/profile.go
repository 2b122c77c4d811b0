package gobench

import (
	"context"
	"time"

	"github.com/boardbench/boardbench/internal/measure/profiling"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/rounds"
	"github.com/boardbench/boardbench/internal/measure/sampler"
)

// aloneTime is for how long a benchmark is timed if there is nothing to compare it with, and the user gave no time.
// Its time only scales the profiles, and decides no verdict.
const aloneTime = 2 * time.Second

// profileAlone times each benchmark of the working tree by itself, and then finds where its time and memory go.
func (s *session) profileAlone(ctx context.Context) error {
	found, err := s.discoverHere(ctx, Variant{})
	if err != nil {
		return err
	}
	all := s.newTable()
	for _, b := range found {
		t := all.enter(b.Name, result.Series{Label: rounds.Work}, b)
		t.Arena.(*sampler.Arena).Alone = true
		t.NoControl = true
		t.Processes = max(rounds.FirstProcesses, s.Layouts)
		t.Share = s.Budget / time.Duration(len(found))
		if s.Time == 0 {
			t.Share = min(t.Share, aloneTime)
		}
	}
	if err := s.Measure(ctx, all.trials); err != nil {
		return err
	}
	return profiling.Alone(ctx, s.Session, all.trials)
}
