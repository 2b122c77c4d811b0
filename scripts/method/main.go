// Method measures the measuring method, through the commands as a user runs them: how often they
// call a copy of the same code faster or slower, on an idle and on a busy machine, and how often
// they find a planted slowdown, beside go test with benchstat.
//
//	go run ./scripts/method
//
// It works in a clone of the last commit. It exits with status 1 if there are more than
// 2 false verdicts in 100, or a slowdown is found in fewer than 9 runs of 10.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/boardbench/boardbench/internal/measure/builds"
	"github.com/boardbench/boardbench/internal/measure/report"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/stats"
	"github.com/boardbench/boardbench/scripts/internal/script"
)

var (
	copies    = flag.Int("copies", 100, "verdicts on the same code, for each command, idle and again busy")
	planted   = flag.Int("planted", 10, "runs for each planted slowdown")
	thorough  = flag.Bool("thorough", false, "give the copies the default effort and not --quick; an hour more")
	precision = flag.String("precision", "0.7%", "the --precision with which 2% is looked for")
	only      = flag.String("only", "", "run only the rows that match this `regexp`")
)

func main() { script.Main(run) }

// A lab is boardbench, and a repository to try it on.
type lab struct {
	scratch, boardbench, repository string
	runs                            int
}

// A check is one row of the table.
type check struct {
	title   string
	measure func(context.Context, *tally) error
	want    int // verdicts
	target  target
	busy    bool
}

type target int

const (
	noTarget target = iota
	fewFalse
	mostFound
)

func run(ctx context.Context, scratch string) (err error) {
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	l := &lab{scratch: scratch, repository: filepath.Join(scratch, "clone")}
	if l.boardbench, err = script.Build(ctx, "./cmd/boardbench", scratch, "boardbench"); err != nil {
		return err
	}
	if err := script.Run(ctx, nil, "git", "clone", "--quiet", ".", l.repository); err != nil {
		return err
	}
	fmt.Println("| Check | faster | slower | same | unclear | Median noise floor | Seconds each | Target |")
	fmt.Println("|---|--:|--:|--:|--:|--:|--:|---|")
	missed := false
	for _, c := range l.checks() {
		if !wanted.MatchString(c.title) {
			continue
		}
		t := &tally{want: c.want, verdicts: map[stats.Verdict]int{}}
		stop := func() {}
		if c.busy {
			stop = startNeighbour(ctx)
		}
		err := c.measure(ctx, t)
		stop()
		if err != nil {
			return err
		}
		missed = !t.print(c) || missed
	}
	if missed {
		return script.ErrMissed
	}
	return nil
}

func (l *lab) checks() []check {
	precise := []string{"--precision", *precision}
	precisely := "--precision " + *precision + "`, 2% more work"
	return []check{
		{"`compare`, a copy in another package, idle", l.copiedEngines, *copies, fewFalse, false},
		{"`bench`, code moved, idle", l.movedCode, *copies, fewFalse, false},
		{"`compare`, 5% more work", l.slowdown(5, compareSlowed, nil), *planted, mostFound, false},
		{"`bench`, 5% more work", l.slowdown(5, benchSlowed, nil), *planted, mostFound, false},
		{"benchstat, 5% more work", l.benchstat(5), *planted, noTarget, false},
		{"`compare " + precisely, l.slowdown(2, compareSlowed, precise), *planted, mostFound, false},
		{"`bench " + precisely, l.slowdown(2, benchSlowed, precise), *planted, mostFound, false},
		{"benchstat, 2% more work", l.benchstat(2), *planted, noTarget, false},
		{"`compare`, a copy in another package, busy", l.copiedEngines, *copies, fewFalse, true},
		{"`bench`, code moved, busy", l.movedCode, *copies, fewFalse, true},
	}
}

// measure runs boardbench in the repository, and counts its verdicts.
func (l *lab) measure(ctx context.Context, t *tally, args ...string) error {
	l.runs++
	out := filepath.Join(l.scratch, fmt.Sprint("run", l.runs))
	if _, err := l.run(ctx, l.boardbench, slices.Concat(args, []string{"--no-profile", "--out", out})...); err != nil {
		return err
	}
	r, err := report.Read(out, result.Undescribed)
	if err != nil {
		return err
	}
	for _, w := range r.Groups[0].Workloads {
		if len(w.Rows) != 2 {
			return fmt.Errorf("%s has %d contenders, not two", w.Name, len(w.Rows))
		}
		t.add(w.Rows[1].Verdict, w.Seconds)
		t.floors = append(t.floors, w.Floor)
	}
	return nil
}

func (l *lab) run(ctx context.Context, name string, args ...string) (string, error) {
	return builds.Tool(ctx, l.repository, nil, name, args...)
}

func (l *lab) write(name, text string) error {
	path := filepath.Join(l.repository, name)
	return cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666))
}

func (l *lab) commit(ctx context.Context) error {
	_, addErr := l.run(ctx, "git", "add", ".")
	_, err := l.run(ctx, "git", "-c", "user.name=method", "-c", "user.email=method@example.com",
		"commit", "--allow-empty", "-m", "Prepare a check")
	return cmp.Or(addErr, err)
}
