package result

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A Describer says what a workload is for. The output of "go test" gives only its name.
type Describer func(game, workload string) Info

// Undescribed is the Describer that knows no workload.
func Undescribed(_, workload string) Info { return Info{Name: workload, Kind: Input} }

// parseUnpaired reads the output of "go test -bench". The first engine of each
// workload is its baseline.
func parseUnpaired(name string, text []byte, describe Describer) (*Run, error) {
	lines, env, err := parseLines(name, text)
	if err != nil {
		return nil, err
	}
	if len(lines) == 0 {
		return nil, fmt.Errorf("%s has no result named Benchmark.../game=G/workload=W/engine=E: "+
			"expected the output of go test -bench . ./bench", name)
	}
	env.Go, env.Commit, env.Clock, env.Seeds = "unknown", "unknown", "wall", []uint64{DefaultSeed}
	run := &Run{Format: Format, Complete: true, Environment: env}
	mixedProcs := slices.ContainsFunc(lines, func(l line) bool { return l.procs != lines[0].procs })
	for _, l := range lines {
		info := describe(l.game, l.workload)
		if mixedProcs { // go test -cpu 1,2
			info.Name += l.procs
		}
		m := run.find(l.game, info.Name)
		if m == nil {
			m = &Measurement{Game: l.game, Info: info, PerProcess: 1}
			run.Measurements = append(run.Measurements, m)
		}
		series := m.Find(l.engine)
		if series == nil {
			series = &Series{Engine: l.engine, Auto: l.engine == "auto"} // go test gives only the name
			m.Series = append(m.Series, series)
		}
		if series != m.Series[0] {
			series.Baseline = m.Series[0].Engine
		}
		series.Samples = append(series.Samples, l.Sample)
	}
	return run, nil
}

// Import makes a result folder, as Create does, from a file with the output of "go test -bench".
func Import(path, dir string) (string, error) {
	text, err := os.ReadFile(path)
	if err == nil {
		// PowerShell redirects output as UTF-16.
		text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	}
	if err != nil {
		return "", fmt.Errorf("cannot read the results: %w", err)
	}
	text = append(bytes.TrimRight(text, "\n"), '\n')
	if _, err := parseUnpaired(path, text, Undescribed); err != nil {
		return "", err
	}
	folder, err := Create(dir)
	if err != nil {
		return "", err
	}
	err = folder.Append(text)
	return folder.Dir, errors.Join(err, folder.Close(err == nil))
}
