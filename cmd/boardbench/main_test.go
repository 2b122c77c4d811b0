package main

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/internal/testutil"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"boardbench": main})
}

var update = flag.Bool("update", false, "rewrite the outputs in testdata/golden")

func TestScripts(t *testing.T) { runScripts(t, filepath.Join("testdata", "script"), false) }

// What people read may change, on purpose: go test ./cmd/boardbench -run Golden -update
func TestGoldenOutputs(t *testing.T) { runScripts(t, filepath.Join("testdata", "golden"), *update) }

// What programs read may not.
func TestReleasedOutputs(t *testing.T) { runScripts(t, releasedFile(""), false) }

func runScripts(t *testing.T, dir string, update bool) {
	t.Helper()
	testdata, err := filepath.Abs("testdata")
	require.NoError(t, err)
	// Scripts have no home, so they are told where go keeps its caches.
	goNames := []string{"GOCACHE", "GOMODCACHE", "GOPROXY", "GOSUMDB", "GOFLAGS"}
	goValues, _ := exec.Command("go", append([]string{"env"}, goNames...)...).Output()
	testscript.Run(t, testscript.Params{
		Dir:           dir,
		UpdateScripts: update,
		Cmds:          map[string]func(*testscript.TestScript, bool, []string){"status": status, "replace": replace},
		Condition: func(name string) (bool, error) {
			if name != "builds" {
				return false, errors.New("unknown condition " + name)
			}
			return testutil.CanBuild(), nil
		},
		Setup: func(env *testscript.Env) error {
			env.Setenv("TESTDATA", testdata)
			env.Setenv("XDG_CACHE_HOME", t.TempDir())
			for i, value := range slices.Collect(strings.Lines(string(goValues))) {
				env.Setenv(goNames[i], strings.TrimSpace(value))
			}
			env.Setenv("GORACE", os.Getenv("GORACE")+" atexit_sleep_ms=0")
			return nil
		},
	})
}

// status is the script command "status N PROGRAM ARG...": exec, with the exact exit status.
func status(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: status N PROGRAM ARG...")
	}
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// replace is the script command "replace FILE OLD NEW".
func replace(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 3 || !strings.Contains(ts.ReadFile(args[0]), args[1]) {
		ts.Fatalf("usage: replace FILE OLD NEW, where FILE holds OLD")
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Replace(ts.ReadFile(args[0]), args[1], args[2], 1)), 0o666))
}
