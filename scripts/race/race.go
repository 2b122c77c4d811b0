package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/boardbench/boardbench/internal/measure/report"
	"github.com/boardbench/boardbench/internal/measure/stats"
	"github.com/boardbench/boardbench/internal/simd"
)

const laps, puregoTime, pairTime = 5, 600 * time.Millisecond, 2 * time.Second

// A contender is a command with its CPU times, in milliseconds.
type contender struct {
	command []string
	rounds  []float64
	laps    []float64 // the median of each lap's rounds
}

// race runs laps. C takes ten times as long as the others, so it runs once a lap,
// and all are paired with it by the lap. Most of a lap goes to rounds of the default
// build and the release, which are paired by the round: their difference is the smallest.
func (r *racer) race(ctx context.Context, w workload) error {
	arguments := strings.Fields(w.gen)
	input, err := r.generate(ctx, arguments)
	if err != nil {
		return err
	}
	solver := func(name string) *contender {
		return &contender{command: []string{r.path(name), "solve", arguments[0], "--jobs", "1"}}
	}
	c := &contender{command: []string{r.path("baseline"), arguments[0]}}
	plain, purego, release := solver("plain"), solver("purego"), solver("release")
	// Where auto takes avx512, avx2 shows what other processors get.
	paired, narrow := []*contender{plain, release}, solver("plain")
	narrow.command = append(narrow.command, "--engine", "avx2")
	if arguments[0] == "newgame2" && simd.MissingAVX512() == nil {
		paired = append(paired, narrow)
	}
	timeOfC, err := sameAnswers(ctx, input, c, append([]*contender{purego}, paired...)...)
	if err != nil {
		return err
	}
	lapOfGo := func() error {
		return errors.Join(lap(ctx, input, puregoTime, purego), lap(ctx, input, pairTime, paired...))
	}
	if *quick {
		c.laps = []float64{timeOfC}
		err = lapOfGo()
	}
	for err == nil && !*quick && len(c.laps) < laps {
		err = errors.Join(lap(ctx, input, 0, c), lapOfGo())
	}
	if err != nil {
		return err
	}
	r.printf("| %s | default | %s | %s | %v | %s |\n", w.title, plain.time(),
		r.judge(c.laps, plain.laps, w.overC), w.aim, r.judge(release.rounds, plain.rounds, w.overRelease))
	if len(narrow.laps) > 0 {
		r.printf("| | `--engine avx2` | %s | %s | | %s |\n", narrow.time(),
			r.judge(c.laps, narrow.laps, 0), r.judge(release.rounds, narrow.rounds, 0))
	}
	r.printf("| | `purego` | %s | %s | | | |\n", purego.time(), r.judge(c.laps, purego.laps, w.puregoOverC))
	r.printf("| | %s | %s | %s | | | |\n", releaseCommit, release.time(), r.judge(c.laps, release.laps, 0))
	r.printf("| | C | %s | | | | | |\n", c.time())
	return nil
}

// lap takes at least one round. Each starts one contender further on.
func lap(ctx context.Context, input string, length time.Duration, contenders ...*contender) error {
	first, began := len(contenders[0].rounds), time.Now()
	for round := first; round == first || time.Since(began) < length; round++ {
		for i := range contenders {
			c := contenders[(round+i)%len(contenders)]
			took, err := timeRun(ctx, c.command, input, nil)
			if err != nil {
				return err
			}
			c.rounds = append(c.rounds, milliseconds(took.CPU))
		}
	}
	for _, c := range contenders {
		c.laps = append(c.laps, stats.Median(c.rounds[first:]))
	}
	return nil
}

// sameAnswers checks that the others print what c does, and returns the time that c took.
func sameAnswers(ctx context.Context, input string, c *contender, others ...*contender) (float64, error) {
	var want bytes.Buffer
	took, err := timeRun(ctx, c.command, input, &want)
	if err != nil {
		return 0, err
	}
	for _, other := range others {
		var got bytes.Buffer
		if _, err := timeRun(ctx, other.command, input, &got); err != nil {
			return 0, err
		}
		if !bytes.Equal(got.Bytes(), want.Bytes()) {
			return 0, fmt.Errorf("%q and %q give different answers", other.command, c.command)
		}
	}
	return milliseconds(took.CPU), nil
}

func milliseconds(d time.Duration) float64 { return 1000 * d.Seconds() }

func (c *contender) time() string { return report.Number(stats.Median(c.laps)) + " ms" }

// judge returns two cells: how many times faster ours is than theirs, and whether that is enough.
func (r *racer) judge(theirs, ours []float64, must float64) string {
	ratio := stats.Medians(theirs, ours, 1, 1).Ratio(1 - stats.Confidence)
	cells := report.Number(ratio.Value)
	if ratio.Bounded() {
		cells += fmt.Sprintf(" [%s, %s]", report.Number(ratio.Low), report.Number(ratio.High))
	}
	if must == 0 {
		return cells + " |"
	}
	return fmt.Sprintf("%s | %v: %s", cells, must, r.verdict(ratio.Low >= must, ratio.High < must))
}
