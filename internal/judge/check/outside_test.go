package check

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/judge/pack"
	"github.com/boardbench/boardbench/internal/measure/program"
)

var everyFault = flag.Bool("every-fault", false, "run every fault as an outside program through the real command")

// TestMain lets the test binary stand in for a wrong solution: "BINARY mimic GAME FAULT".
func TestMain(m *testing.M) {
	if len(os.Args) != 4 || os.Args[1] != "mimic" {
		os.Exit(m.Run())
	}
	if err := game.Builtin().With(os.Args[2],
		func(g *game.Stack) error { return mimic(Stack(g), os.Args[3]) },
		func(g *game.King) error { return mimic(King(g), os.Args[3]) }); err != nil {
		log.Fatal(err)
	}
}

func mimic[C, R any](ch *Checker[C, R], name string) error {
	fault, err := ch.faults.Find(name)
	if err != nil {
		return err
	}
	cases, err := ch.Game.Read(context.Background(), "-", func(string) {})
	if err == nil {
		_, err = fmt.Println(ch.faults.Answer(&cases[0], fault...))
	}
	return err
}

func TestEveryFaultAsAnOutsideProgram(t *testing.T) {
	if !*everyFault {
		t.Skip("this takes minutes: ask for it with -every-fault")
	}
	binary := filepath.Join(t.TempDir(), "boardbench.exe")
	output, err := exec.Command("go", "build", "-o", binary, "../../../cmd/boardbench").CombinedOutput()
	require.NoError(t, err, "%s", output)
	checkEveryFault(t, binary, Stack(game.NewGame()))
	checkEveryFault(t, binary, Stack(game.NewGame2()))
	checkEveryFault(t, binary, King(game.KingGame()))
}

func checkEveryFault[C, R any](t *testing.T, binary string, ch *Checker[C, R]) {
	var slowest time.Duration
	for _, fault := range ch.faults.List {
		t.Run(ch.Game.Name+"/"+fault.Name, func(t *testing.T) {
			out, started := t.TempDir(), time.Now()
			command := exec.Command(binary, "check", ch.Game.Name, "--out", out,
				"--", os.Args[0], "mimic", ch.Game.Name, fault.Name)
			output, err := command.CombinedOutput()
			slowest = max(slowest, time.Since(started))
			t.Log(command.ProcessState.UserTime()+command.ProcessState.SystemTime(), "of CPU")
			require.EqualError(t, err, "exit status 1", "%s", output)
			assert.Contains(t, string(output), " match a solution that "+fault.Does+".\n")

			cases, err := ch.Game.Read(t.Context(), filepath.Join(out, "counterexample.in"), func(string) {})
			require.NoError(t, err)
			c := &cases[0]
			assert.NoError(t, ch.Game.WithinJudgeLimits(c))
			assert.NotEqual(t, ch.faults.Answer(c), ch.faults.Answer(c, fault))
			assert.True(t, fault.Large || ch.space.IsSmall(c), ch.space.Describe(c))
			assert.FileExists(t, filepath.Join(out, "counterexample.html"))
		})
	}
	t.Logf("%s: the slowest of %d checks took %s in all",
		ch.Game.Name, len(ch.faults.List), slowest.Round(time.Millisecond))
}

func need(t *testing.T, tool string) {
	t.Helper()
	if _, err := exec.LookPath(tool); err != nil {
		require.Empty(t, os.Getenv("BOARDBENCH_NO_SKIP"), "%v", err)
		t.Skipf("there is no %s on PATH", tool)
	}
}

func TestTheBaselineIsAccepted(t *testing.T) {
	t.Parallel()
	need(t, "cc")
	baseline := filepath.Join(t.TempDir(), "baseline.exe")
	output, err := exec.Command("cc", "-O2", "-o", baseline, "../../../bench/baseline/baseline.c").CombinedOutput()
	require.NoError(t, err, "%s", output)
	requireAccepted(t, baseline)
}

func TestAPythonSolutionIsAccepted(t *testing.T) {
	t.Parallel()
	need(t, "python3")
	// A version manager's wrapper may take far longer to start than Python does.
	python, err := exec.Command("python3", "-c", "import sys; print(sys.executable, end='')").Output()
	require.NoError(t, err)
	command := []string{string(python), "-S", "testdata/solution.py"}
	requireChosenAccepted(t, Stack(game.NewGame()), command)
	requireChosenAccepted(t, Stack(game.NewGame2()), command)
	requireChosenAccepted(t, King(game.KingGame()), command)
}

// requireChosenAccepted runs the pack's chosen cases and a few generated ones. It leaves the endings
// to the baseline's test, because Python takes long to start.
func requireChosenAccepted[C, R any](t *testing.T, ch *Checker[C, R], command []string) {
	solution, err := program.New(append(command, ch.Game.Name), time.Minute)
	require.NoError(t, err)
	ch.Solution = solution
	packed, err := ch.packTests(t.Context())
	require.NoError(t, err)
	for n := range pack.Chosen + 4 {
		trial, err := ch.try(t.Context(), ch.nthTest(packed[:pack.Chosen], n))
		require.NoError(t, err)
		require.Equal(t, Accepted, trial.Verdict, trial.Name)
	}
}

func requireAccepted(t *testing.T, command ...string) {
	requireAcceptedAt(t, Stack(game.NewGame()), command)
	requireAcceptedAt(t, Stack(game.NewGame2()), command)
	requireAcceptedAt(t, King(game.KingGame()), command)
}

func requireAcceptedAt[C, R any](t *testing.T, ch *Checker[C, R], command []string) {
	solution, err := program.New(append(command, ch.Game.Name), time.Minute)
	require.NoError(t, err)
	ch.Solution, ch.Jobs, ch.Time = solution, 2, 200*time.Millisecond
	failure, passed, err := ch.Search(t.Context())
	require.NoError(t, err)
	require.Nil(t, failure)
	assert.Greater(t, passed.Pack, 100)
}
