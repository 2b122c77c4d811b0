// Race holds "boardbench solve" to its speed targets, as it is built by default
// and with -tags purego: against the C baseline in bench/baseline, against the
// release, and its start-up against an empty program.
//
//	go run ./scripts/race          # under five minutes
//	go run ./scripts/race -write   # and put the table in docs/engines.md
//	go run ./scripts/race -quick -only 'newgame2.*endless'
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
	"regexp"
	"strings"

	"github.com/boardbench/boardbench/internal/fileutil"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/scripts/internal/script"
)

var (
	only    = flag.String("only", "", "run only the rows whose titles match this `regexp`")
	quick   = flag.Bool("quick", false, "take a few seconds a row; C then runs once, which gives no interval")
	write   = flag.Bool("write", false, "put the table in "+manual)
	keep    = flag.String("programs", "", "build the programs in this `folder`, and keep them")
	noBuild = flag.Bool("no-build", false, "race what -programs already holds")
)

const manual, begin, end = "docs/engines.md", "<!-- race:begin -->\n", "<!-- race:end -->"

func main() { script.Main(run) }

type racer struct {
	programs
	scratch string
	table   strings.Builder
	missed  bool
}

func run(ctx context.Context, scratch string) error {
	wanted, err := regexp.Compile(*only)
	switch {
	case err != nil:
		return err
	case *write && (*quick || *only != ""):
		return errors.New("-write needs the whole race, without -quick or -only")
	case *noBuild && *keep == "":
		return errors.New("-no-build needs -programs")
	}
	r := &racer{programs: programs(cmp.Or(*keep, scratch)), scratch: scratch}
	if !*noBuild {
		err = r.build(ctx)
	}
	if err == nil {
		err = r.raceAll(ctx, wanted)
	}
	if err == nil && *write {
		err = writeManual(r.table.String())
	}
	if err == nil && r.missed {
		return script.ErrMissed
	}
	return err
}

func (r *racer) raceAll(ctx context.Context, wanted *regexp.Regexp) error {
	here := result.Here(0)
	r.printf("Measured on %s (%s/%s) with %s. Intervals are 95%%.\n\n", here.CPU, here.OS, here.Arch, here.Go)
	r.printf("| Work | Build | Time | Times faster than C | Must | Aim | Than %s | Must |\n", releaseCommit)
	r.printf("|---|---|--:|---|---|--:|---|---|\n")
	for _, w := range workloads {
		if !wanted.MatchString(w.title) {
			continue
		}
		if err := r.race(ctx, w); err != nil {
			return err
		}
	}
	if wanted.MatchString("start-up") {
		return r.startUp(ctx)
	}
	return nil
}

// printf adds to the table, and shows it at once.
func (r *racer) printf(format string, values ...any) {
	text := fmt.Sprintf(format, values...)
	fmt.Print(text)
	r.table.WriteString(text)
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

func writeManual(table string) error {
	text, err := os.ReadFile(manual)
	if err != nil {
		return err
	}
	before, rest, _ := strings.Cut(string(text), begin)
	_, after, found := strings.Cut(rest, end)
	if !found {
		return fmt.Errorf("%s needs the lines %q and %q", manual, begin, end)
	}
	return fileutil.Write(manual, []byte(before+begin+table+end+after))
}
