// Method measures the measuring method, through the commands as a user runs them, on an idle and on a
// busy machine. Where go test with benchstat can answer the same question, it gets the same time.
//
//	go run ./scripts/method                          # everything, in about two hours
//	go run ./scripts/method -only 'habits.*idle'     # the rows whose title and machine match
//
// It exits with status 1 if a target is missed.
package main

import (
	"context"
	"flag"
	"fmt"
	"regexp"
	"time"

	"github.com/boardbench/boardbench/scripts/internal/script"
)

var (
	only    = flag.String("only", "", "run only the rows whose title and machine match this `regexp`")
	repeats = flag.Int("repeats", 10, "runs of each planted change and of the harmless edits")
	keep    = flag.String("keep", "", "keep the result folders in this new `folder`")
)

func main() { script.Main(run) }

// A check is a row of the table, or two rows if it is run on a busy machine too.
type check struct {
	title   string
	measure func(*lab, context.Context) (outcome, error)
	busyToo bool
}

// An outcome is the cells of a row, and whether its target holds.
type outcome struct {
	ours, benchstat string
	target          string
	holds           bool
}

func checks() []check {
	return []check{
		{"The habits, by default", habits(), true},
		{"The habits, `--quick`", habits("--quick"), true},
		{"Real benchmarks, one layout, 5 s each", (*lab).realInOneLayout, true},
		{"Real benchmarks, their times", (*lab).realBesideGoTest, false},
		{"Real benchmarks, across a harmless edit, 5 s each", (*lab).realAcrossAnEdit, true},
		{"5% planted, 2 s", moreWork(5, 2*time.Second), true},
		{"2% planted, 10 s", moreWork(2, 10*time.Second, "--precision=0.7%"), true},
		{"1% planted, 40 s", moreWork(1, 40*time.Second, "--precision=0.3%"), true},
		{"One more allocation in 100 ops", (*lab).rareAllocation, true},
		{"Code moved, 100 benchmarks a run", (*lab).movedCode, true},
		{"`compare`, a copy in another package", (*lab).copiedEngines, true},
		{"`compare`, 5% planted", (*lab).slowedEngine, false},
		{"A real suite, one function slowed", (*lab).suiteWithOneChange, false},
		{"A real suite, a comment changed", (*lab).suiteWithAComment, false},
		{"10% planted in each kind of change", (*lab).everyKindOfChange, false},
		{"Variants of a real package", (*lab).variants, false},
	}
}

func run(ctx context.Context, scratch string) error {
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	l, err := newLab(ctx, scratch)
	if err != nil {
		return err
	}
	fmt.Println("| Check | Machine | boardbench | `go test` and benchstat | Target |")
	fmt.Println("|---|---|---|---|---|")
	missed := false
	for _, c := range checks() {
		for _, machine := range []string{"idle", "busy"} {
			l.isBusy = machine == "busy"
			if l.isBusy && !c.busyToo || !wanted.MatchString(c.title+" "+machine) {
				continue
			}
			stop := l.startNeighbour(ctx)
			o, err := c.measure(l, ctx)
			stop()
			if err != nil {
				return fmt.Errorf("%s: %w", c.title, err)
			}
			if !o.holds {
				missed = true
				o.target = "MISSED: " + o.target
			}
			fmt.Printf("| %s | %s | %s | %s | %s |\n", c.title, machine, o.ours, o.benchstat, o.target)
		}
	}
	if missed {
		return script.ErrMissed
	}
	return nil
}
