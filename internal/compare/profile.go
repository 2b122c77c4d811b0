package compare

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
	"strings"
	"time"

	"github.com/google/pprof/profile"
	"golang.org/x/sync/errgroup"

	"github.com/boardbench/boardbench/internal/fileutil/atomicfile"
	"github.com/boardbench/boardbench/internal/measure/flame"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/worker"
	"github.com/boardbench/boardbench/internal/ui/suggest"
)

// A recording is a profile to be made.
type recording struct {
	trial     *trial
	contender *contender
	mode      worker.Mode
}

// recorders is how many profiles are made at once. A profile gives proportions,
// which a neighbour hardly changes; times come from the rounds.
func recorders() int { return min(4, runtime.NumCPU()) }

// chooseRecordings profiles each engine on the first workload that it plays.
func (s *session) chooseRecordings(trials []*trial) (recordings []recording) {
	for _, t := range trials {
		if s.NoProfile || t.WholeProcess || t.Kind == result.Scale {
			continue
		}
		for _, c := range t.contenders {
			if !slices.ContainsFunc(recordings, func(r recording) bool {
				return r.trial.Game == t.Game && r.contender.engine == c.engine && r.contender.host.program == c.host.program
			}) {
				recordings = append(recordings, recording{t, c, worker.CPU})
			}
		}
	}
	return recordings
}

// Profile records the one engine of the options on the named workload, or on the
// first if that is "". The reference is recorded too, for the differential graph.
func Profile(ctx context.Context, o Options, name string, mode worker.Mode) (dir string, err error) {
	subject, engine := o.Subjects[0], o.Engines[0]
	if o.Input == "" {
		var names []string
		for _, recipe := range subject.recipes {
			names = append(names, recipe.Name)
		}
		if name == "" {
			name = names[0]
		} else if !slices.Contains(names, name) {
			return "", suggest.Unknown(subject.name+" workload", name, names)
		}
		o.Workloads, o.Worst, o.Scale = regexp.MustCompile("^"+regexp.QuoteMeta(name)+"$"), true, true
	}
	if reference := subject.engines[0]; engine != reference && mode == worker.CPU {
		o.Engines = []string{reference, engine}
	}
	return inSession(o, func(s *session) error {
		trials, err := s.gather(ctx)
		if err != nil {
			return err
		}
		t := trials[0]
		s.enterEngines(t)
		if err := t.arena.check(ctx, t); err != nil {
			return err
		}
		if len(t.Declined) > 0 {
			return fmt.Errorf("%s declines %s, at %s", engine, t.title(), t.Declined[0].Reason)
		}
		var recordings []recording
		for _, c := range t.contenders {
			if c != t.contenders[0] {
				c.Baseline = t.contenders[0].Engine
			}
			recordings = append(recordings, recording{t, c, mode})
		}
		for _, warning := range t.Warnings {
			s.warn("warning: " + warning)
		}
		t.Slice = t.Cases
		return s.recordAll(ctx, recordings, 0)
	})
}

// recordAll makes the profiles, which together have the given weight in the progress bar.
func (s *session) recordAll(ctx context.Context, recordings []recording, weight time.Duration) error {
	if len(recordings) == 0 {
		return nil
	}
	if err := os.MkdirAll(filepath.Join(s.folder.Dir, result.ProfileDir), 0o777); err != nil {
		return err
	}
	profiles := make([]result.Profile, len(recordings))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(recorders())
	for i, r := range recordings {
		group.Go(func() (err error) {
			s.bar.Describe("profiling " + r.trial.Game + " " + r.contender.Engine)
			profiles[i], err = s.recordOne(ctx, r)
			s.bar.Add(int64(weight) / int64(len(recordings)))
			return err
		})
	}
	if err := group.Wait(); err != nil {
		s.record.Profiles = slices.DeleteFunc(profiles, func(p result.Profile) bool { return p.File == "" })
		_ = s.folder.Save(&s.record) // keeps the finished ones if it can; the first error is the one to report
		return err
	}
	s.record.Profiles = profiles
	return nil
}

func (s *session) recordOne(ctx context.Context, r recording) (result.Profile, error) {
	t, c := r.trial, r.contender
	// A process for each, since allocation profiles add up.
	process, err := worker.Start(ctx, c.host.program, t.Game, t.pool.slice(0, t.Slice), s.Seed)
	if err != nil {
		return result.Profile{}, err
	}
	defer process.Close()
	job := worker.Job{Engine: c.engine, Count: t.Slice}
	job.Passes = t.passes(c, plan{slice: t.Slice, sample: 5 * time.Millisecond}) // so that the clock is seldom read
	saved := result.Profile{Game: t.Game, Workload: t.Name, Engine: c.Engine, Baseline: c.Baseline}

	var data []byte
	var passes int
	extension := ".pprof"
	if r.mode == worker.Trace {
		var reply worker.Reply
		reply, err = process.Profile(job, r.mode, time.Second)
		data, passes, extension = reply.Profile, reply.Passes, ".trace"
	} else {
		var recorded *profile.Profile
		if recorded, passes, err = s.sample(process, job, r.mode); err == nil {
			var buffer bytes.Buffer
			err = recorded.Write(&buffer)
			data, saved.Source = buffer.Bytes(), flame.ReadSource(recorded)
		}
	}
	if err != nil {
		return result.Profile{}, fmt.Errorf("cannot profile %s: %w", t.title(), err)
	}
	name := t.Name
	if t.Kind == result.Input {
		name = "input" // the file's own name may be anything
	}
	saved.Moves = max(1, t.pool.Moves(0, t.Slice)) * int64(passes)
	saved.File = path.Join(result.ProfileDir, strings.Join([]string{t.Game, name, c.Engine}, "-")+extension)
	if err := atomicfile.Write(filepath.Join(s.folder.Dir, saved.File), data); err != nil {
		return result.Profile{}, err
	}
	return saved, nil
}

// sample records until there are enough samples. pkg/profile ignores write
// errors, so parsing is also the check that the file is whole.
func (s *session) sample(process *worker.Process, job worker.Job, mode worker.Mode) (merged *profile.Profile, passes int, err error) {
	e := s.effort(result.Typical)
	length := e.profileLength()
	if mode == worker.Alloc {
		length, job.Passes = 0, 2 // every allocation is recorded: one cold pass and one warm
	}
	var parts []*profile.Profile
	for range 8 {
		reply, err := process.Profile(job, mode, length)
		if err != nil {
			return nil, 0, err
		}
		part, err := profile.ParseData(reply.Profile)
		if err != nil {
			return nil, 0, fmt.Errorf("the profile is damaged; is the disk for temporary files full? %w", err)
		}
		parts, passes = append(parts, part), passes+reply.Passes
		if mode == worker.Alloc {
			part.FilterSamplesByName(regexp.MustCompile(regexp.QuoteMeta(worker.PlayFrame)), nil, nil, nil)
			return part.Compact(), passes, nil
		}
		if merged, err = profile.Merge(parts); err != nil {
			return nil, 0, err
		}
		missing := e.profileSamples - flame.SampleCount(merged)
		if missing <= 0 {
			return merged, passes, nil
		}
		length = effort{profileSamples: 2*missing + 5}.profileLength()
	}
	return nil, 0, errors.New("the system delivers too few profiling signals; --no-profile skips profiles")
}
