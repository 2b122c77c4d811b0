package compare

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"github.com/boardbench/boardbench/internal/games/workload"
	"github.com/boardbench/boardbench/internal/measure/program"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/worker"
	"github.com/boardbench/boardbench/internal/ui/suggest"
)

// A Program is an outside solution.
type Program struct {
	Name    string
	Command []string
	Many    bool // it reads any number of cases in one run
}

// ParsePrograms reads the values of --with and --many. A command is split as a
// shell would split it, but nothing is expanded.
func ParsePrograms(with, many []string) (programs []Program, err error) {
	var names []string
	for _, text := range with {
		name, command, _ := strings.Cut(text, "=")
		if runtime.GOOS == "windows" {
			command = strings.ReplaceAll(strings.ReplaceAll(command, `\`, `\\`), `'`, `\'`) // as in paths, not as quoting
		}
		words, err := shellquote.Split(command)
		switch {
		case err != nil:
			return nil, fmt.Errorf("--with %q: %w", text, err)
		case name == "" || len(words) == 0:
			return nil, fmt.Errorf(`expected --with NAME=COMMAND, as in --with "py=python3 solution.py", found %q`, text)
		case slices.Contains(names, name):
			return nil, fmt.Errorf("--with gives two programs the name %q", name)
		}
		if _, err := program.New(words, 0); err != nil {
			return nil, fmt.Errorf("--with %q: %w", name, err)
		}
		names = append(names, name)
		programs = append(programs, Program{Name: strings.ToValidUTF8(name, "\uFFFD"), Command: words, Many: slices.Contains(many, name)})
	}
	for _, name := range many {
		if len(names) == 0 {
			return nil, errors.New("--many names a program of --with, and there is none")
		} else if !slices.Contains(names, name) {
			return nil, suggest.Unknown("--with program", name, names)
		}
	}
	return programs, nil
}

// processes is the arena of whole programs.
type processes struct {
	*session
	many bool
}

// enterPrograms races the programs on each trial, and on next to no work. Those
// that read one case a run meet a boardbench that is run in the same way.
func (s *session) enterPrograms(ctx context.Context, workloads []*trial) (trials []*trial, err error) {
	const mostRuns, fewestRuns = 64, 2 // of a program that reads one case: in the pool, and in a sample
	many := slices.DeleteFunc(slices.Clone(s.With), func(p Program) bool { return !p.Many })
	single := slices.DeleteFunc(slices.Clone(s.With), func(p Program) bool { return p.Many })
	for _, w := range workloads {
		if len(many) > 0 {
			trials = append(trials, s.race(newTrial(w.subject, w.Info, w.pool, w.Cases), many, true))
		}
		if len(single) > 0 {
			count := min(w.Cases, mostRuns)
			t := newTrial(w.subject, w.Info, w.pool.part(0, count), min(count, fewestRuns))
			if len(many) > 0 {
				t.Name += ",one-a-run"
			}
			if w.Kind == result.Input && count < w.Cases {
				t.Warnings = append(t.Warnings, fmt.Sprintf(
					"At one case a run, only the first %d of %d cases are used. If a program reads many, say so with --many NAME.", count, w.Cases))
			}
			trials = append(trials, s.race(t, single, false))
		}
	}
	startUp, err := s.startUpTrial(ctx, workloads[0].subject)
	if err != nil {
		return nil, err
	}
	return append(trials, s.race(startUp, s.With, false)), nil
}

// startUpTrial has one case: the shortest of some small random ones.
func (s *session) startUpTrial(ctx context.Context, subject *Subject) (*trial, error) {
	recipe := subject.recipes[slices.IndexFunc(subject.recipes, func(r workload.Recipe) bool { return r.Name == "random" })]
	recipe.Cases, recipe.Shape.Size, recipe.Shape.Moves = 64, 4, 1
	p, err := subject.generate(ctx, recipe, s.Seed)
	if err != nil {
		return nil, err
	}
	shortest := 0
	for i := range p.Cases() {
		if p.Moves(i, 1) < p.Moves(shortest, 1) {
			shortest = i
		}
	}
	info := result.Info{Name: "(start-up)", Kind: result.StartUp,
		Why: "One case that ends at once: what it costs to start the program. Every other time includes this."}
	return newTrial(subject, info, p.part(shortest, 1), 1), nil
}

func (s *session) race(t *trial, programs []Program, many bool) *trial {
	t.arena, t.WholeProcess = processes{s, many}, true
	solve := []string{s.program, "solve", t.Game, "--jobs", "1"}
	if len(s.Engines) == 0 {
		t.enter("boardbench", contender{command: solve})
	}
	for _, engine := range s.Engines {
		t.enter("boardbench:"+engine, contender{command: slices.Concat(solve, []string{"--engine", engine})})
	}
	for _, p := range programs {
		t.enter(p.Name, contender{command: p.Command})
	}
	return t
}

func (a processes) open(ctx context.Context, t *trial, _ int) (playFunc, func(), error) {
	return func(c *contender, job worker.Job) (reply worker.Reply, err error) {
		for range job.Passes {
			for first := job.First; first < job.First+job.Count; first += a.casesPerRun(t) {
				elapsed, err := a.run(ctx, t, c, first, nil)
				if err != nil {
					return reply, err
				}
				reply.Elapsed += elapsed
			}
		}
		return reply, nil
	}, func() {}, nil
}

func (a processes) casesPerRun(t *trial) int {
	if a.many {
		return t.Cases
	}
	return 1
}

// check compares every program's output with boardbench's, token by token.
func (a processes) check(ctx context.Context, t *trial) error {
	step := a.casesPerRun(t)
	for first := 0; first < t.Cases; first += step {
		var want [][]byte
		for _, c := range t.contenders {
			output, began := &capped{room: 1<<16 + 64*step}, time.Now()
			if _, err := a.run(ctx, t, c, first, output); err != nil {
				return err
			}
			c.poolTime += time.Since(began)
			got := bytes.Fields(output.kept)
			if want == nil {
				want = got
			}
			if same := commonTokens(got, want); same < max(len(got), len(want)) {
				what := fmt.Sprintf("%s printed %s where %s printed %s", result.Printable(c.Engine), token(got, same), t.contenders[0].Engine, token(want, same))
				if a.many && same >= len(got) && step > 1 {
					what += " (does it read many cases in one run?)"
				}
				return a.disagree(t, first+min(step-1, same*step/max(1, len(want))), what)
			}
		}
	}
	return nil
}

func commonTokens(a, b [][]byte) (n int) {
	for n < min(len(a), len(b)) && bytes.Equal(a[n], b[n]) {
		n++
	}
	return n
}

func token(tokens [][]byte, i int) string {
	if i >= len(tokens) {
		return "nothing more"
	}
	return fmt.Sprintf("%.40q", tokens[i])
}

// run runs a program once, with a file as its standard input. Without a stdout,
// all its output is discarded.
func (a processes) run(ctx context.Context, t *trial, c *contender, first int, stdout io.Writer) (time.Duration, error) {
	p, err := program.New(c.command, a.Limit)
	if err != nil {
		return 0, err
	}
	input, err := a.inputFile(t, first)
	if err != nil {
		return 0, fmt.Errorf("cannot write the programs' input: %w", err)
	}
	defer func() { _ = input.Close() }() // it was only read
	var stderr io.Writer
	complaint := &capped{room: 1 << 10}
	if stdout != nil {
		stderr = complaint
	}
	run, times, err := p.Time(ctx, input, stdout, stderr)
	switch name := result.Printable(c.Engine); {
	case err != nil:
		return 0, err
	case run.Ending == program.TimedOut:
		return 0, fmt.Errorf("%s ran for more than %v on %s: --limit allows more", name, a.Limit, t.title())
	case run.Ending == program.Crashed:
		return 0, fmt.Errorf("%s failed on %s (%s) %s", name, t.title(), run.Cause, result.Printable(string(bytes.TrimSpace(complaint.kept))))
	case a.record.Environment.Clock == "cpu":
		return times.CPU, nil
	}
	return times.Wall, nil
}

func (a processes) inputFile(t *trial, first int) (*os.File, error) {
	path := filepath.Join(a.scratch, fmt.Sprintf("%p-%d.in", t, first))
	if file, err := os.Open(path); err == nil {
		return file, nil
	}
	if err := os.WriteFile(path, t.pool.slice(first, a.casesPerRun(t)), 0o600); err != nil {
		return nil, err
	}
	return os.Open(path)
}

// A capped keeps the start of what is written to it.
type capped struct {
	room int
	kept []byte
}

func (c *capped) Write(data []byte) (int, error) {
	c.kept = append(c.kept, data[:min(len(data), c.room-len(c.kept))]...)
	return len(data), nil
}
