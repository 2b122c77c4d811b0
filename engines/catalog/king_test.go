package catalog

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/king/avx2"
	"github.com/boardbench/boardbench/engines/king/bitboard"
	"github.com/boardbench/boardbench/engines/king/bitslice"
	"github.com/boardbench/boardbench/engines/king/pairs"
	"github.com/boardbench/boardbench/engines/king/table"
)

// A kingRecorder plays nothing, and logs its name with the lengths of the cases of each batch.
type kingRecorder struct {
	kingEngine
	name string
	log  *string
}

func (r kingRecorder) Run(_ context.Context, cases []king.Case, _ []king.Result) error {
	var lengths []int
	for _, c := range cases {
		lengths = append(lengths, len(c.Moves))
	}
	*r.log += fmt.Sprint(r.name, lengths)
	return nil
}

func TestKingAutoRoutesByNumberAndLength(t *testing.T) {
	forty := slices.Repeat([]int{50}, 40)
	straggling := append(forty[:39:39], 100)
	for _, test := range []struct {
		lengths       []int
		with, without string // AVX2
	}{
		{[]int{1, 4095, 4096}, "bitboard[1]bitboard[4095]pairs[4096]", "bitboard[1]bitboard[4095]pairs[4096]"},
		{[]int{32767, 32768}, "pairs[32767]long[32768]", "pairs[32767]long[32768]"},
		{[]int{1, 2, 3, 4, 5}, "table[1 2 3 4]bitboard[5]", "table[1 2 3 4]bitboard[5]"},
		{[]int{1, 32768, 3, 4, 5, 6, 7, 8},
			"avx2[1 32768 3 4 5 6 7 8]", "bitboard[1]long[32768]table[3 4 5 6]bitboard[7]bitboard[8]"},
		{forty, fmt.Sprint("avx2", forty), fmt.Sprint("lanes", forty)},
		{straggling, fmt.Sprint("avx2", straggling), fmt.Sprint("table", straggling)},
	} {
		var cases []king.Case
		for _, length := range test.lengths {
			cases = append(cases, king.Case{Stone: 1, Moves: make([]king.Move, length)})
		}
		var log string
		recorder := func(name string) kingEngine { return kingRecorder{name: name, log: &log} }
		auto := kingAuto{avx2: recorder("avx2"), lanes: recorder("lanes"), long: recorder("long"),
			table: recorder("table"), pairs: recorder("pairs"), bitboard: recorder("bitboard")}
		require.NoError(t, auto.Run(t.Context(), cases, make([]king.Result, len(cases))))
		assert.Equal(t, test.with, log)

		auto.avx2, log = nil, ""
		require.NoError(t, auto.Run(t.Context(), cases, make([]king.Result, len(cases))))
		assert.Equal(t, test.without, log)
	}
}

func TestKingAutoHasEachEngineInItsPlace(t *testing.T) {
	auto, ok := kingAutoSpec().New().(*kingAuto)
	require.True(t, ok)
	long := pairs.Spec().New()
	if avx2.Spec().Usable() == nil {
		long = avx2.Spec().New()
	}
	assert.IsType(t, newIfUsable(avx2.Spec()), auto.avx2)
	assert.IsType(t, bitslice.Spec().New(), auto.lanes)
	assert.IsType(t, long, auto.long)
	assert.IsType(t, table.Spec().New(), auto.table)
	assert.IsType(t, pairs.Spec().New(), auto.pairs)
	assert.IsType(t, bitboard.Spec().New(), auto.bitboard)
}
