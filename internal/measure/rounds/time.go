package rounds

import (
	"context"

	"github.com/boardbench/boardbench/internal/measure/result"
)

// time plays the rounds of a plan, and saves each as it ends.
func (s *Session) time(ctx context.Context, t *Trial, p plan) error {
	s.Record.Measurements = append(s.Record.Measurements, t.Measurement)
	if len(t.Contenders) == 0 {
		return nil
	}
	t.Slice, t.Rounds, t.PerProcess = p.slice, p.rounds(), p.perProcess
	if err := s.Folder.Save(&s.Record); err != nil {
		return err
	}
	s.Describe("timing " + t.Title())
	for process := range p.processes {
		if err := s.timeProcess(ctx, t, p, process); err != nil {
			return err
		}
	}
	return nil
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
