package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/boardbench/boardbench/internal/compare"
	"github.com/boardbench/boardbench/internal/games/workload"
	reports "github.com/boardbench/boardbench/internal/measure/report"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/ui"
)

type reportCommand struct {
	Paths   []string `arg:"" name:"dir-or-file" help:"A result folder, or files with the output of go test -bench."`
	Out     string   `placeholder:"DIR" help:"For files: the result folder, new or empty (default: a new ignored one)."`
	Ignore  []string `placeholder:"KEY" help:"For files: compare results though they differ in this key, such as cpu."`
	Verbose bool     `help:"Print every table before the summary."`

	gateFlags
}

func (*reportCommand) Help() string {
	return `Files are given as to benchstat: PATH, LABEL=PATH, or - for standard input. The first is the baseline.

Examples:

	boardbench report results
	boardbench report old.txt new.txt
	boardbench report laptop.txt ci.log --ignore cpu --fail-over allocs/op=0
	go test -bench . -count 6 ./bench > runs.txt && boardbench report runs.txt`
}

type analysis = reports.Report

func (c *reportCommand) Run(e *env) error {
	policy, err := c.policy()
	if err != nil {
		return err
	}
	dir, err := c.folder(e)
	if err != nil {
		return err
	}
	r, err := readReport(e, dir)
	if err != nil {
		return err
	}
	return conclude(e, r, dir, policy, c.Verbose)
}

// folder returns the result folder that was named, or else a new one made of the files.
func (c *reportCommand) folder(e *env) (string, error) {
	isFolder := func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && info.IsDir()
	}
	switch {
	case !slices.ContainsFunc(c.Paths, isFolder):
		return result.Import(c.Paths, e.stdin, c.Out, c.Ignore...)
	case len(c.Paths) > 1:
		return "", errors.New("give one result folder, or only files; to compare folders, name their bench.txt")
	case c.Out != "" || len(c.Ignore) > 0:
		return "", errors.New("--out and --ignore are for files: the reports of a folder are rebuilt in that folder")
	}
	return c.Paths[0], nil
}

// gateFlags are those of the gate, which compare, bench and report share.
type gateFlags struct {
	FailOver []string `sep:"none" placeholder:"[UNIT=]5%" help:"The gate's limit on time or a unit. Repeatable."`

	FailUnclear  *bool `negatable:"" help:"Exit with 1 on what is not shown to be within its limit (the default)."`
	AllowMissing bool  `help:"Pass a benchmark that the base has and the work skips or lacks."`
}

// policy returns what the flags ask of a run. It has no limits if there is no gate.
func (f *gateFlags) policy() (reports.Policy, error) {
	p := reports.Policy{AllowUnclear: f.FailUnclear != nil && !*f.FailUnclear, AllowMissing: f.AllowMissing}
	if len(f.FailOver) == 0 {
		if f.FailUnclear != nil || f.AllowMissing {
			return p, errors.New("each of --[no-]fail-unclear and --allow-missing needs --fail-over, to set the limit")
		}
		return p, nil
	}
	p.Limits = result.Limits{}
	for _, text := range f.FailOver {
		unit, limit, err := parseLimit(text)
		if err != nil {
			return p, err
		}
		if _, isSet := p.Limits[unit]; isSet {
			return p, fmt.Errorf("--fail-over gives two limits for %s", unit)
		}
		p.Limits[unit] = limit
	}
	return p, nil
}

// parseLimit reads "5%", which is for time, or "UNIT=5%", or "UNIT=2" for an amount of that unit.
func parseLimit(text string) (unit string, limit result.Limit, err error) {
	unit, size := result.TimeUnit, text
	cut := strings.LastIndex(text, "=")
	if cut > 0 {
		unit, size = text[:cut], text[cut+1:]
	}
	number, isPercent := strings.CutSuffix(size, "%")
	value, err := strconv.ParseFloat(number, 64)
	// Without the sign or a unit, 0.05 might mean 5% or 0.05%.
	if err != nil || !isPercent && cut <= 0 || !(value >= 0) || math.IsInf(value, 0) {
		return "", limit, fmt.Errorf("expected --fail-over to be a percentage such as 5%%, "+
			"or a limit for a unit such as B/op=10%% or allocs/op=0; found %q", text)
	}
	if isPercent {
		return unit, result.Limit{Fraction: value / 100}, nil
	}
	return unit, result.Limit{Amount: value}, nil
}

// showReport concludes a run that has just ended.
func showReport(e *env, dir string, policy reports.Policy, verbose bool) error {
	r, err := readReport(e, dir)
	if err != nil {
		return withSamplesKept(err, dir)
	}
	return conclude(e, r, dir, policy, verbose)
}

func withSamplesKept(err error, dir string) error {
	return fmt.Errorf("%w; the samples are kept, so try again with: boardbench report %s", err, asArgument(dir))
}

// conclude writes the reports, prints the summary, and returns the error that decides the exit status.
// A limit for an unknown unit is refused only then, so that the measuring is not lost.
func conclude(e *env, r *analysis, dir string, policy reports.Policy, verbose bool) error {
	var badLimit error
	if len(policy.Limits) > 0 {
		badLimit = r.Hold(policy)
	}
	if err := r.Write(e.ctx, dir); err != nil {
		return withSamplesKept(err, dir)
	}
	printSummary(e, r, dir, verbose)
	if badLimit != nil {
		return fmt.Errorf("--fail-over: %w", badLimit)
	}
	nothingCompared := r.CheckCompared()
	if r.Gate == nil {
		return nothingCompared
	}
	gate := strings.TrimSuffix(r.GateText(verbose), "\n")
	switch {
	case nothingCompared != nil && len(r.Gate.Failed) == 0:
		return fmt.Errorf("%w\n%s", nothingCompared, gate)
	case !r.Gate.Passes():
		return finding(gate)
	}
	e.notef("%s", gate)
	return nil
}

// readReport analyses a folder, and passes on the first of its warnings. The reports have them all.
func readReport(e *env, dir string) (*analysis, error) {
	const mostWarnings = 10
	describe := func(game, name string) result.Info { return workload.Describe(e.games, game, name) }
	r, err := reports.Read(dir, describe)
	if err != nil {
		return nil, err
	}
	compare.AddSections(r)
	for _, warning := range r.Warnings[:min(len(r.Warnings), mostWarnings)] {
		e.notef("%s", ui.Printable(warning))
	}
	if len(r.Warnings) > mostWarnings {
		e.notef("… and %d more warnings: see the report", len(r.Warnings)-mostWarnings)
	}
	return r, nil
}

// writeReports is for a run that compares nothing, such as a profile.
func writeReports(e *env, dir string) (*analysis, error) {
	r, err := readReport(e, dir)
	if err != nil {
		return nil, err
	}
	return r, r.Write(e.ctx, dir)
}

func printSummary(e *env, r *analysis, dir string, verbose bool) {
	switch {
	case len(r.Measurements) == 0 && len(r.Profiles) > 0:
		printProfile(e, r, dir)
	case verbose:
		e.printf("%s\nReport: %s\n", r.VerboseText(), pageIn(dir))
	default:
		e.printf("%s\nReport: %s\n", r.Text(), pageIn(dir))
	}
}

func pageIn(dir string) string { return ui.Printable(filepath.Join(dir, reports.PageFile)) }

// asArgument writes a path for a command that the user may paste.
func asArgument(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "." + string(filepath.Separator) + path
	}
	if runtime.GOOS == "windows" {
		return `"` + ui.Printable(path) + `"`
	}
	return ui.Printable(shellquote.Join(path))
}
