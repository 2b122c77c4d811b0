// Method measures the measuring method, at compare's default settings: how often
// it calls an engine faster or slower than itself, idle and beside a busy
// neighbour, and how often it finds a planted slowdown of 5%.
//
//	go run ./scripts/method
//
// It exits with status 1 if there are more than 2 false verdicts in 100, or the
// slowdown is found in fewer than 9 runs of 10.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/boardbench/boardbench/internal/compare"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/games/workload"
	"github.com/boardbench/boardbench/internal/measure/report"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/rounds"
	"github.com/boardbench/boardbench/internal/measure/stats"
	"github.com/boardbench/boardbench/scripts/internal/script"
)

var (
	comparisons = flag.Int("comparisons", 100, "comparisons of an engine with itself, idle and again busy")
	planted     = flag.Int("planted", 10, "runs with a planted slowdown")
)

func main() {
	script.Main(func(ctx context.Context, scratch string) error {
		if flag.Arg(0) == "worker" { // compare runs this program again
			return game.Builtin().With(flag.Arg(1),
				func(g *game.Stack) error { return g.Serve(ctx, os.Stdin, os.Stdout) },
				func(g *game.King) error { return withSlowed(g).Serve(ctx, os.Stdin, os.Stdout) })
		}
		return (&lab{scratch: scratch}).run(ctx)
	})
}

type lab struct {
	scratch string
	runs    uint64
	missed  bool
}

func (l *lab) run(ctx context.Context) error {
	fmt.Print("| Check | faster | slower | same | unclear | Median noise floor | Target | |\n",
		"|---|--:|--:|--:|--:|--:|---|---|\n")
	if err := l.selfComparisons(ctx, "Against itself, idle"); err != nil {
		return err
	}
	if err := l.plantedSlowdowns(ctx); err != nil {
		return err
	}
	stop := startNeighbour(ctx)
	err := l.selfComparisons(ctx, "Against itself, busy neighbour")
	stop()
	if err == nil && l.missed {
		return script.ErrMissed
	}
	return err
}

// A tally counts verdicts.
type tally struct {
	verdicts map[stats.Verdict]int
	floors   []float64
}

// selfComparisons names one engine twice: with more, the correction for their
// number would widen the intervals and make the check easier.
func (l *lab) selfComparisons(ctx context.Context, title string) error {
	type match struct {
		subject           *compare.Subject
		engine, workloads string
	}
	king, newgame2 := game.KingGame(), game.NewGame2()
	rota := []match{{compare.NewSubject(newgame2, workload.Stacking(newgame2)), newgame2.Auto().Name, "endless|random"}}
	for _, spec := range king.Engines {
		if spec.Usable() == nil {
			rota = append(rota, match{compare.NewSubject(king, workload.King(king)), spec.Name, ""})
		}
	}
	t := tally{verdicts: map[stats.Verdict]int{}}
	for i := 0; len(t.floors) < *comparisons; i++ {
		m := rota[i%len(rota)]
		if err := l.compare(ctx, m.subject, m.workloads, []string{m.engine, m.engine}, &t, *comparisons); err != nil {
			return err
		}
	}
	wrong := t.verdicts[stats.Faster] + t.verdicts[stats.Slower]
	l.print(title, t, "at most 2 in 100 faster or slower", 100*wrong <= 2**comparisons)
	return nil
}

func (l *lab) plantedSlowdowns(ctx context.Context) error {
	king := withSlowed(game.KingGame())
	subject := compare.NewSubject(king, workload.King(king))
	t := tally{verdicts: map[stats.Verdict]int{}}
	for range *planted {
		names := []string{honest(king).Name, slowedName}
		if err := l.compare(ctx, subject, "^random$", names, &t, *planted); err != nil {
			return err
		}
	}
	l.print("5% more work, idle", t, "at least 9 in 10 slower", 10*t.verdicts[stats.Slower] >= 9**planted)
	return nil
}

// compare makes one run, and counts its verdicts until the tally has the most that are wanted.
func (l *lab) compare(ctx context.Context, subject *compare.Subject, workloads string, engines []string,
	t *tally, most int,
) error {
	l.runs++
	out, warn := filepath.Join(l.scratch, fmt.Sprint(l.runs)), func(text string) { fmt.Fprintln(os.Stderr, text) }
	dir, err := compare.Run(ctx, compare.Options{
		Subjects: []*compare.Subject{subject}, Engines: engines, Workloads: regexp.MustCompile(workloads),
		Options: rounds.Options{Seed: l.runs, Out: out, NoProfile: true, Progress: os.Stderr, Warn: warn},
	})
	if err != nil {
		return err
	}
	r, err := report.Read(dir, result.Undescribed)
	if err != nil {
		return err
	}
	for _, w := range r.Games[0].Workloads {
		if len(w.Rows) == len(engines) && len(t.floors) < most {
			t.verdicts[w.Rows[1].Verdict]++
			t.floors = append(t.floors, w.Floor)
		}
	}
	return nil
}

func (l *lab) print(title string, t tally, target string, holds bool) {
	if len(t.floors) == 0 {
		return
	}
	verdict := "holds"
	if !holds {
		verdict, l.missed = "MISSED", true
	}
	fmt.Printf("| %s | %d | %d | %d | %d | %.1f%% | %s | %s |\n", title,
		t.verdicts[stats.Faster], t.verdicts[stats.Slower], t.verdicts[stats.Same], t.verdicts[stats.Unclear],
		100*stats.Median(t.floors), target, verdict)
}
