package result

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/fileutil"
)

// The files of a folder.
const (
	BenchFile   = "bench.txt"
	RunFile     = "run.json"
	SummaryFile = "summary.json"
	ProfileDir  = "profiles"
	IgnoreFile  = ".gitignore"
)

// A Folder is a result folder that this process has claimed and is filling.
type Folder struct {
	Dir   string
	made  []string // what Create made beside bench.txt, in the order in which to remove it
	units []string // those that bench.txt has declared
	bench *os.File
	lines *benchfmt.Writer // to round
	round bytes.Buffer
	whole int64 // the length of bench.txt after the last whole write
}

// Create claims dir, which must be new or empty. If dir is "", Create makes a new folder here.
// Git ignores the folder, which can hold programs, source lines and the command line.
func Create(dir string) (*Folder, error) {
	_, err := os.Stat(dir)
	made := err != nil
	if dir == "" {
		dir, err = makeDefault()
	} else {
		err = os.MkdirAll(dir, 0o777)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot make the result folder: %w", err)
	}
	taken := fmt.Errorf("%s is not empty, and an earlier run is never overwritten: "+
		"remove it, or name another folder with --out", dir)
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot use the result folder: %w", err)
	}
	for _, entry := range entries {
		if entry.Name() != IgnoreFile {
			return nil, taken
		}
	}
	// Of two runs that both found the folder empty, only one can create this file.
	bench, err := os.OpenFile(filepath.Join(dir, BenchFile), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return nil, taken
	} else if err != nil {
		return nil, fmt.Errorf("cannot write to the result folder: %w", err)
	}
	f := &Folder{Dir: dir, bench: bench}
	f.lines = benchfmt.NewWriter(&f.round)
	if made {
		f.made = []string{dir}
	}
	if len(entries) == 0 {
		ignore := filepath.Join(dir, IgnoreFile)
		f.made = slices.Insert(f.made, 0, ignore)
		if err := fileutil.Write(ignore, []byte("*\n")); err != nil {
			return nil, errors.Join(err, f.Close(false))
		}
	}
	return f, nil
}

func makeDefault() (string, error) {
	stem := time.Now().Format("boardbench-20060102-150405")
	dir := stem
	for n := 2; ; n++ {
		if err := os.Mkdir(dir, 0o777); !errors.Is(err, fs.ErrExist) {
			return dir, err
		}
		dir = fmt.Sprintf("%s-%d", stem, n)
	}
}

// AddRound saves a sample of each of the measurement's series, and adds it to that series.
func (f *Folder) AddRound(e *Environment, m *Measurement, samples []Sample) error {
	f.round.Reset()
	for i, series := range m.Series {
		_ = f.lines.Write(lineOf(e, m, series, samples[i].rounded())) // a buffer takes everything
	}
	if err := f.Append(f.round.Bytes()); err != nil {
		return err
	}
	for i, series := range m.Series {
		series.Samples = append(series.Samples, samples[i].rounded())
	}
	return nil
}

// Append adds text to bench.txt, wholly or not at all.
func (f *Folder) Append(text []byte) error {
	if _, err := f.bench.WriteAt(text, f.whole); err != nil {
		_ = f.bench.Truncate(f.whole) // if this fails too, Read drops the torn round
		return fmt.Errorf("cannot save the samples: %w", err)
	}
	f.whole += int64(len(text))
	return nil
}

// Save writes run.json, and declares in bench.txt the units of which more is better, for benchstat.
func (f *Folder) Save(run *Run) error {
	for _, unit := range run.HigherIsBetter {
		if !slices.Contains(f.units, unit) {
			f.units = append(f.units, unit)
			if err := f.Append([]byte("Unit " + unit + " better=higher\n")); err != nil {
				return err
			}
		}
	}
	if err := f.bench.Sync(); err != nil {
		return fmt.Errorf("cannot save the samples: %w", err)
	}
	return WriteJSON(filepath.Join(f.Dir, RunFile), run)
}

// Close ends the writing. If there is nothing to keep, it takes back what Create
// and Save made, so that another run can use the folder.
func (f *Folder) Close(keep bool) error {
	err := f.bench.Close()
	if !keep {
		// What cannot be removed does no harm, and the cause has been reported.
		_ = os.Remove(filepath.Join(f.Dir, RunFile))
		_ = os.Remove(filepath.Join(f.Dir, ProfileDir))
		_ = os.Remove(f.bench.Name())
		// Files that stay, such as a disagreement's, stay ignored.
		if entries, _ := os.ReadDir(f.Dir); len(entries) <= 1 {
			for _, path := range f.made {
				_ = os.Remove(path)
			}
		}
	}
	return err
}

// WriteJSON writes a value as a whole, indented file.
func WriteJSON[T any](path string, value T) error {
	text, err := json.MarshalIndent(value, "", " ")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return fileutil.Write(path, append(text, '\n'))
}

// maxFile is the most bytes that Read takes of a folder's file: about three million samples.
const maxFile = 256 << 20

// Read returns the run in a result folder, with its finished rounds.
func Read(dir string, describe Describer) (*Run, error) {
	run, err := readAsStored(dir, describe)
	if err != nil {
		return nil, err
	}
	if len(run.Measurements)+len(run.Profiles)+len(run.NotReached)+len(run.Searches) == 0 {
		return nil, fmt.Errorf("%s holds no finished round", dir)
	}
	run.FillIn()
	return run, nil
}

func readAsStored(dir string, describe Describer) (*Run, error) {
	benchPath, runPath := filepath.Join(dir, BenchFile), filepath.Join(dir, RunFile)
	if err := cmp.Or(checkFormat(runPath), checkFormat(filepath.Join(dir, SummaryFile))); err != nil {
		return nil, err
	}
	text, err := readFile(benchPath, maxFile)
	if err != nil {
		return nil, fmt.Errorf("%s is not a result folder: %w", dir, err)
	}
	description, err := readFile(runPath, maxFile)
	if errors.Is(err, fs.ErrNotExist) {
		return parseImported(benchPath, string(text), describe)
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
	return run, run.addSamples(benchPath, text)
}

// readFile returns a file's bytes, or an error if it has more than limit.
func readFile(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	if info, err := file.Stat(); err == nil && info.Size() > limit {
		return nil, tooLarge(path, limit)
	}
	return readAtMost(file, path, limit)
}

func readAtMost(r io.Reader, name string, limit int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if int64(len(data)) > limit {
		return nil, tooLarge(name, limit)
	}
	return data, err
}

func tooLarge(name string, limit int64) error {
	return fmt.Errorf("%s is larger than the limit of %d MB", name, limit>>20)
}

// checkFormat refuses a newer file. Other faults are for whoever needs the file.
func checkFormat(path string) error {
	var head struct{ Format int }
	text, _ := readFile(path, maxFile)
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
// measurements that have such a round or that every contender declined.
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
