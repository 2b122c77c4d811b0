package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/boardbench/boardbench/internal/games/workload"
	reports "github.com/boardbench/boardbench/internal/measure/report"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/ui"
)

type reportCommand struct {
	Paths   []string `arg:"" name:"dir-or-file" help:"A result folder, or files with the output of go test -bench."`
	Out     string   `placeholder:"DIR" help:"For files: the result folder, new or empty (default: a new ignored one)."`
	Verbose bool     `help:"Print every table before the summary."`
}

func (*reportCommand) Help() string {
	return `Files are given as to benchstat: PATH, LABEL=PATH, or - for standard input. The first is the baseline.

Examples:

	boardbench report results
	boardbench report old.txt new.txt
	go test -bench . -count 6 ./bench > runs.txt && boardbench report runs.txt`
}

type analysis = reports.Report

func (c *reportCommand) Run(e *env) error {
	dir, err := c.folder(e)
	if err != nil {
		return err
	}
	r, err := writeReports(e, dir)
	if err == nil {
		printSummary(e, r, dir, c.Verbose)
	}
	return err
}

// folder returns the result folder that was named, or else a new one made of the files.
func (c *reportCommand) folder(e *env) (string, error) {
	isFolder := func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && info.IsDir()
	}
	switch {
	case !slices.ContainsFunc(c.Paths, isFolder):
		return result.Import(c.Paths, e.stdin, c.Out)
	case len(c.Paths) > 1:
		return "", errors.New("give one result folder, or only files; to compare folders, name their bench.txt")
	case c.Out != "":
		return "", errors.New("--out is for a file: the reports of a folder are rebuilt in that folder")
	}
	return c.Paths[0], nil
}

// showReport writes the reports of a run that has just ended, and prints its summary.
func showReport(e *env, dir string, verbose bool) (*analysis, error) {
	r, err := writeReports(e, dir)
	if err != nil {
		return nil, fmt.Errorf("%w; the samples are kept, so try again with: boardbench report %s",
			err, asArgument(dir))
	}
	printSummary(e, r, dir, verbose)
	return r, nil
}

// applyGate holds the run to a limit on slowdowns: a fraction, or infinity for none.
// What it cannot rule out is a finding only if failUnclear is set, but is always said.
func applyGate(e *env, r *analysis, limit float64, failUnclear bool) error {
	if math.IsInf(limit, 1) {
		return nil
	}
	gate, most := r.Gate(limit), fmt.Sprintf("%.4g%%", 100*limit)
	var parts []string
	add := func(title string, lines []string) {
		if len(lines) > 0 {
			parts = append(parts, title+":\n  "+strings.Join(lines, "\n  "))
		}
	}
	add("slower by more than "+most, gate.Over)
	add("failed, so a slowdown cannot be ruled out", gate.Failed)
	fails := len(parts) > 0 || failUnclear && len(gate.Unclear) > 0
	add("could not rule out a slowdown of more than "+most, gate.Unclear)
	switch {
	case fails:
		return finding(strings.Join(parts, "\n"))
	case len(parts) > 0:
		e.notef("%s\nTo make that a failure, add --fail-unclear.", parts[0])
	}
	return nil
}

func writeReports(e *env, dir string) (*analysis, error) {
	describe := func(game, name string) result.Info { return workload.Describe(e.games, game, name) }
	r, err := reports.Read(dir, describe)
	if err != nil {
		return nil, err
	}
	err = r.Write(e.ctx, dir)
	for _, warning := range r.Warnings {
		e.notef("%s", ui.Printable(warning))
	}
	return r, err
}

func printSummary(e *env, r *analysis, dir string, verbose bool) {
	switch {
	case len(r.Measurements) == 0:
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
