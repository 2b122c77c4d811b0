package enginetest_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/enginetest"
	"github.com/boardbench/boardbench/internal/games/game"
	"github.com/boardbench/boardbench/internal/simd"
)

func TestCatalog(t *testing.T) {
	const boundary = "../../internal/testutil/testdata/boundary"
	testGame(t, game.NewGame(), enginetest.NewGame, boundary)
	testGame(t, game.NewGame2(), enginetest.NewGame2, boundary)
	testGame(t, game.KingGame(), enginetest.King, "")
}

func testGame[C, R any](t *testing.T, g *game.Game[C, R], conforms func(engines.Spec[C, R]) error, boundary string) {
	for _, spec := range g.Engines {
		t.Run(g.Name+"/"+spec.Name, func(t *testing.T) {
			skipIfUnavailable(t, spec.Name, spec.Usable())
			t.Run("conformance", func(t *testing.T) { require.NoError(t, conforms(spec)) })
			t.Run("official samples", func(t *testing.T) {
				folder := os.Getenv("BOARDBENCH_CASES")
				if folder == "" {
					t.Skip("BOARDBENCH_CASES does not name the folder of official samples")
				}
				playFiles(t, g, spec, filepath.Join(folder, g.Name), false)
			})
			if boundary != "" {
				t.Run("boundary", func(t *testing.T) { playFiles(t, g, spec, filepath.Join(boundary, g.Name), true) })
			}
		})
	}
}

// playFiles compares the result of each .in file with its .out file, and its .state file if asked.
func playFiles[C, R any](t *testing.T, g *game.Game[C, R], spec engines.Spec[C, R], folder string, withState bool) {
	inputs, err := filepath.Glob(filepath.Join(folder, "*.in"))
	require.NoError(t, err)
	require.NotEmpty(t, inputs, "no cases in %s", folder)
	engine := spec.New()
	for _, input := range inputs {
		cases, err := g.Read(t.Context(), input, func(warning string) { t.Error(warning) })
		require.NoError(t, err)
		require.Len(t, cases, 1, input)
		require.NoError(t, engine.Accept(&cases[0]), input)
		out := make([]R, 1)
		require.NoError(t, engine.Run(t.Context(), cases, out), input)

		stem, answer := strings.TrimSuffix(input, ".in"), g.AppendAnswer(&out[0], nil)
		requireTokens(t, stem+".out", answer)
		if withState {
			requireTokens(t, stem+".state", g.AppendState(&out[0], answer))
		}
	}
}

func requireTokens(t *testing.T, path string, got []byte) {
	t.Helper()
	want, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, strings.Fields(string(want)), strings.Fields(string(got)), path)
}

// skipIfUnavailable fails instead where CI expects the assembly to run, so that it is never silently untested.
func skipIfUnavailable(t *testing.T, engine string, reason error) {
	t.Helper()
	if reason == nil {
		return
	}
	if os.Getenv("BOARDBENCH_NO_SKIP") != "" && simd.Built(engine) {
		t.Fatalf("BOARDBENCH_NO_SKIP is set, but the engine is not available: %v", reason)
	}
	t.Skipf("not available: %v", reason)
}
