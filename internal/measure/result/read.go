package result

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Read returns the run in a result folder, with its finished rounds.
func Read(dir string, describe Describer) (*Run, error) {
	benchPath, runPath := filepath.Join(dir, BenchFile), filepath.Join(dir, RunFile)
	if err := cmp.Or(checkFormat(runPath), checkFormat(filepath.Join(dir, SummaryFile))); err != nil {
		return nil, err
	}
	text, err := os.ReadFile(benchPath)
	if err != nil {
		return nil, fmt.Errorf("%s is not a result folder: %w", dir, err)
	}
	description, err := os.ReadFile(runPath)
	if errors.Is(err, fs.ErrNotExist) {
		return parseUnpaired(benchPath, text, describe)
	} else if err != nil {
		return nil, err
	}
	run := new(Run)
	if err = json.Unmarshal(description, run); err == nil {
		err = run.validate()
	}
	if err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", runPath, err)
	}
	run.fillDefaults()
	if err := run.addSamples(benchPath, text); err != nil {
		return nil, err
	}
	if len(run.Measurements)+len(run.Profiles) == 0 {
		return nil, fmt.Errorf("%s holds no finished round", dir)
	}
	return run, nil
}

// FirstHarness is the Profile.Harness of the first release, which did not record it.
const FirstHarness = "github.com/boardbench/boardbench/internal/worker."

// fillDefaults adds what the first release left unsaid.
func (run *Run) fillDefaults() {
	for i := range run.Profiles {
		run.Profiles[i].Harness = cmp.Or(run.Profiles[i].Harness, FirstHarness)
	}
	for _, m := range run.Measurements {
		for _, s := range m.Series {
			s.Delegates = s.Delegates || s.Label == "auto" && !m.WholeProcess
		}
	}
}

// checkFormat refuses a newer file. Other faults are for whoever needs the file.
func checkFormat(path string) error {
	var head struct{ Format int }
	text, _ := os.ReadFile(path)
	_ = json.Unmarshal(text, &head)
	if head.Format > Format {
		return fmt.Errorf("%s has format %d, and this boardbench reads formats up to %d: install a newer one",
			path, head.Format, Format)
	}
	return nil
}

func (run *Run) validate() error {
	if run.Format < 1 {
		return errors.New("it names no format")
	}
	for _, m := range run.Measurements {
		if m == nil || m.PerProcess < 1 || m.Layouts < 0 || slices.Contains(m.Series, nil) ||
			m.Kind == Scale && m.X < 1 {
			return errors.New("a measurement is incomplete")
		}
		for _, s := range m.Series {
			if (s.Baseline != "" || s.Control) && m.Find(s.Baseline) == nil {
				return fmt.Errorf("the baseline of %q on %q is missing", s.Label, m.Name)
			}
		}
	}
	for _, p := range run.Profiles {
		if !filepath.IsLocal(p.File) || filepath.Dir(p.File) != ProfileDir {
			return fmt.Errorf("the profile %q is not in %s/", p.File, ProfileDir)
		}
	}
	return nil
}

// addSamples keeps the rounds in which every contender has a sample, and the
// measurements that have such a round or that every engine declined.
func (run *Run) addSamples(name string, text []byte) error {
	if err := run.readSamples(name, text); err != nil {
		return err
	}
	run.Measurements = slices.DeleteFunc(run.Measurements, func(m *Measurement) bool {
		rounds := len(text)
		for _, s := range m.Series {
			rounds = min(rounds, len(s.Samples))
		}
		for _, s := range m.Series {
			s.Samples = s.Samples[:rounds]
		}
		run.Complete = run.Complete && rounds >= m.Rounds
		return rounds == 0 && len(m.Series) > 0
	})
	return nil
}
