package profiling

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/google/pprof/profile"
	"golang.org/x/sync/errgroup"

	"github.com/boardbench/boardbench/internal/measure/builds"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/why"
)

// countingLimit keeps a large build from a cold cache, or a very slow op, from holding up the report.
const countingLimit = time.Minute

// An inspection is one program and its profiles.
type inspection struct {
	build      *builds.Program
	recordings []*recording
	program    *why.Program // nil if it cannot be read
}

// explain saves the findings beside each profile. What cannot be found out becomes a note in them.
func (j *job) explain(ctx context.Context) error {
	inspections := map[*builds.Program]*inspection{}
	for _, r := range j.recordings {
		build := r.contender.Program
		if inspections[build] == nil {
			inspections[build] = &inspection{build: build}
		}
		inspections[build].recordings = append(inspections[build].recordings, r)
	}
	j.Describe("reading the machine code")
	var group errgroup.Group
	group.SetLimit(runtime.NumCPU())
	for _, in := range inspections {
		group.Go(func() error {
			in.open(ctx, !j.alone)
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	if !j.alone {
		j.Describe("counting blocks")
		for _, in := range inspections {
			in.countBlocks(ctx, j.Scratch, j.atOnce)
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	for _, r := range j.recordings {
		if baseline := j.find(r.trial.Contender(r.contender.Baseline), CPU); baseline != nil {
			before, after := inspections[baseline.contender.Program], inspections[r.contender.Program]
			j.compare(baseline, r, before.program, after.program)
		}
		if err := r.findings.Write(filepath.Join(j.Folder.Dir, r.saved.File)); err != nil {
			return err
		}
	}
	return nil
}

// compare adds to a recording's findings why it differs from its baseline's. Where no difference in time was shown,
// only the allocating lines are kept.
func (j *job) compare(baseline, r *recording, before, after *why.Program) {
	if !r.explainsTime && !r.explainsAllocations || before == nil || after == nil {
		return
	}
	difference, changes := why.Compare(j.side(baseline, before), j.side(r, after))
	if difference != nil && !r.explainsTime {
		difference, changes = &why.Difference{Allocations: difference.Allocations}, nil
	}
	r.findings.Compared = true
	r.findings.Difference = difference
	r.findings.Changes = changes
}

// side joins a contender's profiles to what the rounds measured of it.
func (j *job) side(r *recording, program *why.Program) why.Side {
	t, series := r.trial, &r.contender.Series
	side := why.Side{
		Program: program, CPU: r.measured, NsPerOp: t.Typical(series, result.TimeUnit),
		BytesPerOp: t.Typical(series, result.BytesUnit), AllocsPerOp: t.Typical(series, result.AllocsUnit),
	}
	side.BusyNsPerOp = side.NsPerOp * why.BusyShare(r.measured, r.saved.Work, t.TypicalPerUnit(series))
	if allocations := j.find(r.contender, Alloc); allocations != nil {
		side.Allocations = allocations.measured
	}
	return side
}

// open reads the program, and finds what is hot in each of its profiles.
func (in *inspection) open(ctx context.Context, askCompiler bool) {
	program, err := why.Open(in.build, in.recordings[0].saved.Harness)
	if err != nil {
		for _, r := range in.recordings {
			r.note("There is no listing", err)
		}
		return
	}
	in.program = program
	if askCompiler {
		var profiles []*profile.Profile
		for _, r := range in.recordings {
			profiles = append(profiles, r.measured)
		}
		program.AskCompiler(ctx, profiles...)
	}
	for _, r := range in.recordings {
		program.Explain(r.measured, &r.findings)
	}
}

// countBlocks adds the blocks of an op to the findings of each CPU profile.
func (in *inspection) countBlocks(ctx context.Context, scratch string, atOnce int) {
	first := in.recordings[0]
	if in.program == nil || len(in.program.Packages()) == 0 || first.mode != CPU {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, countingLimit)
	defer cancel()
	dir, buildErr := os.MkdirTemp(scratch, "counting-")
	counting := filepath.Join(dir, "counting.exe")
	if buildErr == nil {
		buildErr = first.profiler().BuildCounting(ctx, first.contender, in.program.Packages(), counting)
	}
	var group errgroup.Group
	group.SetLimit(atOnce)
	for _, r := range in.recordings {
		if r.mode != CPU {
			continue
		}
		group.Go(func() error {
			err := buildErr
			if err == nil {
				r.findings.Blocks, err = r.profiler().CountBlocks(ctx, r.trial, r.contender, counting)
			}
			if err != nil && ctx.Err() != nil {
				err = fmt.Errorf("it took longer than %v", countingLimit)
			}
			if err != nil {
				r.note("Blocks were not counted", err)
			}
			return nil
		})
	}
	_ = group.Wait() // every error has become a note
}

func (r *recording) note(what string, err error) {
	r.findings.Notes = append(r.findings.Notes, why.Note(what, err))
}
