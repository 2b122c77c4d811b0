package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/aclements/go-moremath/stats"

	"github.com/boardbench/boardbench/scripts/internal/script"
)

const (
	startUpMust   = 10 // milliseconds
	startUpRounds = 200
	smallCase     = "4 4\n0 0 2 0\n0 1 0 0\n0 0 1 2\n0 2 0 0\n1 1 1\n2 3 3\n3 1 1\n4 4 2\n"
)

// startUp measures the wall time that one small case takes beyond an empty Go program.
func (r *racer) startUp(ctx context.Context) error {
	source, input := filepath.Join(r.scratch, "empty.go"), filepath.Join(r.scratch, "small.in")
	sourceErr := os.WriteFile(source, []byte("package main\n\nfunc main() {}\n"), 0o600)
	inputErr := os.WriteFile(input, []byte(smallCase), 0o600)
	empty, buildErr := script.Build(ctx, source, r.scratch, "empty")
	if err := errors.Join(sourceErr, inputErr, buildErr); err != nil {
		return err
	}
	differences := make([]float64, startUpRounds)
	for round := range differences {
		ours, ourErr := timeRun(ctx, []string{r.plain, "solve", "newgame2"}, input, nil)
		theirs, theirErr := timeRun(ctx, []string{empty}, input, nil)
		if err := errors.Join(ourErr, theirErr); err != nil {
			return err
		}
		differences[round] = 1000 * (ours.Wall - theirs.Wall).Seconds()
	}
	mean, low, high := stats.MeanCI(differences, 0.95)
	fmt.Printf("\nStart-up takes %.2f ms [%.2f, %.2f] longer than an empty Go program; at most %d: %s.\n",
		mean, low, high, startUpMust, r.verdict(high <= startUpMust, low > startUpMust))
	return nil
}
