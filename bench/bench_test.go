package bench_test

import (
	"testing"

	"github.com/boardbench/boardbench/bench"
	"github.com/boardbench/boardbench/engines/catalog"
)

func BenchmarkPlay(b *testing.B) {
	bench.NewGame(b, catalog.NewGame()...)
	bench.NewGame2(b, catalog.NewGame2()...)
	bench.King(b, catalog.King()...)
}
