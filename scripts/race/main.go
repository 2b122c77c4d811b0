// Race times "boardbench solve", whole process against whole process, as it is built by
// default and with -tags purego. It measures with the same loop as boardbench's own commands.
//
//	go run ./scripts/race              # against the C baseline in bench/baseline
//	go run ./scripts/race -write       # and put the table in docs/engines.md
//	go run ./scripts/race -base main   # against a revision that is built in the same two ways
//	go run ./scripts/race -cores       # two jobs against one, and against two separate processes
//
// It needs git and a C compiler. With GODEBUG=cpu.avx512f=off,cpu.avx512bw=off it shows what AVX2 alone gives.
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
	"strings"

	"github.com/boardbench/boardbench/internal/fileutil"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/rounds"
	"github.com/boardbench/boardbench/scripts/internal/script"
)

var (
	only      = flag.String("only", "", "run only the rows whose titles match this `regexp`")
	base      = flag.String("base", "", "race this git `revision` in place of C")
	builds    = flag.String("builds", "default,purego", "with -base, the builds to race")
	twoCores  = flag.Bool("cores", false, "race two jobs against one, by the wall clock")
	processes = flag.Int("rounds", 8, "how often each program runs on each input; an even number")
	write     = flag.Bool("write", false, "put the table in "+manual)
)

const manual = "docs/engines.md"

// A workload is the cases that "boardbench gen" gives for a game, a count and further flags.
type workload struct {
	title string
	game  string
	count int
	flags string
}

var workloads = []workload{
	{"`newgame`, 20,000 full-length boards", "newgame", 20_000, "--family endless"},
	{"`newgame`, 100,000 random boards", "newgame", 100_000, "--family random"},
	{"`newgame2`, 20,000 full-length boards", "newgame2", 20_000, "--family endless"},
	{"`newgame2`, 100,000 random boards", "newgame2", 100_000, "--family random"},
	{"`king`, 50 million random moves", "king", 1, "--family random --moves 50000000"},
	{"`king`, 50 million pushy moves", "king", 1, "--family pushy --moves 50000000"},
	{"`king`, 50 million walls moves", "king", 1, "--family walls --moves 50000000"},
	{"`king`, a million cases of 50 moves", "king", 1_000_000, "--family random --moves 50"},
	{"`newgame2`, one small case", "newgame2", 1, "--family random --size 4"},
}

func main() { script.Main(run) }

func run(ctx context.Context, scratch string) error {
	wanted, err := regexp.Compile(*only)
	switch {
	case err != nil:
		return err
	case *write && (*only != "" || *base != "" || *twoCores):
		return errors.New("-write needs the whole race, without -only, -base or -cores")
	case !regexp.MustCompile(`^(default|purego|default,purego)$`).MatchString(*builds):
		return errors.New("-builds takes default, purego or default,purego")
	case *processes < 4 || *processes%2 != 0:
		return errors.New("-rounds takes an even number from 4")
	}
	_ = os.Setenv("CGO_ENABLED", "0") // as in a release; the name is valid
	options := rounds.Options{Out: filepath.Join(scratch, "run"), Progress: os.Stderr}
	options.Warn = func(text string) { fmt.Fprintln(os.Stderr, text) }
	_, err = rounds.Run(options, func(s *rounds.Session) error {
		r := &racer{Session: s}
		if err := r.build(ctx); err != nil {
			return err
		}
		header, race := headerAgainstC, r.againstC
		if *twoCores {
			header, race = headerOnTwoCores, r.onTwoCores
		} else if *base != "" {
			header, race = headerAgainstBase, r.againstBase
		}
		here := result.Here(0)
		r.printf("Measured on %s (%s/%s) with %s. Intervals are 95%%.\n\n%s", here.CPU, here.OS, here.Arch, here.Go, header)
		for _, w := range workloads {
			if !wanted.MatchString(w.title) {
				continue
			}
			if err := race(ctx, w); err != nil {
				return err
			}
		}
		if *write {
			return writeManual(r.table.String())
		}
		return nil
	})
	return err
}

// build makes the programs as releases are made.
func (r *racer) build(ctx context.Context) error {
	goBuild := func(dir, name, tags string) []string {
		return []string{"go", "build", "-C", dir, "-trimpath", "-tags=" + tags, "-o", r.path(name), "./cmd/boardbench"}
	}
	commands := [][]string{
		goBuild(".", "default", ""),
		goBuild(".", "purego", "purego"),
		{cmp.Or(os.Getenv("CC"), "cc"), "-O2", "-o", r.path("c"), "bench/baseline/baseline.c"},
	}
	if tree := filepath.Join(r.Scratch, "base"); *base != "" {
		commands = append(commands,
			[]string{"git", "clone", "--quiet", "--shared", "--no-checkout", ".", tree},
			[]string{"git", "-C", tree, "checkout", "--quiet", *base},
			goBuild(tree, "base-default", ""),
			goBuild(tree, "base-purego", "purego"))
	}
	for _, command := range commands {
		if err := script.Run(ctx, nil, command[0], command[1:]...); err != nil {
			return err
		}
	}
	return nil
}

func writeManual(table string) error {
	text, err := os.ReadFile(manual)
	if err != nil {
		return err
	}
	const begin, end = "<!-- race:begin -->\n", "<!-- race:end -->"
	before, rest, _ := strings.Cut(string(text), begin)
	_, after, found := strings.Cut(rest, end)
	if !found {
		return fmt.Errorf("%s needs the lines %q and %q", manual, begin, end)
	}
	return fileutil.Write(manual, []byte(before+begin+table+end+after))
}
