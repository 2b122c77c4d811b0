package rounds

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"time"

	"github.com/google/pprof/profile"
	"golang.org/x/sync/errgroup"

	"github.com/boardbench/boardbench/internal/fileutil/atomicfile"
	"github.com/boardbench/boardbench/internal/measure/builds"
	"github.com/boardbench/boardbench/internal/measure/flame"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/worker"
)

// A Profiler is an Arena whose contenders can be profiled.
type Profiler interface {
	// Profile repeats the job in a new process, for the given time and at least once.
	Profile(ctx context.Context, t *Trial, c *Contender, job Job, mode worker.Mode, length time.Duration) (Raw, error)
}

// A Raw is a profile or a trace as Go wrote it.
type Raw struct {
	Data    []byte
	Moves   int64  // played meanwhile
	Harness string // as in result.Profile
}

// A recording is a profile to be made.
type recording struct {
	trial     *Trial
	contender *Contender
	mode      worker.Mode
}

// recorders is how many profiles are made at once. A profile gives proportions,
// which a neighbour hardly changes; times come from the rounds.
func recorders() int { return min(4, runtime.NumCPU()) }

func (o *Options) profileSamples() int {
	if o.Quick {
		return 50
	}
	return 300
}

// timeForSamples allows a tenth more than the profiler's 100 samples a second need.
func timeForSamples(samples int) time.Duration { return time.Duration(samples) * 11 * time.Millisecond }

func (o *Options) profilingTime(recordings int) time.Duration {
	return timeForSamples(o.profileSamples()) * time.Duration((recordings+recorders()-1)/recorders())
}

// chooseRecordings profiles each contender on the first workload that it plays.
func (s *Session) chooseRecordings(trials []*Trial) (recordings []recording) {
	type key struct {
		game, name string
		program    *builds.Program
	}
	chosen := map[key]bool{}
	for _, t := range trials {
		_, able := t.Arena.(Profiler)
		if s.NoProfile || !able || t.Kind == result.Scale {
			continue
		}
		for _, c := range t.Contenders {
			k := key{t.Game, c.Name, c.Program}
			if !chosen[k] {
				chosen[k] = true
				recordings = append(recordings, recording{t, c, worker.CPU})
			}
		}
	}
	return recordings
}

// Profile records every contender of a checked trial, and times nothing. The first is the others' baseline.
func (s *Session) Profile(ctx context.Context, t *Trial, mode worker.Mode) error {
	var recordings []recording
	for i, c := range t.Contenders {
		if i > 0 {
			c.Baseline = t.Contenders[0].Engine
		}
		recordings = append(recordings, recording{t, c, mode})
	}
	t.Slice = t.Cases
	return s.recordAll(ctx, recordings, 0)
}

// recordAll makes the profiles, which together have the given weight in the progress bar.
func (s *Session) recordAll(ctx context.Context, recordings []recording, weight time.Duration) error {
	profiles := make([]result.Profile, len(recordings))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(recorders())
	for i, r := range recordings {
		group.Go(func() (err error) {
			s.Describe("profiling " + r.trial.Game + " " + r.contender.Engine)
			profiles[i], err = s.recordOne(ctx, r)
			s.bar.Add(int64(weight) / int64(len(recordings)))
			return err
		})
	}
	err := group.Wait()
	s.Record.Profiles = slices.DeleteFunc(profiles, func(p result.Profile) bool { return p.File == "" })
	if err != nil {
		_ = s.Folder.Save(&s.Record) // keeps the finished ones if it can; the first error is the one to report
	}
	return err
}

func (s *Session) recordOne(ctx context.Context, r recording) (result.Profile, error) {
	t, c := r.trial, r.contender
	raw, parsed, err := s.sample(ctx, r)
	if err != nil {
		return result.Profile{}, fmt.Errorf("cannot profile %s: %w", t.Title(), err)
	}
	saved := result.Profile{
		Game: t.Game, Workload: t.Name, Engine: c.Engine, Baseline: c.Baseline, Moves: raw.Moves, Harness: raw.Harness,
	}
	name, extension := t.Name, ".trace"
	if t.Kind == result.Input {
		name = "input" // the file's own name may be anything
	}
	if parsed != nil {
		for _, mapping := range parsed.Mapping {
			mapping.File = filepath.Base(mapping.File) // folders are shared, and the path is a temporary one
		}
		var buffer bytes.Buffer
		_ = parsed.Write(&buffer) // a buffer takes everything
		raw.Data, saved.Source, extension = buffer.Bytes(), flame.ReadSource(parsed), ".pprof"
	}
	saved.File = path.Join(result.ProfileDir, t.Game+"-"+name+"-"+c.Engine+extension)
	_ = os.Mkdir(filepath.Join(s.Folder.Dir, result.ProfileDir), 0o777) // it exists, or the write says why not
	if err := atomicfile.Write(filepath.Join(s.Folder.Dir, saved.File), raw.Data); err != nil {
		return result.Profile{}, err
	}
	return saved, nil
}

// sample records until there are enough samples. A trace is not parsed.
func (s *Session) sample(ctx context.Context, r recording) (raw Raw, merged *profile.Profile, err error) {
	t, profiler := r.trial, r.trial.Arena.(Profiler)
	// Enough passes that the clock is seldom read.
	job := Job{Count: t.Slice, Passes: t.passes(r.contender, plan{slice: t.Slice, sample: 5 * time.Millisecond})}
	length := timeForSamples(s.profileSamples())
	switch r.mode {
	case worker.Trace:
		raw, err = profiler.Profile(ctx, t, r.contender, job, r.mode, time.Second)
		return raw, nil, err
	case worker.Alloc:
		length, job.Passes = 0, 2 // every allocation is recorded: one cold pass and one warm
	}
	var parts []*profile.Profile
	for range 8 {
		more, err := profiler.Profile(ctx, t, r.contender, job, r.mode, length)
		if err != nil {
			return raw, nil, err
		}
		raw.Moves, raw.Harness = raw.Moves+more.Moves, more.Harness
		part, err := profile.ParseData(more.Data)
		if err != nil {
			return raw, nil, fmt.Errorf("the profile is damaged: %w", err)
		}
		if r.mode == worker.Alloc {
			part.FilterSamplesByName(regexp.MustCompile(regexp.QuoteMeta(worker.PlayFrame)), nil, nil, nil)
			return raw, part.Compact(), nil
		}
		parts = append(parts, part)
		if merged, err = profile.Merge(parts); err != nil {
			return raw, nil, err
		}
		missing := s.profileSamples() - flame.SampleCount(merged)
		if missing <= 0 {
			return raw, merged, nil
		}
		length = timeForSamples(2*missing + 5)
	}
	return raw, nil, errors.New("the system delivers too few profiling signals; --no-profile skips profiles")
}
