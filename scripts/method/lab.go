package main

import (
	"cmp"
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/boardbench/boardbench/internal/measure/builds"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/stats"
	"github.com/boardbench/boardbench/scripts/internal/script"
)

// A lab is boardbench, benchstat, and the state of the machine.
type lab struct {
	scratch               string
	boardbench, benchstat string
	isBusy                bool
	runs                  int
}

func newLab(ctx context.Context, scratch string) (l *lab, err error) {
	l = &lab{scratch: scratch}
	if l.boardbench, err = script.Build(ctx, "./cmd/boardbench", scratch, "boardbench"); err != nil {
		return nil, err
	}
	l.benchstat, err = script.Build(ctx, "golang.org/x/perf/cmd/benchstat", scratch, "benchstat")
	return l, cmp.Or(err, os.Unsetenv("CGO_ENABLED")) // the benchmarks are built as a user's are
}

// startNeighbour loads every core and the shared cache in bursts, if the machine is to be busy.
// A steady load would slow all contenders alike; bursts are what fools a benchmark.
func (l *lab) startNeighbour(ctx context.Context) (stop func()) {
	if !l.isBusy {
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	for range runtime.NumCPU() {
		running.Go(func() {
			const longestBurst = 300 * time.Millisecond
			memory := make([]uint64, 8<<20)
			for ctx.Err() == nil {
				for end := time.Now().Add(rand.N(longestBurst)); time.Now().Before(end); {
					for range 1 << 12 {
						memory[rand.IntN(len(memory))]++
					}
				}
				time.Sleep(rand.N(longestBurst))
			}
		})
	}
	return func() {
		cancel()
		running.Wait()
	}
}

// A repo is a git repository to try boardbench on. After its first error its methods
// do nothing, so a check needs to look at err only before it draws a conclusion.
type repo struct {
	*lab
	ctx context.Context
	dir string
	err error
}

// newRepo returns a repository whose one commit holds a copy of a folder.
func (l *lab) newRepo(ctx context.Context, from string) *repo {
	r := &repo{lab: l, ctx: ctx}
	if r.dir, r.err = os.MkdirTemp(l.scratch, "repo-"); r.err == nil {
		r.err = os.CopyFS(r.dir, os.DirFS(from))
	}
	r.run("git", "init", "--quiet")
	r.commit()
	return r
}

// newModuleRepo is newRepo for a published module, given as PATH@VERSION.
func (l *lab) newModuleRepo(ctx context.Context, module string) *repo {
	var downloaded struct{ Dir string }
	text, err := builds.Tool(ctx, l.scratch, nil, "go", "mod", "download", "-json", module)
	if err := cmp.Or(err, json.Unmarshal([]byte(text), &downloaded)); err != nil {
		return &repo{lab: l, ctx: ctx, err: err}
	}
	return l.newRepo(ctx, downloaded.Dir)
}

// newClone returns a clone of boardbench's last commit.
func (l *lab) newClone(ctx context.Context) *repo {
	r := &repo{lab: l, ctx: ctx}
	if r.dir, r.err = os.MkdirTemp(l.scratch, "clone-"); r.err == nil {
		r.err = script.Run(ctx, nil, "git", "clone", "--quiet", ".", r.dir)
	}
	return r
}

func (r *repo) run(name string, args ...string) (output string) {
	if r.err == nil {
		output, r.err = builds.Tool(r.ctx, r.dir, nil, name, args...)
	}
	return output
}

func (r *repo) write(name, text string) {
	if path := filepath.Join(r.dir, name); r.err == nil {
		r.err = cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666))
	}
}

// replace changes the first place in a file that has the old text.
func (r *repo) replace(name, old, replacement string) {
	text, err := os.ReadFile(filepath.Join(r.dir, name))
	if err == nil && !strings.Contains(string(text), old) {
		err = fmt.Errorf("%s lacks %q", name, old)
	}
	r.err = cmp.Or(r.err, err)
	r.write(name, strings.Replace(string(text), old, replacement, 1))
}

func (r *repo) commit() {
	r.run("git", "add", ".")
	r.run("git", "-c", "user.name=method", "-c", "user.email=method@example.com",
		"commit", "--allow-empty", "-m", "Prepare a check")
}

// salt writes code that nothing times. Each amount of it gives a build other layouts, so that
// the checks do not rest on the luck of one set.
func (r *repo) salt(folder, packageName string, amount int) {
	text := "package " + packageName + "\n\nvar salt []func() int\n\nfunc init() {\n"
	for i := range amount + 1 {
		text += fmt.Sprintf("\tsalt = append(salt, func() int { return %d })\n", i)
	}
	r.write(filepath.Join(folder, "salt.go"), text+"}\n")
}

// A measured is what one run of boardbench gave.
type measured struct {
	*result.Run
	status int
	took   time.Duration
}

// measure runs a command of boardbench. It may end with status 0 or 1.
func (r *repo) measure(command string, args ...string) measured {
	m := measured{Run: new(result.Run)}
	if r.err != nil {
		return m
	}
	r.runs++
	out, _ := filepath.Abs(filepath.Join(cmp.Or(*keep, r.scratch), fmt.Sprint("run", r.runs)))
	run := exec.CommandContext(r.ctx, r.boardbench, slices.Concat([]string{command, "--out", out}, args)...)
	run.Dir = r.dir
	began := time.Now()
	output, err := run.CombinedOutput()
	m.took = time.Since(began)
	if m.status = run.ProcessState.ExitCode(); m.status != 0 && m.status != 1 {
		r.err = fmt.Errorf("boardbench %s %q: %w\n%s", command, args, err, output)
	} else if read, err := result.Read(out, result.Undescribed); err != nil {
		r.err = err
	} else {
		m.Run = read
	}
	return m
}

// againstHead is measure for "bench --base HEAD" without profiles.
func (r *repo) againstHead(args ...string) measured {
	return r.measure("bench", append([]string{"--base=HEAD", "--no-profile"}, args...)...)
}

// in returns the second contender against the first in a unit, or the zero Comparison if they were not compared in it.
func (m measured) in(unit string, of *result.Measurement) result.Comparison {
	if len(of.Series) < 2 {
		return result.Comparison{}
	}
	if unit == result.TimeUnit {
		return m.Compare(of, of.Series[1], of.Series[0])
	}
	for _, c := range m.CompareUnits(of, of.Series[1], of.Series[0]) {
		if c.Unit == unit {
			return c
		}
	}
	return result.Comparison{}
}

// A tally counts verdicts.
type tally map[stats.Verdict]int

func (t tally) total() int {
	return t[stats.Faster] + t[stats.Slower] + t[stats.Same] + t[stats.Unclear]
}

func (t tally) differences() int { return t[stats.Faster] + t[stats.Slower] }

// A usualVerdict is what benchstat says of one benchmark.
type usualVerdict struct {
	verdict stats.Verdict // never Same
	base    float64       // the median of the base, in its unit
	spread  float64       // the larger of the two sides' ±, as a fraction
}

// usualCount is how often go test runs each side: the fewest for which benchstat gives intervals.
const usualCount = 6

// theUsualWay runs go test on HEAD and then on the working tree, each benchmark for about the given time
// on both sides together, and returns benchstat's verdicts by name, without the prefix "Benchmark".
func (r *repo) theUsualWay(folder, unit string, each time.Duration, args ...string) map[string]usualVerdict {
	// go test spends about a quarter more than its -benchtime, in finding b.N.
	benchtime := fmt.Sprint("-benchtime=", each*4/5/(2*usualCount))
	args = slices.Concat([]string{"test", folder, "-run=^$", "-benchmem", benchtime, fmt.Sprint("-count=", usualCount)}, args)
	r.run("git", "-c", "user.name=method", "-c", "user.email=method@example.com", "stash", "--include-untracked")
	before := r.run("go", args...)
	if r.run("git", "stash", "list") != "" {
		r.run("git", "stash", "pop")
	}
	after := r.run("go", args...)
	oldFile, newFile := filepath.Join(r.scratch, "old.txt"), filepath.Join(r.scratch, "new.txt")
	r.err = errors.Join(r.err, os.WriteFile(oldFile, []byte(before), 0o666), os.WriteFile(newFile, []byte(after), 0o666))

	table := csv.NewReader(strings.NewReader(r.run(r.benchstat, "-format=csv", "-filter=.unit:"+unit, oldFile, newFile)))
	table.FieldsPerRecord = -1
	rows, err := table.ReadAll()
	r.err = cmp.Or(r.err, err)
	verdicts := map[string]usualVerdict{}
	for _, row := range rows { // name, base, ±, work, ±, change, p
		if len(row) != 7 || !strings.HasPrefix(row[6], "p=") {
			continue
		}
		number := func(column int) float64 {
			value, _ := strconv.ParseFloat(strings.TrimSuffix(row[column], "%"), 64) // "~" is no change
			return value
		}
		v := usualVerdict{verdict: stats.Unclear, base: number(1), spread: max(number(2), number(4)) / 100}
		if number(5) > 0 || number(1) == 0 && number(3) > 0 {
			v.verdict = stats.Slower
		} else if number(5) < 0 {
			v.verdict = stats.Faster
		}
		verdicts[strings.TrimSuffix(row[0], fmt.Sprint("-", runtime.GOMAXPROCS(0)))] = v
	}
	return verdicts
}
