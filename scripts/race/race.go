package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/boardbench/boardbench/internal/measure/program"
	"github.com/boardbench/boardbench/internal/measure/report"
	"github.com/boardbench/boardbench/internal/measure/stats"
)

// noLoss is the speed-up over the release that must be shown: it rules out a loss of more than 3%.
const noLoss = 0.97

// A workload is a row of the table.
type workload struct {
	title string
	gen   string  // the arguments of "boardbench gen", the game first
	must  float64 // times faster than C
}

var workloads = []workload{
	{"newgame, 20,000 endless boards", "newgame --family endless --count 20000", 5},
	{"newgame2, 20,000 endless boards", "newgame2 --family endless --count 20000", 8},
	{"newgame, 100,000 random boards", "newgame --family random --count 100000", 10},
	{"newgame2, 100,000 random boards", "newgame2 --family random --count 100000", 10},
	{"king, 50 million random moves", "king --family random --count 1 --moves 50000000", 5},
	{"king, 50 million pushy moves", "king --family pushy --count 1 --moves 50000000", 5},
	{"king, 50 million walls moves", "king --family walls --count 1 --moves 50000000", 5},
	{"king, a million cases of 50 moves", "king --family random --count 1000000 --moves 50", 5},
}

// A contender is a command with its CPU times, in milliseconds.
type contender struct {
	command []string
	rounds  []float64
	laps    []float64 // the median of each lap's rounds
}

// race runs laps. C takes ten times as long as the others, so it runs once a lap,
// and they then take rounds, each starting one further on, until the lap's time is up.
func (r *racer) race(ctx context.Context, w workload) error {
	laps, lapTime := 6, 2500*time.Millisecond
	if *quick {
		laps, lapTime = 3, time.Second/2
	}
	arguments := strings.Fields(w.gen)
	input, err := r.generate(ctx, arguments...)
	if err != nil {
		return err
	}
	c := &contender{command: []string{r.baseline, arguments[0]}}
	plain := &contender{command: []string{r.plain, "solve", arguments[0], "--jobs", "1"}}
	release := &contender{command: []string{r.release, "solve", arguments[0], "--jobs", "1"}}
	if err := sameAnswers(ctx, input, c, plain, release); err != nil {
		return err
	}
	for range laps {
		err = errors.Join(lap(ctx, input, 0, c), lap(ctx, input, lapTime, plain, release))
		if err != nil {
			return err
		}
	}
	fmt.Printf("| %s | %s | %s | %s | %s | %s |\n", w.title, c.median(), release.median(), plain.median(),
		r.judge(c.laps, plain.laps, w.must), r.judge(release.rounds, plain.rounds, noLoss))
	return nil
}

// lap takes at least one round.
func lap(ctx context.Context, input string, length time.Duration, contenders ...*contender) error {
	first, began := len(contenders[0].rounds), time.Now()
	for round := first; round == first || time.Since(began) < length; round++ {
		for i := range contenders {
			c := contenders[(round+i)%len(contenders)]
			took, err := timeRun(ctx, c.command, input, nil)
			if err != nil {
				return err
			}
			c.rounds = append(c.rounds, 1000*took.CPU.Seconds())
		}
	}
	for _, c := range contenders {
		c.laps = append(c.laps, stats.Median(c.rounds[first:]))
	}
	return nil
}

func sameAnswers(ctx context.Context, input string, contenders ...*contender) error {
	outputs := make([]bytes.Buffer, len(contenders))
	for i, c := range contenders {
		if _, err := timeRun(ctx, c.command, input, &outputs[i]); err != nil {
			return err
		}
		if !bytes.Equal(outputs[i].Bytes(), outputs[0].Bytes()) {
			return fmt.Errorf("%q and %q give different answers", c.command, contenders[0].command)
		}
	}
	return nil
}

// timeRun runs a command on a file. A nil stdout is discarded.
func timeRun(ctx context.Context, command []string, input string, stdout io.Writer) (program.Times, error) {
	p, findErr := program.New(command, 10*time.Minute)
	stdin, openErr := os.Open(input)
	if err := errors.Join(findErr, openErr); err != nil {
		return program.Times{}, err
	}
	run, took, err := p.Time(ctx, stdin, stdout, os.Stderr)
	if err == nil && run.Ending != program.Finished {
		err = fmt.Errorf("%q did not finish: %s", command, run.Cause)
	}
	return took, errors.Join(err, stdin.Close())
}

func (c *contender) median() string { return report.Number(stats.Median(c.rounds)) + " ms" }

// judge describes how many times faster ours is than theirs, and whether that is enough.
func (r *racer) judge(theirs, ours []float64, must float64) string {
	x := stats.Paired(theirs, ours, 1, 1)
	return fmt.Sprintf("%s [%s, %s], must %v: %s", report.Number(x.Value), report.Number(x.Low), report.Number(x.High),
		must, r.verdict(x.Low >= must, x.High < must))
}
