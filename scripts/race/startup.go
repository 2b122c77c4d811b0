package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/aclements/go-moremath/stats"

	"github.com/boardbench/boardbench/scripts/internal/script"
)

const (
	startUpMust = 5 // milliseconds
	smallCase   = "4 4\n0 0 2 0\n0 1 0 0\n0 0 1 2\n0 2 0 0\n1 1 1\n2 3 3\n3 1 1\n4 4 2\n"
)

// startUp cannot use "compare --with": an empty program gives no answers, and
// the target is a difference, not a ratio.
func (r *racer) startUp(ctx context.Context) error {
	const title, rounds = "start-up, one small case against an empty Go program", 200
	if !r.wanted.MatchString(title) {
		return nil
	}
	source, input := filepath.Join(r.scratch, "empty.go"), filepath.Join(r.scratch, "small.in")
	for path, text := range map[string]string{source: "package main\n\nfunc main() {}\n", input: smallCase} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			return err
		}
	}
	empty, err := script.Build(ctx, source, r.scratch, "empty")
	if err != nil {
		return err
	}

	commands := [2][]string{{r.boardbench, "solve", "newgame2", input}, {empty}}
	var ours, theirs, differences []float64
	for round := range rounds {
		var took [2]float64
		for _, i := range []int{round % 2, 1 - round%2} {
			began := time.Now()
			if err := exec.CommandContext(ctx, commands[i][0], commands[i][1:]...).Run(); err != nil {
				return fmt.Errorf("%q: %w", commands[i], err)
			}
			took[i] = time.Since(began).Seconds() * 1000
		}
		ours, theirs, differences = append(ours, took[0]), append(theirs, took[1]), append(differences, took[0]-took[1])
	}
	mean, low, high := stats.MeanCI(differences, 0.95)
	fmt.Printf("| %s | %.2f ms | %.2f ms | %+.2f ms [%.2f, %.2f] | at most +%d ms | %s |\n",
		title, stats.Mean(ours), stats.Mean(theirs), mean, low, high, startUpMust, r.verdict(high <= startUpMust, low > startUpMust))
	return nil
}
