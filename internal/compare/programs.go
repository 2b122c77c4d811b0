package compare

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/games/worker"
	"github.com/boardbench/boardbench/internal/games/workload"
	"github.com/boardbench/boardbench/internal/measure/program"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/rounds"
	"github.com/boardbench/boardbench/internal/ui"
)

// A programArena plays whole programs, a process for each run.
type programArena struct {
	*session
	pool        *pool
	pace        *pace
	casesPerRun int
	programs    map[string]*program.Program // by the contender's name
}

// programTrials races the programs on each pool, and on next to no work. Those
// that read one case a run meet a boardbench that is run in the same way.
func (s *session) programTrials(ctx context.Context) (trials []*rounds.Trial, err error) {
	pools, err := s.gather(ctx)
	if err != nil {
		return nil, err
	}
	const mostRuns, fewestRuns = 64, 2 // of a program that reads one case: in the pool, and in a sample
	many := slices.DeleteFunc(slices.Clone(s.options.With), func(p Program) bool { return !p.Many })
	for _, p := range pools {
		if len(many) > 0 {
			p.minSlice = p.Cases()
			trials = append(trials, s.race(p, many, p.Cases()))
		}
		if len(many) == len(s.options.With) {
			continue
		}
		part := p.part(0, min(p.Cases(), mostRuns))
		part.minSlice = min(part.Cases(), fewestRuns)
		if len(many) > 0 {
			part.Name += ",one-a-run"
		}
		if p.Kind == result.Input && part.Cases() < p.Cases() {
			part.warnings = []string{fmt.Sprintf("At one case a run, only the first %d of %d cases are used. "+
				"If a program reads many, say so with --many NAME.", part.Cases(), p.Cases())}
		}
		trials = append(trials, s.race(part, s.options.With, 1)) // all, so that each meets every other
	}
	startUp, err := s.startUpPool(ctx, pools[0].subject)
	if err != nil {
		return nil, err
	}
	return append(trials, s.race(startUp, s.options.With, 1)), nil
}

// startUpPool has one case: the shortest of some small random ones.
func (s *session) startUpPool(ctx context.Context, subject *Subject) (*pool, error) {
	isRandom := func(r workload.Recipe) bool { return r.Name == "random" }
	recipe := subject.recipes[slices.IndexFunc(subject.recipes, isRandom)]
	recipe.Cases, recipe.Shape.Size, recipe.Shape.Moves = 64, 4, 1
	recipe.Info = result.Info{Name: "(start-up)", Kind: result.StartUp,
		Why: "One case that ends at once: what it costs to start the program. Every other time includes this."}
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
	return p.part(shortest, 1), nil
}

func (s *session) race(p *pool, programs []Program, casesPerRun int) *rounds.Trial {
	arena := programArena{s, p, newPace(), casesPerRun, map[string]*program.Program{}}
	t := p.trial(arena)
	t.WholeProcess = true
	t.Terms = programTerms(t.Terms)
	stateEffort(t)
	enter := func(label string, command ...string) {
		name := fmt.Sprint(len(t.Contenders)) // a label may be taken
		t.Enter(label, rounds.Contender{Name: name})
		arena.programs[name], _ = program.New(command, s.options.Limit) // ParsePrograms has found it
	}
	if len(s.options.Engines) == 0 {
		enter("boardbench", s.program.Path, "solve", t.Group, "--jobs", "1")
	}
	for _, engine := range s.options.Engines {
		enter("boardbench:"+engine, s.program.Path, "solve", t.Group, "--jobs", "1", "--engine", engine)
	}
	for _, other := range programs {
		enter(other.Name, other.Command...)
	}
	return t
}

// Open starts nothing, since each run is a new process.
func (a programArena) Open(ctx context.Context, t *rounds.Trial, _ int) (rounds.Play, rounds.Close, error) {
	return func(c *rounds.Contender, round int) (result.Sample, error) {
		job := a.pace.job(t, c, round)
		var total worker.Reply
		for range job.Passes {
			for first := job.First; first < job.First+job.Count; first += a.casesPerRun {
				elapsed, err := a.time(ctx, t, c, first)
				if err != nil {
					return result.Sample{}, err
				}
				total.Elapsed += elapsed
			}
		}
		return a.pool.sample(job, total), nil
	}, func() error { return nil }, nil
}

// Prepare compares every program's output with boardbench's, token by token.
func (a programArena) Prepare(ctx context.Context, t *rounds.Trial, share time.Duration) error {
	step := a.casesPerRun
	for first := 0; first < t.Cases; first += step {
		var want [][]byte
		for _, c := range t.Contenders {
			began := time.Now()
			output, err := a.output(ctx, t, c, first)
			if err != nil {
				return err
			}
			a.pace.poolTimes[c.Label] += time.Since(began)
			got := bytes.Fields(output)
			if want == nil {
				want = got
			}
			same := commonTokens(got, want)
			if same == max(len(got), len(want)) {
				continue
			}
			what := fmt.Sprintf("%s printed %s where %s printed %s",
				ui.Printable(c.Label), token(got, same), t.Contenders[0].Label, token(want, same))
			if same >= len(got) && step > 1 {
				what += " (does it read many cases in one run?)"
			}
			return a.disagree(t, a.pool, first+min(step-1, same*step/max(1, len(want))), what)
		}
	}
	a.pace.plan(t, a.pool.minSlice, share, a.clockStep())
	t.PerProcess = 1 // every sample is a process of its own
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

// output runs a program once, for what it prints.
func (a programArena) output(ctx context.Context, t *rounds.Trial, c *rounds.Contender, first int) ([]byte, error) {
	run, err := a.programs[c.Name].Run(ctx, a.pool.slice(first, a.casesPerRun))
	return run.Stdout, cmp.Or(err, a.failure(t, c, run))
}

// time runs a program once, and discards what it prints.
func (a programArena) time(ctx context.Context, t *rounds.Trial, c *rounds.Contender, first int,
) (time.Duration, error) {
	input, err := a.inputFile(first)
	if err != nil {
		return 0, fmt.Errorf("cannot write the programs' input: %w", err)
	}
	defer func() { _ = input.Close() }() // it was only read
	run, times, err := a.programs[c.Name].Time(ctx, input, nil, nil)
	if a.Record.Environment.Clock == "cpu" {
		times.Wall = times.CPU
	}
	return times.Wall, cmp.Or(err, a.failure(t, c, run))
}

func (a programArena) failure(t *rounds.Trial, c *rounds.Contender, run program.Run) error {
	name, said := ui.Printable(c.Label), ui.Printable(string(bytes.TrimSpace(run.Stderr)))
	switch run.Ending {
	case program.TimedOut:
		return fmt.Errorf("%s ran for more than %v on %s: --limit allows more", name, a.options.Limit, t.Title())
	case program.Crashed:
		return fmt.Errorf("%s failed on %s (%s) %.1000s", name, t.Title(), run.Cause, said)
	}
	return nil
}

func (a programArena) inputFile(first int) (*os.File, error) {
	path := filepath.Join(a.Scratch, fmt.Sprintf("%p-%d.in", a.pool, first))
	if file, err := os.Open(path); err == nil {
		return file, nil
	}
	if err := os.WriteFile(path, a.pool.slice(first, a.casesPerRun), 0o600); err != nil {
		return nil, err
	}
	return os.Open(path)
}
