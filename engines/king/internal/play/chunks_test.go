package play_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/engines/internal/lanes"
	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/king/internal/play"
	"github.com/boardbench/boardbench/gen"
)

func laneByLane(state *lanes.Kings, moves []king.Move, stride, length int) {
	for lane := range lanes.KingLanes {
		at := play.Bitboards(state.Result(lane), moves[lane*stride:][:length])
		state.Place(lane, at.King, at.Stone)
	}
}

// Results are exact however bad the guesses are, so only this shows whether they are good.
func TestShareOfMovesPlayedAgain(t *testing.T) {
	const chunk, settling = 1600, 20_000
	shares := map[string]float64{"random": 0, "pushy": 0, "walls": 0, "uneven": 0, "adrift": 0.8}
	for name, share := range shares {
		families, cases := gen.King(), make([]king.Case, 1)
		family := families[slices.IndexFunc(families, func(f gen.Family[king.Case]) bool { return f.Name == name })]
		require.NoError(t, family.Fill(t.Context(), gen.Shape{Moves: settling + lanes.KingLanes*chunk}, 1, 0, cases))
		c, p := cases[0], play.Chunker{Lanes: lanes.KingLanes, Play: laneByLane}
		at := play.Bitboards(king.Result{King: c.King, Stone: c.Stone}, c.Moves[:settling])
		assert.Equal(t, share > 0, play.IsAdrift(at, c.Moves[settling:]), name)
		_, played, mended := play.PlayWindow(&p, at, c.Moves[settling:], chunk)
		assert.Equal(t, share == 0, played == lanes.KingLanes*chunk, "%s: only bad guesses end a window early", name)
		assert.InDelta(t, share, float64(mended)/float64(played), 0.1, name)
	}
}

func TestEdgesOf(t *testing.T) {
	for s := range king.Square(64) {
		assert.Equal(t, s.Col()%7 == 0, play.EdgesOf(s)&play.OuterColumn != 0, s)
		assert.Equal(t, s.Row()%7 == 0, play.EdgesOf(s)&play.OuterRow != 0, s)
	}
}
