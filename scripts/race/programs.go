package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/boardbench/boardbench/internal/measure/program"
	"github.com/boardbench/boardbench/scripts/internal/script"
)

const releaseCommit = "fc071ae"

// programs is the folder that holds plain, purego, release, baseline and empty.
type programs string

func (p programs) path(name string) string { return filepath.Join(string(p), name+".exe") }

// build builds the Go programs as releases are built.
func (r *racer) build(ctx context.Context) error {
	tree, empty := filepath.Join(r.scratch, "release"), filepath.Join(r.scratch, "empty.go")
	release, pathErr := filepath.Abs(r.path("release"))
	emptyErr := os.WriteFile(empty, []byte("package main\n\nfunc main() {}\n"), 0o600)
	if err := errors.Join(pathErr, emptyErr, os.Setenv("CGO_ENABLED", "0")); err != nil {
		return err
	}
	for _, command := range [][]string{
		{"go", "build", "-trimpath", "-o", r.path("plain"), "./cmd/boardbench"},
		{"go", "build", "-trimpath", "-o", r.path("purego"), "-tags", "purego", "./cmd/boardbench"},
		{"go", "build", "-trimpath", "-o", r.path("empty"), empty},
		{"git", "clone", "--quiet", "--shared", "--no-checkout", ".", tree},
		{"git", "-C", tree, "checkout", "--quiet", releaseCommit},
		{"go", "build", "-C", tree, "-trimpath", "-o", release, "./cmd/boardbench"},
		{cmp.Or(os.Getenv("CC"), "cc"), "-O2", "-o", r.path("baseline"), "bench/baseline/baseline.c"},
	} {
		if err := script.Run(ctx, nil, command[0], command[1:]...); err != nil {
			return err
		}
	}
	return nil
}

// generate writes the cases that "boardbench gen" gives for the arguments, and returns the file's path.
func (r *racer) generate(ctx context.Context, arguments []string) (string, error) {
	file, err := os.Create(filepath.Join(r.scratch, "cases.in"))
	if err != nil {
		return "", err
	}
	err = script.Run(ctx, file, r.path("plain"), append([]string{"gen"}, arguments...)...)
	return file.Name(), errors.Join(err, file.Close())
}

// timeRun runs a command on a file. A nil stdout is discarded.
func timeRun(ctx context.Context, command []string, input string, stdout io.Writer) (program.Times, error) {
	p, findErr := program.New(command, 10*time.Minute)
	stdin, openErr := os.Open(input)
	if err := errors.Join(findErr, openErr); err != nil {
		return program.Times{}, err
	}
	run, took, err := p.Time(ctx, stdin, stdout, os.Stderr)
	if err == nil && run.Ending != program.Finished {
		err = fmt.Errorf("%q did not finish: %s", command, run.Cause)
	}
	return took, errors.Join(err, stdin.Close())
}
