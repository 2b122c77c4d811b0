package profiling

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
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/pprof/profile"
	"golang.org/x/sync/errgroup"

	"github.com/boardbench/boardbench/internal/fileutil"
	"github.com/boardbench/boardbench/internal/measure/flame"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/rounds"
	"github.com/boardbench/boardbench/internal/measure/why"
)

// A recording is a profile to be made, and then what has come of it.
type recording struct {
	trial     *rounds.Trial
	contender *rounds.Contender
	mode      Mode
	length    time.Duration
	// What is to be explained, by setting the profile against its baseline's, which is of another build.
	explainsTime, explainsAllocations bool

	saved    result.Profile   // its File is "" until it is saved
	measured *profile.Profile // only the measured code; nil for a trace
	findings why.Findings
}

func (r *recording) profiler() Profiler { return r.trial.Arena.(Profiler) }

func (r *recording) failure(reason string) error {
	return &rounds.Failure{Declined: result.Declined{Label: r.contender.Label, Reason: reason}}
}

// run makes the planned profiles and explains them. A contender that fails costs only its own profile, and a warning.
func (j *job) run(ctx context.Context) error {
	names := fileNames{}
	failures := make([]*rounds.Failure, len(j.recordings))
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(j.atOnce)
	for i, r := range j.recordings {
		name := names.take(r.nameParts()...)
		group.Go(func() error {
			subject := r.trial.Title() + " " + r.contender.Label
			j.Describe(fmt.Sprintf("profile %d of %d: %s", i+1, len(j.recordings), subject))
			err := j.record(groupCtx, r, name)
			if err == nil || errors.As(err, &failures[i]) {
				return nil
			}
			return fmt.Errorf("cannot profile %s: %w", r.trial.Title(), err)
		})
	}
	err := group.Wait()
	for i, r := range j.recordings {
		if failures[i] != nil {
			warning := fmt.Sprintf("%s has no profile of %v", r.trial.Title(), failures[i])
			j.Record.Warnings = append(j.Record.Warnings, warning)
		} else if r.saved.File != "" {
			j.Record.Profiles = append(j.Record.Profiles, r.saved)
		}
	}
	if err == nil {
		j.recordings = slices.DeleteFunc(j.recordings, func(r *recording) bool { return r.measured == nil })
		err = j.explain(ctx)
	}
	if err != nil {
		_ = j.Folder.Save(&j.Record) // keeps the finished ones if it can; the first error is the one to report
	}
	return err
}

func (r *recording) nameParts() []string {
	parts := []string{path.Base(r.trial.Group), r.trial.Name, r.contender.Label}
	if r.trial.Kind == result.Input {
		parts[1] = "input" // the file's own name says nothing, and may be private
	}
	if r.mode == Alloc && r.length > 0 {
		parts = append(parts, "alloc") // it stands beside a CPU profile
	}
	return parts
}

// fileNames are the names in use, in lower case, since some file systems do not tell the cases apart.
type fileNames map[string]bool

var unsafeInName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^A-Za-z0-9_.@=-]+`) })

// take returns a new name that every file system, URL and shell takes as it is.
func (taken fileNames) take(parts ...string) string {
	const longestPart = 60
	for i, part := range parts {
		part = unsafeInName().ReplaceAllString(part, "_")
		parts[i] = part[:min(longestPart, len(part))]
	}
	name := strings.Join(parts, "-")
	for n := 2; taken[strings.ToLower(name)]; n++ {
		name = fmt.Sprintf("%s-%d", strings.Join(parts, "-"), n)
	}
	taken[strings.ToLower(name)] = true
	return name
}

// record makes one profile or trace, and saves it under the given name.
func (j *job) record(ctx context.Context, r *recording, name string) error {
	t, c := r.trial, r.contender
	raw, err := r.profiler().Record(ctx, t, c, r.mode, r.length)
	if err != nil {
		return err
	}
	saved := result.Profile{
		Group: t.Group, Workload: t.Name, Label: c.Label, Baseline: c.Baseline, Work: raw.Work, Harness: raw.Harness,
		File: path.Join(result.ProfileDir, name+".trace"),
	}
	if r.mode != Trace {
		parsed, err := raw.parse()
		if err != nil {
			return r.failure("it came out damaged: " + err.Error())
		}
		if r.mode == CPU && flame.SampleCount(parsed) == 0 {
			return r.failure("the profiler took no sample; does it mostly wait?")
		}
		if err := j.pointAtBinary(r, parsed); err != nil {
			return err
		}
		var buffer bytes.Buffer
		_ = parsed.Write(&buffer) // a buffer takes everything
		raw.Data = buffer.Bytes()
		r.measured = flame.Measured(parsed, raw.Harness)
		saved.File = path.Join(result.ProfileDir, name+".pprof")
	}
	if err := j.writeFile(saved.File, raw.Data); err != nil {
		return err
	}
	r.saved = saved
	return nil
}

// parse returns the profile of what was played, and of nothing before it.
func (raw Raw) parse() (*profile.Profile, error) {
	parsed, err := flame.Parse(raw.Data)
	if err != nil {
		return nil, err
	}
	if raw.Frame != "" {
		parsed.FilterSamplesByName(regexp.MustCompile(regexp.QuoteMeta(raw.Frame)), nil, nil, nil)
	}
	parsed.Sample = slices.DeleteFunc(parsed.Sample, func(sample *profile.Sample) bool { return sample.Value[0] <= 0 })
	// A kernel may sample less often than it was asked to, and Go then understates the time of each sample.
	if count := int64(flame.SampleCount(parsed)); flame.IsCPU(parsed) && raw.CPU > 0 && count > 0 {
		parsed.Period = int64(raw.CPU) / count
		for _, sample := range parsed.Sample {
			sample.Value[1] = sample.Value[0] * parsed.Period
		}
	}
	return parsed.Compact(), nil
}

// pointAtBinary takes the run's temporary folders out of a profile. Where someone may well go on in pprof, it copies
// the program to the result folder and points the profile at the copy, which pprof needs in order to disassemble.
func (j *job) pointAtBinary(r *recording, recorded *profile.Profile) error {
	for _, mapping := range recorded.Mapping {
		mapping.File = filepath.Base(mapping.File)
	}
	c := r.contender
	wanted := j.alone || r.trial.Revisions || len(c.Samples) == 0
	if !wanted || c.Program.Target == nil {
		return nil
	}
	binary, err := os.ReadFile(c.Program.Path)
	if err != nil {
		return err
	}
	side := rounds.Work
	if c.Commit != "" {
		side = rounds.Base
	}
	// The contenders of one program arrive at the same name.
	name := fmt.Sprintf("%s-%08x.exe", side, crc32.ChecksumIEEE(binary))
	r.findings.Binary = path.Join(result.ProfileDir, "bin", name)
	kept, err := filepath.Abs(filepath.Join(j.Folder.Dir, r.findings.Binary))
	if err != nil {
		return err
	}
	if len(recorded.Mapping) > 0 {
		recorded.Mapping[0].File = kept
	}
	if _, err := os.Stat(kept); err == nil {
		return nil
	}
	return j.writeFile(r.findings.Binary, binary)
}

func (j *job) writeFile(name string, data []byte) error {
	file := filepath.Join(j.Folder.Dir, name)
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return err
	}
	return fileutil.Write(file, data)
}
