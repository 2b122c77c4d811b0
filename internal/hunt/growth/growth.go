// Package growth searches Go fuzz targets, unchanged, for inputs whose cost grows faster than their size.
//
// It searches patterns, not inputs: a prefix, a repeated part, a middle, a second repeated part and a suffix.
// Block counts guide the search to new loops, and a pattern's curve of cost against size shows whether it is
// steep. A steep pattern is shrunk, blamed on a line by a profile, and confirmed by the measuring core.
// docs/growth.md gives the method and its limits.
package growth

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/boardbench/boardbench/internal/measure/builds"
	"github.com/boardbench/boardbench/internal/measure/host"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/rounds"
	"github.com/boardbench/boardbench/internal/ui"
)

// Options say what to search. docs/growth.md describes the flags of the same names.
type Options struct {
	rounds.Options          // whose Time is that of each target's search
	Packages       []string // patterns, as go test takes them
	Fuzz           *regexp.Regexp
	Tags           string
	Limit          time.Duration
	First          bool

	// Tests set these, in place of the usual values, to take less CPU time.
	findingTime time.Duration
	workers     int
}

// Run searches the targets one after another, and returns the result folder. If it fails after a finding
// was confirmed, it returns the folder as well as the error.
func Run(ctx context.Context, o Options) (dir string, err error) {
	version, err := builds.Tool(ctx, "", nil, "go", "env", "GOVERSION")
	if err != nil {
		return "", fmt.Errorf("growth needs the Go toolchain: %w", err)
	}
	packages, err := findPackages(ctx, &o)
	if err != nil {
		return "", err
	}
	confirming := o.Options
	confirming.Time, confirming.Layouts, confirming.NoProfile = 0, 1, true
	return rounds.Run(confirming, func(session *rounds.Session) error {
		session.Record.Environment.Go, session.Record.Environment.Clock = version, host.ClockName
		session.Record.Settings = o.buildTarget("").Settings(ctx)
		for _, p := range packages { // all are built first, so that a broken one does not end a long run
			session.Describe("building " + p.ImportPath)
			if err := p.build(ctx, &o, session.Scratch); err != nil {
				return fmt.Errorf("cannot build the fuzz targets of %s:\n%w", p.ImportPath, err)
			}
		}
		for _, p := range packages {
			for _, t := range p.targets {
				if err := searchTarget(ctx, session, t, &o); err != nil {
					return fmt.Errorf("%s %s: %w", p.ImportPath, t.name, err)
				}
			}
		}
		return nil
	})
}

// searchTarget adds a target's search to the session's record.
func searchTarget(ctx context.Context, session *rounds.Session, t *target, o *Options) error {
	s := &search{target: t, options: o, record: result.Search{Package: t.pkg.ImportPath, Target: t.name}}
	s.note = func(text string) { session.Note(t.name + ": " + ui.Printable(text)) }
	session.Describe("searching " + t.name)
	began := time.Now()
	err := s.explore(ctx)
	if refused, ok := errors.AsType[*refusal](err); ok && ctx.Err() == nil {
		s.record.NotSearched, s.record.Broken = refused.output, !refused.skipped
	} else if err != nil {
		return err
	}
	s.record.Seconds = time.Since(began).Seconds()
	s.record.Cap, s.record.Skips, s.record.Flat = s.ceiling.size, s.ceiling.skips, s.ceiling.flat
	session.Record.Searches = append(session.Record.Searches, &s.record)

	for _, suspect := range s.suspects {
		if suspect.isReady() {
			session.Describe("confirming a finding in " + t.name)
			if err := s.conclude(ctx, session, suspect); err != nil {
				return err
			}
		}
	}
	return session.Folder.Save(&session.Record)
}
