package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/aclements/go-moremath/stats"
)

const (
	startUpRounds = 200
	smallCase     = "4 4\n0 0 2 0\n0 1 0 0\n0 0 1 2\n0 2 0 0\n1 1 1\n2 3 3\n3 1 1\n4 4 2\n"
)

// startUp measures the wall time that one small case takes beyond an empty Go program.
func (r *racer) startUp(ctx context.Context) error {
	input := filepath.Join(r.scratch, "small.in")
	if err := os.WriteFile(input, []byte(smallCase), 0o600); err != nil {
		return err
	}
	differences := make([]float64, startUpRounds)
	for round := range differences {
		ours, ourErr := timeRun(ctx, []string{r.path("plain"), "solve", "newgame2"}, input, nil)
		theirs, theirErr := timeRun(ctx, []string{r.path("empty")}, input, nil)
		if err := errors.Join(ourErr, theirErr); err != nil {
			return err
		}
		differences[round] = milliseconds(ours.Wall - theirs.Wall)
	}
	mean, low, high := stats.MeanCI(differences, 0.95)
	r.printf("\nOne small case takes %.2f ms [%.2f, %.2f] longer than an empty Go program. At most %d ms: %s.\n",
		mean, low, high, startUpMust, r.verdict(high <= startUpMust, low > startUpMust))
	return nil
}
