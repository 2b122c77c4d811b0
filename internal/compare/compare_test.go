package compare

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/games/worker"
	"github.com/boardbench/boardbench/internal/games/workload"
	"github.com/boardbench/boardbench/internal/games/workspace"
	"github.com/boardbench/boardbench/internal/measure/builds"
	"github.com/boardbench/boardbench/internal/measure/report"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/rounds"
)

// slowVariable makes the engine "revised" do thirty times the work.
const slowVariable = "BOARDBENCH_TEST_SLOW"

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "worker" {
		if err := worker.Main(game.Set{King: oddGame()}, "king"); err != nil {
			fmt.Fprintln(os.Stderr, err)
		}
		return
	}
	_ = os.Setenv("GORACE", os.Getenv("GORACE")+" atexit_sleep_ms=0") // or each worker would linger for a second
	m.Run()
}

type kingEngine = engines.Engine[king.Case, king.Result]

// An odd engine is the reference with a twist.
type odd struct {
	kingEngine
	name string
}

func (o odd) Accept(*king.Case) error {
	if o.name == "picky" {
		return errors.New("too plain")
	}
	return nil
}

func (o odd) Run(ctx context.Context, cases []king.Case, out []king.Result) (err error) {
	passes := 1
	switch {
	case o.name == "lazy":
		return nil
	case o.name == "crashing":
		panic("out of lanes")
	case o.name == "revised" && os.Getenv(slowVariable) == "yes":
		passes = 30
	}
	for range passes {
		err = o.kingEngine.Run(ctx, cases, out)
	}
	if o.name == "wrong" {
		out[7].Stone ^= 1
	}
	return err
}

func oddGame() *game.King {
	g := game.KingGame()
	reference := g.Reference()
	g.Engines = []engines.Spec[king.Case, king.Result]{reference, g.Auto()}
	for _, name := range []string{"picky", "lazy", "crashing", "wrong", "revised"} {
		newOdd := func() kingEngine { return odd{reference.New(), name} }
		g.Engines = append(g.Engines, engines.Spec[king.Case, king.Result]{Name: name, New: newOdd})
	}
	return g
}

func options(t *testing.T, names ...string) Options {
	t.Helper()
	g := oddGame()
	recipe := workload.King(g)[0]
	recipe.Cases, recipe.MinSlice = 32, 16
	return Options{
		Subjects: []*Subject{NewSubject(g, []workload.Recipe{recipe})}, Engines: names,
		Options: rounds.Options{
			Seed: 1, Quick: true, NoProfile: true,
			Out: filepath.Join(t.TempDir(), "run"), Progress: io.Discard, Warn: func(string) {},
		},
	}
}

func TestBaselineTwinControlAndDeclined(t *testing.T) {
	dir, err := Run(t.Context(), options(t, "picky", "grid", "grid"))
	require.NoError(t, err)
	run, err := result.Read(dir, result.Undescribed)
	require.NoError(t, err)
	assert.True(t, run.Complete)
	m := run.Measurements[0]
	assert.Equal(t, []result.Declined{{Label: "picky", Reason: "case 1: too plain"}}, m.Declined)
	var pairs []string
	for _, s := range m.Series {
		pairs = append(pairs, s.Label+"/"+s.Baseline)
		assert.Equal(t, m.Rounds, len(s.Samples))
		assert.InEpsilon(t, 50, s.Samples[0].NsPerOp/s.Samples[0].NsPerUnit, 0.001, "a case has 50 moves")
	}
	assert.Equal(t, []string{"grid/", "grid#2/grid", "grid#control/grid"}, pairs)
}

func TestAWrongResultIsSavedAndNothingIsTimed(t *testing.T) {
	for engine, index := range map[string]int{"wrong": 7, "lazy": 0} {
		o := options(t, engine)
		_, err := Run(t.Context(), o)
		require.ErrorAs(t, err, new(*Disagreement))
		const want = "%s and grid differ in the answer or the final state on case %d of king random"
		assert.ErrorContains(t, err, fmt.Sprintf(want, engine, index+1))

		p, err := o.Subjects[0].generate(t.Context(), o.Subjects[0].recipes[0], o.Seed)
		require.NoError(t, err)
		saved, err := os.ReadFile(filepath.Join(o.Out, "disagreement.in"))
		require.NoError(t, err)
		assert.Equal(t, string(p.slice(index, 1)), string(saved))
		assert.NoFileExists(t, filepath.Join(o.Out, result.BenchFile))
	}
}

func TestACrashNamesTheEngine(t *testing.T) {
	o := options(t, "crashing")
	_, err := Run(t.Context(), o)
	assert.ErrorContains(t, err, "engine crashing")
	assert.ErrorContains(t, err, "out of lanes")
	assert.NoDirExists(t, o.Out)
}

func TestAnInterruptedRunKeepsItsRounds(t *testing.T) {
	o := options(t, "grid", "revised")
	o.Quick = false
	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		defer interrupt()
		for ctx.Err() == nil {
			if _, err := result.Read(o.Out, result.Undescribed); err == nil {
				return
			}
			time.Sleep(5 * time.Millisecond)
		}
	}()
	dir, err := Run(ctx, o)
	require.ErrorIs(t, err, context.Canceled)
	r, err := report.Read(dir, result.Undescribed)
	require.NoError(t, err)
	assert.Contains(t, r.Text(), "did not finish")
	assert.NotEmpty(t, r.Measurements[0].Series[0].Samples)
}

// relay stands in for package bench: it passes a constant to this test's worker.
const relay = `package bench

import ("os"; "os/exec")

type Outside func()

func Main(...Outside) {
	c := exec.Command(%q, os.Args[1:]...)
	c.Stdin, c.Stdout, c.Env = os.Stdin, os.Stdout, append(os.Environ(), "%s=%s")
	c.Run()
}`

func TestBaseFindsARegressionAndLeavesTheCheckoutAlone(t *testing.T) {
	_, noGit := exec.LookPath("git")
	_, noGo := exec.LookPath("go")
	if err := cmp.Or(noGit, noGo); err != nil {
		t.Skip(err)
	}
	self, err := os.Executable()
	require.NoError(t, err)
	t.Chdir(t.TempDir())
	git := func(args ...string) string {
		args = append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)
		output, err := builds.Tool(t.Context(), "", nil, "git", args...)
		require.NoError(t, err)
		return output
	}
	write := func(slow string) {
		source := fmt.Appendf(nil, relay, self, slowVariable, slow)
		require.NoError(t, os.WriteFile("bench/main.go", source, 0o666))
	}
	require.NoError(t, cmp.Or(os.MkdirAll("cmd/boardbench", 0o777), os.Mkdir("bench", 0o777)))
	require.NoError(t, os.WriteFile("cmd/boardbench/doc.go", []byte("package main\n"), 0o666))
	require.NoError(t, os.WriteFile("go.mod", []byte("module "+workspace.ModulePath+"\n"), 0o666))
	write("no")
	git("init")
	git("add", ".")
	git("commit", "-m", "Start")
	write("yes")
	before := git("status", "--porcelain=v2")

	o := options(t, "revised")
	o.Base = "no-such-branch"
	_, err = Run(t.Context(), o)
	require.ErrorContains(t, err, `"no-such-branch" names no commit`)

	o.Base = "HEAD"
	dir, err := Run(t.Context(), o)
	require.NoError(t, err)
	assert.Equal(t, before, git("status", "--porcelain=v2"))
	r, err := report.Read(dir, result.Undescribed)
	require.NoError(t, err)
	assert.Equal(t, git("rev-parse", "HEAD")+"+changes", r.Environment.Commit)
	c := r.Summary().Comparisons[0]
	assert.Equal(t, "revised@base", c.Baseline)
	assert.Greater(t, c.Ratio, 3.0)
}

func TestALargeInputIsSampledByItsWork(t *testing.T) {
	light := bytes.Repeat([]byte("A1 A2 1\nT\n"), 2*enoughCases)
	heavy := append([]byte("A1 A2 100000\n"), bytes.Repeat([]byte("T\nB\n"), 50_000)...)
	measure := func(text []byte) *result.Measurement {
		o := options(t, "grid")
		o.Input, o.Time = filepath.Join(t.TempDir(), "many.in"), time.Millisecond
		require.NoError(t, os.WriteFile(o.Input, text, 0o666))
		dir, err := Run(t.Context(), o)
		require.NoError(t, err)
		run, err := result.Read(dir, result.Undescribed)
		require.NoError(t, err)
		return run.Measurements[0]
	}
	even := measure(light)
	assert.Equal(t, enoughCases, even.Cases)
	assert.Contains(t, even.Warnings[0], "has 32768 cases")

	// One case holds three quarters of the work, so every sample must play it, and no more than its share of the rest.
	uneven := measure(append(light, heavy...))
	assert.Equal(t, uneven.Cases, uneven.Slice)
	assert.InEpsilon(t, float64(100_000+2*enoughCases)/(2*enoughCases+1), float64(uneven.Work)/float64(uneven.Cases), 0.02)
}
