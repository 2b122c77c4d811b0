// Race measures "boardbench solve" against its speed targets: the C baseline in
// bench/baseline, two cores against one, and start-up against an empty program.
//
//	go run ./scripts/race
//
// It needs a C compiler, and exits with status 1 unless every target is shown to hold.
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
	"runtime"
	"strconv"

	"github.com/kballard/go-shellquote"

	"github.com/boardbench/boardbench/internal/measure/report"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/stats"
	"github.com/boardbench/boardbench/scripts/internal/script"
)

var (
	only   = flag.String("only", "", "run only the rows that match this `regexp`")
	engine = flag.String("engine", "auto", "the engine that solve uses")
	quick  = flag.Bool("quick", false, "take fewer rounds")
	divide = flag.Int("divide", 1, "divide the workloads' sizes by `n`, to try the script out")
)

// A target is a workload and the speed-up over the baseline that it must reach.
type target struct {
	game, family string
	cases, moves int
	must         float64
	onTwoCores   bool
}

var targets = []target{
	{"newgame", "endless", 20_000, 0, 5, false},
	{"newgame2", "endless", 20_000, 0, 8, true},
	{"newgame", "random", 100_000, 0, 10, false},
	{"newgame2", "random", 100_000, 0, 10, true},
	{"king", "random", 1, 50_000_000, 5, false},
	{"king", "pushy", 1, 50_000_000, 5, false},
	{"king", "walls", 1, 50_000_000, 5, false},
	{"king", "random", 1_000_000, 50, 5, true},
}

const twoCoresMust = 1.7

func main() { script.Main(run) }

type racer struct {
	scratch, boardbench, baseline string
	wanted                        *regexp.Regexp
	races                         int
	missed                        bool
}

func run(ctx context.Context, scratch string) (err error) {
	r := &racer{scratch: scratch, baseline: filepath.Join(scratch, "baseline.exe")}
	if r.wanted, err = regexp.Compile(*only); err != nil {
		return err
	}
	if *divide < 1 {
		return errors.New("-divide must be at least 1")
	}
	if r.boardbench, err = script.Build(ctx, "./cmd/boardbench", scratch, "boardbench"); err != nil {
		return err
	}
	if err := script.Run(ctx, nil, cmp.Or(os.Getenv("CC"), "cc"), "-O2", "-o", r.baseline, "bench/baseline/baseline.c"); err != nil {
		return err
	}
	fmt.Print("| Race | boardbench | The other | Result [95%] | Must reach | |\n|---|--:|--:|---|---|---|\n")
	for _, t := range targets {
		if err := r.run(ctx, t); err != nil {
			return err
		}
	}
	if err := r.startUp(ctx); err != nil {
		return err
	}
	if r.missed {
		return script.ErrMissed
	}
	return nil
}

func (r *racer) run(ctx context.Context, t target) error {
	if *engine != "auto" && *engine != "avx2" {
		t.must = 1 // a scalar engine has only to match C
	}
	if t.cases > 1 {
		t.cases = max(1, t.cases / *divide)
	} else {
		t.moves /= *divide
	}
	title := fmt.Sprintf("%s, %d %s boards", t.game, t.cases, t.family)
	arguments := []string{"gen", t.game, "--family", t.family, "--count", strconv.Itoa(t.cases)}
	if t.moves > 0 {
		title = fmt.Sprintf("%s, %d × %d %s moves", t.game, t.cases, t.moves, t.family)
		arguments = append(arguments, "--moves", strconv.Itoa(t.moves))
	}
	againstC, onTwoCores := title+", against C", title+", two cores against one"
	t.onTwoCores = t.onTwoCores && runtime.NumCPU() > 1 && r.wanted.MatchString(onTwoCores)
	if !r.wanted.MatchString(againstC) && !t.onTwoCores {
		return nil
	}

	input, err := os.Create(filepath.Join(r.scratch, "cases.in"))
	if err != nil {
		return err
	}
	if err := errors.Join(script.Run(ctx, input, r.boardbench, arguments...), input.Close()); err != nil {
		return err
	}
	if r.wanted.MatchString(againstC) {
		w, err := r.race(ctx, t.game, input.Name(), []string{r.baseline, t.game})
		if err != nil {
			return err
		}
		r.printSpeedUp(againstC, w, w.Rows[0], w.Rows[1], w.Rows[1].Ratio, t.must)
	}
	if t.onTwoCores {
		w, err := r.race(ctx, t.game, input.Name(), []string{r.boardbench, "solve", t.game, "--engine", *engine, "--jobs", "2"}, "--wall")
		if err != nil {
			return err
		}
		r.printSpeedUp(onTwoCores, w, w.Rows[1], w.Rows[0], w.Rows[1].Ratio.Inverse(), twoCoresMust)
	}
	return nil
}

// race returns the rows of "solve --jobs 1" and of the other command, in that order.
func (r *racer) race(ctx context.Context, game, input string, other []string, flags ...string) (*report.Workload, error) {
	r.races++
	dir := filepath.Join(r.scratch, strconv.Itoa(r.races))
	flags = append(flags, "--input", input, "--engines", *engine, "--with", "other="+shellquote.Join(other...), "--many", "other",
		"--limit", "10m", "--out", dir, "--quick="+strconv.FormatBool(*quick))
	if err := script.Run(ctx, nil, r.boardbench, append([]string{"compare", game}, flags...)...); err != nil {
		return nil, err
	}
	raced, err := report.Read(dir, result.Undescribed)
	if err != nil {
		return nil, err
	}
	return raced.Games[0].Workloads[0], nil
}

func (r *racer) printSpeedUp(title string, w *report.Workload, ours, other *report.Row, speedUp stats.Ratio, must float64) {
	milliseconds := func(row *report.Row) string { return report.Number(row.NsPerOp * float64(w.Cases) / 1e6) }
	fmt.Printf("| %s | %s ms | %s ms | %s× [%s, %s] | %v× | %s |\n", title, milliseconds(ours), milliseconds(other),
		report.Number(speedUp.Value), report.Number(speedUp.Low), report.Number(speedUp.High), must,
		r.verdict(speedUp.Low >= must, speedUp.High < must))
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
