// Results regenerates results/ from a new run, and from that the headline table,
// chart and flame graph in README.md, and each engine's worst case in gen/worst.txt.
//
//	go run ./scripts/results
//
// The published run is replaced only when the new one is whole and small enough.
package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/boardbench/boardbench/internal/compare"
	"github.com/boardbench/boardbench/internal/fileutil"
	"github.com/boardbench/boardbench/internal/measure/report"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/scripts/internal/script"
)

const (
	published = "results"
	staging   = "boardbench-results" // ignored by git, and on the same disk as results/
	readme    = "README.md"
	mostBytes = 3_000_000

	begin, end = "<!-- headline:begin -->", "<!-- headline:end -->"
)

var (
	quick  = flag.Bool("quick", false, "make a quick run, to try the script out")
	redraw = flag.Bool("redraw", false, "measure nothing: redraw the reports and the README from results/")
)

func main() { script.Main(run) }

func run(ctx context.Context, scratch string) error {
	before, after, err := aroundHeadline()
	if err != nil {
		return err
	}
	dir := published
	if !*redraw {
		dir = staging
		if err := measure(ctx, scratch); err != nil {
			return err
		}
	}
	r, err := report.Read(dir, result.Undescribed)
	if err != nil {
		return err
	}
	compare.AddSections(r)
	r.OmitProfilePages()
	if err := errors.Join(r.Write(ctx, dir), drawPictures(r, dir)); err != nil {
		return err
	}
	// The page alone would take over half of the limit, and "boardbench report" makes it again.
	if err := os.Remove(filepath.Join(dir, report.PageFile)); err != nil {
		return err
	}
	size := sizeOf(dir)
	if size >= mostBytes {
		return fmt.Errorf("%s holds %d bytes, and the limit is %d", dir, size, mostBytes)
	}
	if dir != published {
		if err := cmp.Or(os.RemoveAll(published), os.Rename(dir, published)); err != nil {
			return err
		}
	}
	if err := storeWorstCases(published); err != nil {
		return err
	}
	fmt.Printf("%s/ holds %d bytes\n", published, size)
	return fileutil.Write(readme, slices.Concat(before, []byte(begin+"\n"+headline(r)+end), after))
}

func measure(ctx context.Context, scratch string) error {
	program, err := script.Build(ctx, "./cmd/boardbench", scratch, "boardbench")
	if err := cmp.Or(err, os.RemoveAll(staging)); err != nil { // left by a run of this script that failed
		return err
	}
	// The workers are built with this too, which keeps this machine's folders out of the profiles.
	_ = os.Setenv("GOFLAGS", os.Getenv("GOFLAGS")+" -trimpath") // the name is valid
	arguments := []string{"compare", "--worst", "--scale", "--out", staging, fmt.Sprint("--quick=", *quick)}
	if err := script.Run(ctx, os.Stdout, program, arguments...); err != nil {
		return err
	}
	if err := os.Remove(filepath.Join(staging, result.IgnoreFile)); err != nil { // the published run is tracked
		return err
	}
	pages, err := filepath.Glob(filepath.Join(staging, result.ProfileDir, "*.html"))
	for _, page := range pages { // most of the folder's bytes, and "boardbench report" makes them again
		err = errors.Join(err, os.Remove(page))
	}
	return errors.Join(err, foldRounds(staging))
}

func aroundHeadline() (before, after []byte, err error) {
	text, err := os.ReadFile(readme)
	if err != nil {
		return nil, nil, fmt.Errorf("run this from the root of the checkout: %w", err)
	}
	before, rest, _ := bytes.Cut(text, []byte(begin))
	_, after, found := bytes.Cut(rest, []byte(end))
	if !found {
		return nil, nil, fmt.Errorf("%s needs the lines %s and %s", readme, begin, end)
	}
	return before, after, nil
}

func sizeOf(dir string) (size int) {
	files, _ := filepath.Glob(filepath.Join(dir, "*.*")) // the patterns are valid
	profiles, _ := filepath.Glob(filepath.Join(dir, result.ProfileDir, "*"))
	for _, file := range append(files, profiles...) {
		data, _ := os.ReadFile(file)
		size += len(data)
	}
	return size
}
