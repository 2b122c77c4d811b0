// Growth checks "boardbench growth" on known faults and on code without any, sets "go test -fuzz" beside it,
// and shows what it finds in some outside packages. Run it from the root of the checkout:
//
//	go run ./scripts/growth [-time 60s] [-only planted,old,...]
//
// It downloads Go 1.25.1 and the modules that testdata/outside requires. The exit status is 1 if a known fault
// is missed or a false one is reported.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/boardbench/boardbench/internal/measure/report"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/scripts/internal/script"
)

// A check is a search of one fuzz target.
type check struct {
	group, module, pkg, target string
	// guilty is how the place of the most guilty line must start, or "" if there must be no finding.
	guilty string
}

const (
	planted  = "internal/hunt/growth/testdata/planted"
	standard = "scripts/growth/testdata/standard"
	outside  = "scripts/growth/testdata/outside"
	oldGo    = "go1.25.1"
)

func checks() (all []check) {
	add := func(group, module, pkg, guilty string, targets ...string) {
		for _, target := range targets {
			all = append(all, check{group, module, pkg, "Fuzz" + target, guilty})
		}
	}
	add("planted", planted, "./slow", "slow/slow.go",
		"Concatenation", "Rescan", "Nesting", "DistinctKeys", "Keyword", "Backtracking", "LengthPrefix")
	for _, group := range []string{"old", "fuzz"} {
		add(group, standard, ".", "net/textproto/reader.go", "ReadResponse")
		add(group, standard, ".", "encoding/pem/pem.go", "PEM")
		add(group, standard, ".", "net/mail/message.go", "Address")
		add(group, standard, ".", "mime/encodedword.go", "DecodeHeader")
		add(group, standard, ".", "net/url/url.go", "URL")
		add(group, outside, ".", "golang.org/x/net/html/", "HTML")
	}
	add("mended", standard, ".", "", "ReadResponse", "PEM")
	for _, group := range []string{"idle", "busy"} {
		add(group, planted, "./fine", "", "SortWords", "MergeSort", "HeapSort", "Map", "CacheCliff", "LargeConstant",
			"BoundedSquare", "ChangeOfMethod", "LiveHeap", "JSON", "Regexp")
	}
	add("outside", outside, "github.com/BurntSushi/toml", "", "Decode")
	add("outside", outside, "github.com/pelletier/go-toml/v2", "", "Unmarshal")
	add("outside", outside, "github.com/Masterminds/semver/v3", "", "NewConstraint")
	return all
}

var (
	searchTime = flag.Duration("time", time.Minute, "how long to search a target")
	only       = flag.String("only", "planted,old,mended,idle,busy,outside,fuzz", "the groups of checks to run")
)

func main() { script.Main(run) }

func run(ctx context.Context, scratch string) (missed error) {
	boardbench, err := script.Build(ctx, "./cmd/boardbench", scratch, "boardbench")
	if err != nil {
		return err
	}
	groups := strings.Split(*only, ",")
	chosen := slices.DeleteFunc(checks(), func(c check) bool { return !slices.Contains(groups, c.group) })
	if len(chosen) == 0 {
		return fmt.Errorf("-only names no group: %s", *only)
	}
	for i, c := range chosen {
		// A copy, since go test -fuzz writes a failing input into the package.
		dir := filepath.Join(scratch, filepath.Base(c.module))
		if err := os.CopyFS(dir, os.DirFS(c.module)); err != nil && !errors.Is(err, os.ErrExist) {
			return err
		}
		if c.group == "fuzz" {
			c.fuzz(ctx, dir)
			continue
		}
		holds, err := c.search(ctx, boardbench, dir, filepath.Join(scratch, fmt.Sprint("run", i)))
		if err != nil {
			return err
		}
		if !holds {
			missed = script.ErrMissed
		}
	}
	return errors.Join(missed, ctx.Err())
}

func (c check) command(ctx context.Context, dir, name string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, name, args...)
	command.Dir = dir
	if c.module == standard && c.group != "mended" {
		command.Env = append(command.Environ(), "GOTOOLCHAIN="+oldGo)
	}
	return command
}

// search runs boardbench growth, prints what it found, and reports whether that is what was expected.
func (c check) search(ctx context.Context, boardbench, dir, out string) (holds bool, err error) {
	args := []string{"growth", c.pkg, "--fuzz", "^" + c.target + "$", "--time", searchTime.String(), "--out", out}
	if c.guilty != "" {
		args = append(args, "--first")
	}
	if c.group == "busy" {
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		for range 2 * runtime.NumCPU() {
			go churn(ctx)
		}
	}
	output, err := c.command(ctx, dir, boardbench, args...).CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) {
		return false, fmt.Errorf("%s: %w\n%s", c.target, err, output)
	}
	var summary report.Summary
	text, err := os.ReadFile(filepath.Join(out, result.SummaryFile))
	if err := errors.Join(err, json.Unmarshal(text, &summary)); err != nil {
		return false, err
	}
	holds = c.group == "outside" || c.guilty == "" && len(summary.Growth) == 0 ||
		c.guilty != "" && slices.ContainsFunc(summary.Growth, func(f report.GrowthFinding) bool {
			return f.Kind == result.Growth && len(f.Lines) > 0 && strings.HasPrefix(f.Lines[0], c.guilty)
		})
	outcome, searched := "ok", summary.Searches[0]
	if !holds {
		outcome = "MISSED"
	}
	fmt.Printf("%-6s  %-7s  %-20s  %5.1f s  %7d patterns\n",
		outcome, c.group, c.target, searched.Seconds, searched.Patterns)
	for _, f := range summary.Growth {
		fmt.Println("\t" + f.Sentence)
	}
	return holds, nil
}

// churn takes a core and its caches until ctx is done.
func churn(ctx context.Context) {
	memory := make([]byte, 64<<20)
	for at := 0; ctx.Err() == nil; {
		for range 1 << 16 {
			at = (at*1664525 + 1013904223) & (len(memory) - 1)
			memory[at]++
		}
	}
}

// fuzz gives go test -fuzz the same target for the same time, and prints how it ends.
func (c check) fuzz(ctx context.Context, dir string) {
	output, err := c.command(ctx, dir, "go", "test", c.pkg, "-run=^$", "-fuzz=^"+c.target+"$",
		"-fuzztime="+searchTime.String(), "-test.fuzzcachedir="+filepath.Join(dir, ".corpus")).CombinedOutput()
	if err != nil {
		fmt.Printf("%-6s  %-7s  %-20s  go test -fuzz failed:\n%s\n", "", c.group, c.target, output)
		return
	}
	progress := string(output[max(0, strings.LastIndex(string(output), "fuzz: elapsed")):])
	progress, _, _ = strings.Cut(progress, "\n")
	fmt.Printf("%-6s  %-7s  %-20s  go test -fuzz found nothing; %s\n", "", c.group, c.target, progress)
}
