package cycle_test

import (
	"runtime"
	"runtime/debug"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/stack"
	"github.com/boardbench/boardbench/engines/stack/cycle"
	"github.com/boardbench/boardbench/engines/stack/linked"
	"github.com/boardbench/boardbench/engines/stack/tree"
	"github.com/boardbench/boardbench/gen"
	"github.com/boardbench/boardbench/internal/games/game"
)

// BenchmarkMillionPieces plays 100 turns on a 2048x2048 board. It reports the memory
// that the whole process then holds, with the case and the result, and fails above 400 MiB.
func BenchmarkMillionPieces(b *testing.B) {
	for _, g := range []*game.Stack{game.NewGame(), game.NewGame2()} {
		rule := g.Rule
		specs := []engines.Spec[stack.Case, stack.Result]{linked.Spec(rule), tree.Spec(rule), cycle.Spec(rule)}
		for _, spec := range specs {
			b.Run("game="+g.Name+"/engine="+spec.Name, func(b *testing.B) {
				family, err := g.Family("random")
				require.NoError(b, err)
				shape := gen.Shape{Size: 2048, Pieces: 1_000_000, Stack: 1_000_000, Turns: 100}
				cases, out := make([]stack.Case, 1), make([]stack.Result, 1)
				debug.FreeOSMemory()
				require.NoError(b, family.Fill(b.Context(), shape, 1, 0, cases))
				engine := spec.New()
				for b.Loop() {
					require.NoError(b, engine.Run(b.Context(), cases, out))
				}
				require.EqualValues(b, stack.NoStack, out[0].Turn)

				var memory runtime.MemStats
				runtime.ReadMemStats(&memory)
				mebibytes := float64(memory.Sys-memory.HeapReleased) / (1 << 20)
				b.ReportMetric(mebibytes, "process-MiB")
				require.Less(b, mebibytes, 400.0)
			})
		}
	}
}
