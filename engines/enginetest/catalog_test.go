package enginetest_test

import (
	"os"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/enginetest"
	"github.com/boardbench/boardbench/internal/game"
)

func TestCatalog(t *testing.T) {
	testGame(t, game.NewGame(), enginetest.NewGame)
	testGame(t, game.NewGame2(), enginetest.NewGame2)
	testGame(t, game.KingGame(), enginetest.King)
}

func testGame[C, R any](t *testing.T, g *game.Game[C, R], conforms func(engines.Spec[C, R]) error) {
	for _, spec := range g.Engines {
		t.Run(g.Name+"/"+spec.Name, func(t *testing.T) {
			skipIfUnavailable(t, spec.Usable())
			t.Run("conformance", func(t *testing.T) { require.NoError(t, conforms(spec)) })
		})
	}
}

// skipIfUnavailable fails instead where CI expects the assembly to run, so that it is never silently untested.
func skipIfUnavailable(t *testing.T, reason error) {
	t.Helper()
	if reason == nil {
		return
	}
	if os.Getenv("BOARDBENCH_NO_SKIP") != "" && runtime.GOARCH == "amd64" && !purego {
		t.Fatalf("BOARDBENCH_NO_SKIP is set, but the engine is not available: %v", reason)
	}
	t.Skipf("not available: %v", reason)
}
