package catalog

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/king/avx2"
	"github.com/boardbench/boardbench/engines/king/bitboard"
	"github.com/boardbench/boardbench/engines/king/table"
)

// A kingRecorder plays nothing, and notes the lengths of the cases of each batch.
type kingRecorder struct {
	kingEngine
	batches [][]int
}

func (r *kingRecorder) Run(_ context.Context, cases []king.Case, _ []king.Result) error {
	var lengths []int
	for _, c := range cases {
		lengths = append(lengths, len(c.Moves))
	}
	r.batches = append(r.batches, lengths)
	return nil
}

func TestKingAutoRoutesByNumberAndLength(t *testing.T) {
	for name, test := range map[string]struct {
		lengths      []int
		bulk, single [][]int
	}{
		"five short cases": {lengths: []int{1, 2, 3, 4, 5}, single: [][]int{{1}, {2}, {3}, {4}, {5}}},
		"six short cases":  {lengths: []int{1, 2, 3, 4, 5, 6}, bulk: [][]int{{1, 2, 3, 4, 5, 6}}},
		"one long case":    {lengths: []int{16_383, 16_384}, bulk: [][]int{{16_384}}, single: [][]int{{16_383}}},
	} {
		var cases []king.Case
		for _, length := range test.lengths {
			cases = append(cases, king.Case{Stone: 1, Moves: make([]king.Move, length)})
		}
		var bulk, single kingRecorder
		auto := kingAuto{bulk: &bulk, single: &single}
		require.NoError(t, auto.Run(t.Context(), cases, make([]king.Result, len(cases))))
		assert.Equal(t, test.bulk, bulk.batches, name)
		assert.Equal(t, test.single, single.batches, name)
	}
}

func TestKingAutoUsesVectorsWhereThereAreAny(t *testing.T) {
	auto, ok := kingAutoSpec().New().(*kingAuto)
	require.True(t, ok)
	bulk := table.Spec()
	if avx2.Spec().Usable() == nil {
		bulk = avx2.Spec()
	}
	assert.IsType(t, bulk.New(), auto.bulk)
	assert.IsType(t, bitboard.Spec().New(), auto.single)
}
