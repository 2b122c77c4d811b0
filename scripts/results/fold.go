package main

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"

	"github.com/boardbench/boardbench/internal/measure/result"
)

// foldRounds rewrites a result folder so that each process has one sample, the total of its rounds. That keeps
// the published run small, and changes no time, interval or verdict, since all rest on the totals of processes.
func foldRounds(dir string) error {
	run, err := result.Read(dir, result.Undescribed)
	if err != nil {
		return err
	}
	folded, err := result.Create(filepath.Join(dir, "folded"))
	if err != nil {
		return err
	}
	for _, m := range run.Measurements {
		for _, samples := range takeProcesses(m) {
			err = cmp.Or(err, folded.AddRound(&run.Environment, m, samples))
		}
	}
	if err := errors.Join(err, folded.Save(run), folded.Close(true)); err != nil {
		return err
	}
	for _, name := range []string{result.BenchFile, result.RunFile} {
		if err := os.Rename(filepath.Join(folded.Dir, name), filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return os.RemoveAll(folded.Dir)
}

// takeProcesses returns, for each process, the total of each series. It leaves the
// measurement without samples, and planned for one round a process.
func takeProcesses(m *result.Measurement) [][]result.Sample {
	processes := make([][]result.Sample, m.Rounds/m.PerProcess)
	for _, series := range m.Series {
		for i := range processes {
			rounds := series.Samples[i*m.PerProcess:][:m.PerProcess]
			processes[i] = append(processes[i], result.Combine(rounds))
		}
		series.Samples = nil
	}
	m.Rounds, m.PerProcess = len(processes), 1
	return processes
}
