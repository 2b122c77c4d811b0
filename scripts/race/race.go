package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/boardbench/boardbench/internal/measure/host"
	"github.com/boardbench/boardbench/internal/measure/program"
	"github.com/boardbench/boardbench/internal/measure/report"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/rounds"
	"github.com/boardbench/boardbench/scripts/internal/script"
)

// A racer prints one table, a row for each workload.
type racer struct {
	*rounds.Session
	table strings.Builder
}

func (r *racer) path(program string) string { return filepath.Join(r.Scratch, program+".exe") }

// printf adds to the table, and shows it at once.
func (r *racer) printf(format string, values ...any) {
	text := fmt.Sprintf(format, values...)
	fmt.Print(text)
	r.table.WriteString(text)
}

const (
	headerAgainstC = "| Work | C | Default | Times as fast | `purego` | Times as fast | Noise floor |\n" +
		"|---|--:|--:|---|--:|---|--:|\n"
	headerAgainstBase = "| Work | Build | Time | Times as fast as the base | Noise floor |\n" +
		"|---|---|--:|---|--:|\n"
	headerOnTwoCores = "| Work | Two jobs | Times as fast as one | Times as fast as two processes | Noise floor |\n" +
		"|---|--:|---|---|--:|\n"
)

func (r *racer) againstC(ctx context.Context, w workload) error {
	input, err := r.generate(ctx, w, "cases.in")
	if err != nil {
		return err
	}
	c := entrant{label: "c", command: []string{r.path("c"), w.game}, inputs: []string{input}}
	h, err := r.race(ctx, w, false, r.solver("default", w, 1, input), r.solver("purego", w, 1, input), c)
	if err == nil {
		r.printf("| %s | %s | %s | %s | %s | %s | %s |\n", w.title, h.time("c"),
			h.time("default"), h.speedUp("default", "c"), h.time("purego"), h.speedUp("purego", "c"), h.floor())
	}
	return err
}

// againstBase gives each build a race of its own. The closer in time two runs are, the more of their noise they share.
func (r *racer) againstBase(ctx context.Context, w workload) error {
	input, err := r.generate(ctx, w, "cases.in")
	if err != nil {
		return err
	}
	for _, build := range strings.Split(*builds, ",") {
		older := "base-" + build
		h, err := r.race(ctx, w, false, r.solver(build, w, 1, input), r.solver(older, w, 1, input))
		if err != nil {
			return err
		}
		r.printf("| %s | %s | %s | %s | %s |\n", w.title, build, h.time(build), h.speedUp(build, older), h.floor())
	}
	return nil
}

// onTwoCores also gives each of two processes half of the cases, which shows what the machine's two cores allow.
func (r *racer) onTwoCores(ctx context.Context, w workload) error {
	if w.count == 1 {
		return nil
	}
	w.count /= 2
	half, err := r.generate(ctx, w, "half.in")
	if err != nil {
		return err
	}
	text, err := os.ReadFile(half)
	whole := filepath.Join(r.Scratch, "cases.in")
	if err := errors.Join(err, os.WriteFile(whole, bytes.Repeat(text, 2), 0o600)); err != nil {
		return err
	}
	two, one, apart := r.solver("default", w, 2, whole), r.solver("default", w, 1, whole), r.solver("default", w, 1, half)
	two.label, one.label, apart.label = "two", "one", "apart"
	apart.inputs = []string{half, half}
	h, err := r.race(ctx, w, true, two, one, apart)
	if err == nil {
		r.printf("| %s | %s | %s | %s | %s |\n", w.title,
			h.time("two"), h.speedUp("two", "one"), h.speedUp("two", "apart"), h.floor())
	}
	return err
}

func (r *racer) generate(ctx context.Context, w workload, name string) (path string, err error) {
	file, err := os.Create(filepath.Join(r.Scratch, name))
	if err != nil {
		return "", err
	}
	args := append([]string{"gen", w.game, fmt.Sprint("--count=", w.count)}, strings.Fields(w.flags)...)
	err = script.Run(ctx, file, r.path("default"), args...)
	return file.Name(), errors.Join(err, file.Sync(), file.Close())
}

// An entrant is a command that runs once on each of its inputs, on all at the same time.
type entrant struct {
	label   string
	command []string
	inputs  []string
}

func (r *racer) solver(name string, w workload, jobs int, input string) entrant {
	return entrant{name, []string{r.path(name), "solve", w.game, fmt.Sprint("--jobs=", jobs)}, []string{input}}
}

// run returns the CPU time of the runs together, and the wall time of the longest.
// With nil outputs, what the runs print is discarded.
func (e entrant) run(ctx context.Context, outputs []bytes.Buffer) (total program.Times, err error) {
	p, err := program.New(e.command, 10*time.Minute)
	if err != nil {
		return total, err
	}
	times := make([]program.Times, len(e.inputs))
	runOn := func(i int) error {
		stdin, err := os.Open(e.inputs[i])
		if err != nil {
			return err
		}
		var stdout io.Writer
		if outputs != nil {
			stdout = &outputs[i]
		}
		var run program.Run
		if run, times[i], err = p.Time(ctx, stdin, stdout, os.Stderr); err == nil && run.Ending != program.Finished {
			err = fmt.Errorf("%q did not finish: %s", e.command, run.Cause)
		}
		return errors.Join(err, stdin.Close())
	}
	var others errgroup.Group
	for i := 1; i < len(e.inputs); i++ {
		others.Go(func() error { return runOn(i) })
	}
	err = errors.Join(runOn(0), others.Wait())
	for _, took := range times {
		total.CPU += took.CPU
		total.Wall = max(total.Wall, took.Wall)
	}
	return total, err
}

// A heat is the entrants on one workload. It is a rounds.Arena.
type heat struct {
	*rounds.Trial
	run      *result.Run
	entrants []entrant
	byWall   bool
}

func (r *racer) race(ctx context.Context, w workload, byWall bool, entrants ...entrant) (*heat, error) {
	info := result.Info{Name: fmt.Sprint("BenchmarkRace", len(r.Trials)), Kind: result.Benchmark}
	h := &heat{run: &r.Record, entrants: entrants, byWall: byWall}
	h.Trial = &rounds.Trial{Measurement: &result.Measurement{Info: info}, Arena: h, Processes: *processes, Ranks: true}
	for _, e := range entrants {
		h.Enter(e.label, rounds.Contender{Name: e.label})
	}
	if err := r.Measure(ctx, []*rounds.Trial{h.Trial}); err != nil {
		return nil, fmt.Errorf("%s: %w", w.title, err)
	}
	return h, nil
}

// Prepare checks that every entrant prints what the first does.
func (h *heat) Prepare(ctx context.Context, _ *rounds.Trial, _ time.Duration) error {
	var want []byte
	for i, e := range h.entrants {
		outputs := make([]bytes.Buffer, len(e.inputs))
		if _, err := e.run(ctx, outputs); err != nil {
			return err
		}
		var got []byte
		for _, output := range outputs {
			got = append(got, output.Bytes()...)
		}
		if i == 0 {
			want = got
		} else if !bytes.Equal(got, want) {
			return fmt.Errorf("%s and %s give different answers", e.label, h.entrants[0].label)
		}
	}
	return nil
}

// Open keeps the runs of a round on one core, unless the race is for two.
func (h *heat) Open(ctx context.Context, _ *rounds.Trial, _ int) (rounds.Play, rounds.Close, error) {
	core := host.CurrentCore()
	if h.byWall {
		core = host.AnyCore
	}
	play := func(c *rounds.Contender, _ int) (sample result.Sample, err error) {
		e := h.entrants[slices.IndexFunc(h.entrants, func(e entrant) bool { return e.label == c.Name })]
		var took program.Times
		core.Keep(func() { took, err = e.run(ctx, nil) })
		if !h.byWall {
			took.Wall = took.CPU
		}
		return result.Sample{Ops: 1, NsPerOp: float64(took.Wall), NsPerUnit: float64(took.Wall)}, err
	}
	return play, func() error { return nil }, nil
}

func (h *heat) time(label string) string {
	return report.Number(h.Typical(h.Find(label), result.TimeUnit)/1e6) + " ms"
}

// speedUp words how many times as fast one entrant is as another, with the interval.
func (h *heat) speedUp(of, over string) string {
	r := h.run.Judge(h.Measurement).Estimate(h.Find(over), h.Find(of), result.TimeUnit).Ratio(0.05)
	return fmt.Sprintf("%s [%s, %s]", report.Number(r.Value), report.Number(r.Low), report.Number(r.High))
}

func (h *heat) floor() string { return fmt.Sprintf("%.1f%%", 100*h.run.Floor(h.Measurement)) }
