package result

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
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
)

// A Folder is a result folder that this process has claimed and is filling.
type Folder struct {
	Dir   string
	made  bool // Dir was not there before
	bench *os.File
	lines *benchfmt.Writer // to round
	round bytes.Buffer
	whole int64 // the length of bench.txt after the last whole write
}

// Create claims dir, which must be new or empty. If dir is "", it makes a new
// folder here that git ignores.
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
		if entry.Name() != ".gitignore" {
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
	f := &Folder{Dir: dir, bench: bench, made: made}
	f.lines = benchfmt.NewWriter(&f.round)
	return f, nil
}

func makeDefault() (string, error) {
	stem := time.Now().Format("boardbench-20060102-150405")
	dir := stem
	for n := 2; ; n++ {
		err := os.Mkdir(dir, 0o777)
		if err == nil {
			return dir, fileutil.Write(filepath.Join(dir, ".gitignore"), []byte("*\n"))
		} else if !errors.Is(err, fs.ErrExist) {
			return "", err
		}
		dir = fmt.Sprintf("%s-%d", stem, n)
	}
}

// AddRound saves a sample of each of the measurement's series, and adds it to that series.
func (f *Folder) AddRound(e *Environment, m *Measurement, samples []Sample) error {
	f.round.Reset()
	for i, series := range m.Series {
		_ = f.lines.Write(lineOf(e, m, series, samples[i])) // a buffer takes everything
	}
	if err := f.Append(f.round.Bytes()); err != nil {
		return err
	}
	for i, series := range m.Series {
		series.Samples = append(series.Samples, samples[i])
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

// Save writes run.json.
func (f *Folder) Save(run *Run) error {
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
		entries, _ := os.ReadDir(f.Dir)
		if f.made && len(entries) == 1 {
			_ = os.Remove(filepath.Join(f.Dir, ".gitignore"))
		}
		if f.made {
			_ = os.Remove(f.Dir)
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
