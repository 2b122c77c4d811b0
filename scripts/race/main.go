// Race holds "boardbench solve" to its speed targets: against the C baseline in
// bench/baseline, against the release, and its start-up against an empty program.
//
//	go run ./scripts/race
//
// It needs git and a C compiler, and exits with status 1 unless every target is shown to hold.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/boardbench/boardbench/scripts/internal/script"
)

const releaseCommit = "fc071ae"

var (
	only  = flag.String("only", "", "run only the rows whose titles match this `regexp`")
	quick = flag.Bool("quick", false, "take fewer rounds")
)

func main() { script.Main(run) }

type racer struct {
	scratch                  string
	plain, release, baseline string // programs
	missed                   bool
}

func run(ctx context.Context, scratch string) error {
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	r := &racer{scratch: scratch}
	if err := r.build(ctx); err != nil {
		return err
	}
	fmt.Print("| Work | C | Release | Now | Times faster than C | Than the release |\n|---|--:|--:|--:|---|---|\n")
	for _, w := range workloads {
		if err == nil && wanted.MatchString(w.title) {
			err = r.race(ctx, w)
		}
	}
	if err == nil && wanted.MatchString("start-up") {
		err = r.startUp(ctx)
	}
	if err == nil && r.missed {
		return script.ErrMissed
	}
	return err
}

func (r *racer) build(ctx context.Context) (err error) {
	r.plain, err = script.Build(ctx, "./cmd/boardbench", r.scratch, "boardbench")
	if err != nil {
		return err
	}
	r.baseline, r.release = filepath.Join(r.scratch, "baseline.exe"), filepath.Join(r.scratch, "release.exe")
	tree := filepath.Join(r.scratch, "release")
	for _, command := range [][]string{
		{cmp.Or(os.Getenv("CC"), "cc"), "-O2", "-o", r.baseline, "bench/baseline/baseline.c"},
		{"git", "clone", "--quiet", "--shared", "--no-checkout", ".", tree},
		{"git", "-C", tree, "checkout", "--quiet", releaseCommit},
		{"go", "build", "-C", tree, "-trimpath", "-o", r.release, "./cmd/boardbench"},
	} {
		if err := script.Run(ctx, nil, command[0], command[1:]...); err != nil {
			return err
		}
	}
	return nil
}

// generate writes the cases that "boardbench gen" gives for the arguments, and returns the file's path.
func (r *racer) generate(ctx context.Context, arguments ...string) (string, error) {
	file, err := os.Create(filepath.Join(r.scratch, "cases.in"))
	if err != nil {
		return "", err
	}
	err = script.Run(ctx, file, r.plain, append([]string{"gen"}, arguments...)...)
	return file.Name(), errors.Join(err, file.Close())
}

func (r *racer) verdict(shownToHold, shownToFail bool) string {
	r.missed = r.missed || !shownToHold
	switch {
	case shownToHold:
		return "holds"
	case shownToFail:
		return "MISSED"
	}
	return "UNCLEAR"
}
