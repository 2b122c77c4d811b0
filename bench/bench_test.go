package bench_test

import (
	"context"
	"flag"
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/bench"
	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/catalog"
	"github.com/boardbench/boardbench/engines/king"
)

const outsideVariable = "BOARDBENCH_TEST_OUTSIDE_ENGINES"

func BenchmarkPlay(b *testing.B) {
	if os.Getenv(outsideVariable) != "" {
		wrong := mineSpec()
		wrong.Name, wrong.New = "idle", func() engines.Engine[king.Case, king.Result] { return idle{} }
		bench.King(b, mineSpec(), wrong)
		return
	}
	bench.NewGame(b, catalog.NewGame()...)
	bench.NewGame2(b, catalog.NewGame2()...)
	bench.King(b, catalog.King()...)
}

// TestMain leaves out the tests under -bench: they would be in every profile.
func TestMain(m *testing.M) {
	flag.Parse()
	if flag.Lookup("test.bench").Value.String() != "" && flag.Lookup("test.run").Value.String() == "" {
		_ = flag.Set("test.run", "^$")
	}
	os.Exit(m.Run())
}

type idle struct{ mine }

func (idle) Run(context.Context, []king.Case, []king.Result) error { return nil }

func benchmarkOnce(t *testing.T, pattern string) (string, error) {
	t.Helper()
	command := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.benchtime=1x", "-test.bench="+pattern)
	output, err := command.CombinedOutput()
	return string(output), err
}

func TestNamesAndUnits(t *testing.T) {
	output, err := benchmarkOnce(t, "/game=king/workload=walls$/engine=grid")
	require.NoError(t, err, output)
	assert.Regexp(t, `(?m)^BenchmarkPlay/game=king/workload=walls/engine=grid\S*\s+1`+
		`\s+\S+ ns/op\s+\S+ ns/move\s+\d+ B/op\s+\d+ allocs/op$`, output)
}

func TestAnOutsideEngineIsTimedUnlessItIsWrong(t *testing.T) {
	t.Setenv(outsideVariable, "1")
	output, err := benchmarkOnce(t, "//workload=(random|pushy-long)$")
	require.Error(t, err, output)
	assert.Contains(t, output, "idle: disagrees with the reference")
	assert.Regexp(t, `engine=mine.* ns/move`, output)
	assert.NotRegexp(t, `engine=idle.* ns/move`, output)
}
