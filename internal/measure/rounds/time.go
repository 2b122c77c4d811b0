package rounds

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/ui"
)

// time plays the rounds of a plan, and saves each as it ends. For a precision it goes on, at most until the deadline.
func (s *Session) time(ctx context.Context, t *Trial, p plan, deadline time.Time) error {
	s.Record.Measurements = append(s.Record.Measurements, t.Measurement)
	if len(t.Contenders) == 0 {
		return nil
	}
	seeksPrecision := s.Precision > 0 && t.budgeted()
	t.Slice, t.PerProcess, t.Layouts = p.slice, p.perProcess, s.layoutsFor(t)
	if !seeksPrecision {
		t.Layouts = min(t.Layouts, p.processes)
	}
	for done := 0; done < p.processes; {
		err := s.timeProcesses(ctx, t, p, done)
		if failure, ok := errors.AsType[*Failure](err); ok {
			s.abandon(t, failure)
			return nil
		}
		if err != nil {
			return err
		}
		done = p.processes
		if seeksPrecision && t.widestInterval() > s.Precision && time.Now().Before(deadline) {
			p.processes += 4
		}
	}
	t.Layouts = min(t.Layouts, p.processes)
	return nil
}

// timeProcesses plays the plan's processes from the given one on.
func (s *Session) timeProcesses(ctx context.Context, t *Trial, p plan, from int) error {
	if err := s.link(ctx, t, p.processes); err != nil {
		return err
	}
	t.Rounds = p.rounds()
	s.Record.Layouts = max(s.Record.Layouts, min(t.Layouts, p.processes))
	if err := s.Folder.Save(&s.Record); err != nil {
		return err
	}
	s.Describe("timing " + t.Title())
	for process := from; process < p.processes; process++ {
		began := time.Now()
		if err := s.timeProcess(ctx, t, p, process); err != nil {
			return err
		}
		t.Seconds += time.Since(began).Seconds()
	}
	return nil
}

// widestInterval looks at widths alone. Stopping on a verdict would find one by chance in the end.
func (t *Trial) widestInterval() (halfWidth float64) {
	for _, series := range t.Series {
		if series.Baseline != "" {
			halfWidth = max(halfWidth, t.ToBaseline(series).HalfWidth())
		}
	}
	return halfWidth
}

// abandon ends a trial with the rounds that it has.
func (s *Session) abandon(t *Trial, failure *Failure) {
	s.Note(fmt.Sprintf("warning: %s: %s", t.Title(), ui.Printable(failure.Error())))
	t.Declined, t.Rounds = append(t.Declined, failure.Declined), len(t.Series[0].Samples)
	t.Contenders = nil // so that none is profiled
	if t.Rounds == 0 {
		t.Series = nil
	}
}

func (s *Session) timeProcess(ctx context.Context, t *Trial, p plan, process int) error {
	play, done, err := t.Arena.Open(ctx, t, process)
	if err != nil {
		return err
	}
	defer done()
	firstRound := process * p.perProcess
	for _, i := range order(len(t.Contenders), firstRound) {
		warmUp := Job{First: t.sliceStart(p, firstRound), Count: t.warmUp(t.Contenders[i], p), Passes: 1}
		if warmUp.Count == 0 {
			continue
		}
		if _, err := play(t.Contenders[i], warmUp); err != nil {
			return err
		}
	}
	for round := firstRound; round < firstRound+p.perProcess; round++ {
		samples := make([]result.Sample, len(t.Contenders))
		for _, i := range order(len(t.Contenders), round) {
			c := t.Contenders[i]
			samples[i], err = play(c, Job{First: t.sliceStart(p, round), Count: p.slice, Passes: t.passes(c, p)})
			if err != nil {
				return err
			}
		}
		if err := s.Folder.AddRound(&s.Record.Environment, t.Measurement, samples); err != nil {
			return err
		}
		s.bar.Add(int64(trialWeight) / int64(p.rounds()))
	}
	return nil
}

// sliceStart rotates through the pool, and the last slice ends where the pool does.
func (t *Trial) sliceStart(p plan, round int) int {
	count := (t.Cases + p.slice - 1) / p.slice
	if count > p.rounds() { // there is no time for all, so spread them over the pool
		return (t.Cases - p.slice) * round / p.rounds()
	}
	return min(round%count*p.slice, t.Cases-p.slice)
}
