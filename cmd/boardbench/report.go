package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/boardbench/boardbench/internal/games/workload"
	reports "github.com/boardbench/boardbench/internal/measure/report"
	"github.com/boardbench/boardbench/internal/measure/result"
)

type reportCommand struct {
	Path string `arg:"" name:"dir-or-file" help:"A result folder, or a file with the output of go test -bench."`
	Out  string `placeholder:"DIR" help:"For a file: the result folder, new or empty (default: a new git-ignored one)."`
}

func (*reportCommand) Help() string {
	return `Examples:

	boardbench report results
	go test -bench . -count 6 ./bench > runs.txt && boardbench report runs.txt`
}

type analysis = reports.Report

func (c *reportCommand) Run(e *env) error {
	info, err := os.Stat(c.Path)
	dir := c.Path
	switch {
	case err != nil:
		err = fmt.Errorf("cannot read the results: %w", err)
	case !info.IsDir():
		dir, err = result.Import(c.Path, c.Out)
	case c.Out != "":
		err = errors.New("--out is for a file: the reports of a folder are rebuilt in that folder")
	}
	if err != nil {
		return err
	}
	r, err := writeReports(e, dir)
	if err == nil {
		printReport(e, r, dir)
	}
	return err
}

func writeReports(e *env, dir string) (*analysis, error) {
	describe := func(game, name string) result.Info { return workload.Describe(e.games, game, name) }
	r, err := reports.Read(dir, describe)
	if err != nil {
		return nil, err
	}
	return r, r.Write(e.ctx, dir)
}

func printReport(e *env, r *analysis, dir string) {
	if len(r.Measurements) == 0 {
		printProfile(e, r, dir)
		return
	}
	e.printf("%s\nReport: %s\n", r.Text(), pageIn(dir))
}

func pageIn(dir string) string { return result.Printable(filepath.Join(dir, reports.PageFile)) }

// asArgument writes a path for a command that the user may paste.
func asArgument(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "." + string(filepath.Separator) + path
	}
	if runtime.GOOS == "windows" {
		return `"` + result.Printable(path) + `"`
	}
	return result.Printable(shellquote.Join(path))
}
