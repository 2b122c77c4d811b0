package rounds

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/pprof/profile"
	"golang.org/x/sync/errgroup"

	"github.com/boardbench/boardbench/internal/measure/builds"
	"github.com/boardbench/boardbench/internal/measure/why"
)

// countingLimit keeps a large build from a cold cache, or a very slow op, from holding up the report.
const countingLimit = time.Minute

// An inspection is one program and its CPU profiles.
type inspection struct {
	build      *builds.Program
	recordings []*recording
	program    *why.Program // nil if it cannot be read
}

// explain saves the findings beside each CPU profile. What cannot be found out becomes a note in them.
func (s *Session) explain(ctx context.Context, recordings []*recording) error {
	recordings = slices.DeleteFunc(slices.Clone(recordings), func(r *recording) bool { return r.measured == nil })
	inspections := map[*builds.Program]*inspection{}
	for _, r := range recordings {
		build := r.contender.Program
		if inspections[build] == nil {
			inspections[build] = &inspection{build: build}
		}
		inspections[build].recordings = append(inspections[build].recordings, r)
	}
	var group errgroup.Group
	group.SetLimit(recorders(recordings))
	for _, in := range inspections {
		group.Go(func() error {
			s.Describe("reading the machine code, and counting blocks")
			in.open(ctx)
			in.countBlocks(ctx, s.Scratch)
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for _, r := range recordings {
		for _, base := range recordings {
			if base.trial != r.trial || base.contender.Label != r.contender.Baseline {
				continue
			}
			before, after := inspections[base.contender.Program].program, inspections[r.contender.Program].program
			if before != nil && after != nil && before != after {
				r.findings.Compared, r.findings.Changes = true, why.Changes(before, base.measured, after, r.measured)
			}
		}
		if err := r.findings.Write(filepath.Join(s.Folder.Dir, r.saved.File)); err != nil {
			return err
		}
	}
	return nil
}

func (in *inspection) open(ctx context.Context) {
	var profiles []*profile.Profile
	for _, r := range in.recordings {
		profiles = append(profiles, r.measured)
	}
	build := why.Build{Binary: in.build.Path, Harness: in.recordings[0].saved.Harness, Target: in.build.Target}
	program, err := why.Open(ctx, build, profiles...)
	for _, r := range in.recordings {
		if err != nil {
			r.note("There is no listing", err)
		} else {
			program.Explain(r.measured, &r.findings)
		}
	}
	in.program = program
}

func (in *inspection) countBlocks(ctx context.Context, scratch string) {
	if in.program == nil || len(in.program.Packages()) == 0 {
		return // which has its note
	}
	ctx, cancel := context.WithTimeout(ctx, countingLimit)
	defer cancel()
	first := in.recordings[0]
	dir, buildErr := os.MkdirTemp(scratch, "counting-")
	counting := filepath.Join(dir, "counting.exe")
	if buildErr == nil {
		buildErr = first.trial.Arena.(Profiler).BuildCounting(ctx, first.contender, in.program.Packages(), counting)
	}
	for _, r := range in.recordings {
		err := buildErr
		if err == nil {
			r.findings.Blocks, err = r.trial.Arena.(Profiler).CountBlocks(ctx, r.trial, r.contender, counting)
		}
		if err != nil && ctx.Err() != nil {
			err = fmt.Errorf("it took longer than %v", countingLimit)
		}
		if err != nil {
			r.note("Blocks were not counted", err)
		}
	}
}

func (r *recording) note(what string, err error) {
	oneLine := strings.Join(strings.Fields(err.Error()), " ")
	r.findings.Notes = append(r.findings.Notes, fmt.Sprintf("%s: %.200s.", what, oneLine))
}
