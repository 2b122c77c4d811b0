// Results regenerates results/ from a new run, and from that the headline table,
// chart and flame graph in README.md.
//
//	go run ./scripts/results
//
// The published run is replaced only when the new one is whole and small enough.
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/pprof/profile"

	"github.com/boardbench/boardbench/internal/fileutil/atomicfile"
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
	if _, _, err := aroundHeadline(); err != nil { // before minutes of measuring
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
	r.OmitProfilePages()
	if err := errors.Join(r.Write(ctx, dir), dropProgramPaths(r, dir), drawPictures(r, dir)); err != nil {
		return err
	}
	size, err := sizeOf(dir)
	if err != nil {
		return err
	} else if size >= mostBytes {
		return fmt.Errorf("%s holds %d bytes, and the limit is %d", dir, size, mostBytes)
	}
	if dir != published {
		if err := os.RemoveAll(published); err != nil {
			return err
		}
		if err := os.Rename(dir, published); err != nil {
			return err
		}
	}
	before, after, err := aroundHeadline()
	if err != nil {
		return err
	}
	fmt.Printf("%s/ holds %d bytes\n", published, size)
	return atomicfile.Write(readme, slices.Concat(before, []byte(begin+"\n"+headline(r)+end), after))
}

func measure(ctx context.Context, scratch string) error {
	program, err := script.Build(ctx, "./cmd/boardbench", scratch, "boardbench")
	if err != nil {
		return err
	}
	if err := os.RemoveAll(staging); err != nil { // left by a run of this script that failed
		return err
	}
	arguments := []string{"compare", "--worst", "--scale", "--out", staging}
	if *quick {
		arguments = append(arguments, "--quick")
	}
	if err := script.Run(ctx, os.Stdout, program, arguments...); err != nil {
		return err
	}
	pages, err := filepath.Glob(filepath.Join(staging, result.ProfileDir, "*.html"))
	for _, page := range pages { // most of the folder's bytes, and "boardbench report" makes them again
		err = errors.Join(err, os.Remove(page))
	}
	return err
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

// dropProgramPaths keeps this machine's folders out of what is published.
func dropProgramPaths(r *report.Report, dir string) error {
	for _, p := range r.Profiles {
		path := filepath.Join(dir, p.File)
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		parsed, err := profile.ParseData(data)
		if err != nil {
			return err
		}
		for _, mapping := range parsed.Mapping {
			mapping.File = filepath.Base(mapping.File)
		}
		var rewritten bytes.Buffer
		if err := parsed.Write(&rewritten); err != nil {
			return err
		}
		if err := atomicfile.Write(path, rewritten.Bytes()); err != nil {
			return err
		}
	}
	return nil
}

func sizeOf(dir string) (size int64, err error) {
	err = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			size += info.Size()
		}
		return err
	})
	return size, err
}
