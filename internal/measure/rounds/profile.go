package rounds

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/google/pprof/profile"
	"golang.org/x/sync/errgroup"

	"github.com/boardbench/boardbench/internal/fileutil"
	"github.com/boardbench/boardbench/internal/measure/flame"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/why"
)

// A Mode is a kind of profile.
type Mode string

// The modes.
const (
	CPU   Mode = "cpu"
	Alloc Mode = "alloc"
	Trace Mode = "trace"
)

// A Profiler is an Arena whose contenders can be profiled, and their blocks counted.
type Profiler interface {
	// Profile repeats the job in a new process of the contender's plain build, for the given time and at least once.
	Profile(ctx context.Context, t *Trial, c *Contender, job Job, mode Mode, length time.Duration) (Raw, error)
	// BuildCounting builds the contender's program as out, with coverage counters in the given packages.
	BuildCounting(ctx context.Context, c *Contender, packages []string, out string) error
	// CountBlocks returns how many blocks the contender executes in an op, by running that build.
	CountBlocks(ctx context.Context, t *Trial, c *Contender, counting string) (float64, error)
}

// A Raw is a profile or a trace as Go wrote it.
type Raw struct {
	Data    []byte
	SetUp   []byte // if Data holds much besides the measured code: a profile of only that
	Moves   int64  // played meanwhile
	Harness string // as in result.Profile
	Frame   string // for Alloc: part of the name of the function below which allocations count
}

// A recording is a profile to be made, and then what has come of it.
type recording struct {
	trial     *Trial
	contender *Contender
	mode      Mode

	saved    result.Profile   // its File is "" until it is saved
	measured *profile.Profile // of a CPU profile, only the measured code
	findings why.Findings
}

// Profile records every contender of a checked trial, and times nothing. The first is the others' baseline.
func (s *Session) Profile(ctx context.Context, t *Trial, mode Mode) error {
	var recordings []*recording
	for i, c := range t.Contenders {
		if i > 0 {
			c.Baseline = t.Contenders[0].Label
		}
		recordings = append(recordings, &recording{trial: t, contender: c, mode: mode})
	}
	t.Slice = t.Cases
	return s.recordAll(ctx, recordings, s.profilingTime(recordings))
}

// recordAll makes the profiles in about the given time, which is also their weight in the progress bar.
func (s *Session) recordAll(ctx context.Context, recordings []*recording, length time.Duration) error {
	names, samples := fileNames{}, samplesIn(length, recordings)
	failures := make([]*Failure, len(recordings))
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(recorders(recordings))
	for i, r := range recordings {
		t := r.trial
		workload := t.Name
		if t.Kind == result.Input {
			workload = "input" // the file's own name says nothing, and may be private
		}
		name := names.take(path.Base(t.Group), workload, r.contender.Label)
		group.Go(func() error {
			s.Describe("profiling " + t.Title() + " " + r.contender.Label)
			defer s.bar.Add(int64(length) / int64(len(recordings)))
			err := s.record(groupCtx, r, name, samples)
			if err == nil || errors.As(err, &failures[i]) {
				return nil
			}
			return fmt.Errorf("cannot profile %s: %w", t.Title(), err)
		})
	}
	err := group.Wait()
	for i, r := range recordings {
		if failures[i] != nil {
			warning := fmt.Sprintf("%s has no profile of %v", r.trial.Title(), failures[i])
			s.Record.Warnings = append(s.Record.Warnings, warning)
		} else if r.saved.File != "" {
			s.Record.Profiles = append(s.Record.Profiles, r.saved)
		}
	}
	if err == nil {
		err = s.explain(ctx, recordings)
	}
	if err != nil {
		_ = s.Folder.Save(&s.Record) // keeps the finished ones if it can; the first error is the one to report
	}
	return err
}

// fileNames are the names in use, in lower case, since some file systems do not tell the cases apart.
type fileNames map[string]bool

var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9_.@=-]+`)

// take returns a new name that every file system, URL and shell takes as it is.
func (taken fileNames) take(parts ...string) string {
	const longestPart = 60
	for i, part := range parts {
		part = unsafeInName.ReplaceAllString(part, "_")
		parts[i] = part[:min(longestPart, len(part))]
	}
	name := strings.Join(parts, "-")
	for n := 2; taken[strings.ToLower(name)]; n++ {
		name = fmt.Sprintf("%s-%d", strings.Join(parts, "-"), n)
	}
	taken[strings.ToLower(name)] = true
	return name
}

func (s *Session) record(ctx context.Context, r *recording, name string, samples int) error {
	raw, parsed, err := r.sample(ctx, samples)
	if err != nil {
		return err
	}
	t, c := r.trial, r.contender
	saved := result.Profile{
		Group: t.Group, Workload: t.Name, Label: c.Label, Baseline: c.Baseline, Work: raw.Moves, Harness: raw.Harness,
		File: path.Join(result.ProfileDir, name+".trace"),
	}
	if parsed != nil {
		for _, mapping := range parsed.Mapping {
			mapping.File = filepath.Base(mapping.File) // folders are shared, and the path is a temporary one
		}
		if r.keepsBinary() {
			if err := s.keepBinary(r, parsed); err != nil {
				return err
			}
		}
		var buffer bytes.Buffer
		_ = parsed.Write(&buffer) // a buffer takes everything
		raw.Data, saved.File = buffer.Bytes(), path.Join(result.ProfileDir, name+".pprof")
		measured := flame.Measured(parsed, raw.Harness)
		saved.Source = flame.ReadSource(measured)
		if r.mode == CPU {
			r.measured = measured
		}
	}
	if err := s.writeFile(saved.File, raw.Data); err != nil {
		return err
	}
	r.saved = saved
	return nil
}

// keepsBinary is true where someone may well go on in pprof: against a base, and when only a profile was asked for.
func (r *recording) keepsBinary() bool {
	return r.contender.Program.Target != nil && (r.trial.Revisions || len(r.contender.Samples) == 0)
}

// keepBinary copies the program to the result folder and points the profile at the
// copy, since pprof needs it to disassemble and the original goes with the run.
func (s *Session) keepBinary(r *recording, recorded *profile.Profile) error {
	c := r.contender
	binary, err := os.ReadFile(c.Program.Path)
	if err != nil {
		return err
	}
	side := Work
	if c.Commit != "" {
		side = Base
	}
	// The contenders of one program arrive at the same name.
	name := fmt.Sprintf("%s-%08x.exe", side, crc32.ChecksumIEEE(binary))
	r.findings.Binary = path.Join(result.ProfileDir, "bin", name)
	kept, err := filepath.Abs(filepath.Join(s.Folder.Dir, r.findings.Binary))
	if err != nil {
		return err
	}
	if len(recorded.Mapping) > 0 {
		recorded.Mapping[0].File = kept
	}
	if _, err := os.Stat(kept); err == nil {
		return nil
	}
	return s.writeFile(r.findings.Binary, binary)
}

func (s *Session) writeFile(name string, data []byte) error {
	file := filepath.Join(s.Folder.Dir, name)
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return err
	}
	return fileutil.Write(file, data)
}

// sample records until there are enough samples, or it is clear that there will not be. A trace is not parsed.
func (r *recording) sample(ctx context.Context, samples int) (raw Raw, merged *profile.Profile, err error) {
	t, c, profiler := r.trial, r.contender, r.trial.Arena.(Profiler)
	// Enough passes that the clock is seldom read.
	job := Job{Count: t.Slice, Passes: t.passes(c, plan{slice: t.Slice, sample: 5 * time.Millisecond})}
	length := time.Duration(samples) * sampleTime
	switch r.mode {
	case Trace:
		raw, err = profiler.Profile(ctx, t, c, job, r.mode, time.Second)
		return raw, nil, err
	case Alloc:
		length, job.Passes = 0, 2 // every allocation is recorded: one cold pass and one warm
	}
	const tries = 3
	var parts []*profile.Profile
	for range tries {
		more, err := profiler.Profile(ctx, t, c, job, r.mode, length)
		if err != nil {
			return raw, nil, err
		}
		raw.Moves, raw.Harness = raw.Moves+more.Moves, more.Harness
		raw.Frame = more.Frame
		part, err := more.parse()
		if err != nil {
			return raw, nil, &Failure{result.Declined{Label: c.Label, Reason: "it came out damaged: " + err.Error()}}
		}
		if r.mode == Alloc {
			part.FilterSamplesByName(regexp.MustCompile(regexp.QuoteMeta(raw.Frame)), nil, nil, nil)
			return raw, part.Compact(), nil
		}
		parts = append(parts, part)
		merged, err = profile.Merge(parts)
		if err != nil {
			return raw, nil, err
		}
		// A benchmark's length is wall time, which yields fewer samples on a busy
		// machine, and next to none if it waits.
		missing, yield := samples-flame.SampleCount(merged), flame.SampleCount(part)
		if missing <= 0 || yield < samples/50 {
			break
		}
		length = min(length*time.Duration(missing+5)/time.Duration(yield), 3*time.Duration(samples)*sampleTime)
	}
	if flame.SampleCount(merged) == 0 {
		const reason = "the profiler took no sample; does it mostly wait?"
		return raw, nil, &Failure{result.Declined{Label: c.Label, Reason: reason}}
	}
	return raw, merged, nil
}

func (raw Raw) parse() (*profile.Profile, error) {
	parsed, err := flame.Parse(raw.Data)
	if err != nil || raw.SetUp == nil {
		return parsed, err
	}
	setUp, err := flame.Parse(raw.SetUp)
	if err == nil {
		flame.DropSetUp(parsed, setUp, raw.Harness)
	}
	return parsed, err
}
