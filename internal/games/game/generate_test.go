package game

import (
	"bytes"
	"errors"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/gen"
)

func TestStreamingGivesTheSameBytes(t *testing.T) {
	g := KingGame()
	for _, family := range g.Families {
		if family.Write == nil {
			assert.Regexp(t, "^(records|slowest-|worst-)", family.Name, "only stored cases are never streamed")
			continue
		}
		shape := gen.Shape{Moves: 140_003}
		cases := make([]king.Case, 2)
		wantErr := family.Fill(t.Context(), shape, 5, 0, cases)
		var got []byte
		err := generateStreamed(t.Context(), family, shape, 5, len(cases), func(text []byte, _ int) error {
			got = append(got, text...)
			return nil
		})
		require.Equal(t, wantErr, err, family.Name)
		if err == nil {
			assert.True(t, bytes.Equal(cases[1].Append(cases[0].Append(nil)), got), family.Name)
		}
	}
}

func TestTheLongestCaseIsNeverHeld(t *testing.T) {
	g, enough := KingGame(), errors.New("enough")
	family, err := g.Family("pushy")
	require.NoError(t, err)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	written := 0
	err = g.Generate(t.Context(), family, gen.Shape{Moves: king.MaxMoves}, 1, 1, func(text []byte, _ int) error {
		written += len(text)
		if written > 8<<20 {
			return enough
		}
		return nil
	})
	runtime.ReadMemStats(&after)
	require.ErrorIs(t, err, enough)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(4<<20))
}
