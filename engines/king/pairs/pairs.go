// Package pairs plays two king moves with one load, from a table of every placement
// and every pair of moves. It needs no vector instructions.
//
// Each load waits for the one before, so it cuts a long case into four chunks and
// plays them side by side. They start from guessed placements, and are mended where
// the guess was wrong.
//
// It loses on cases too short to cut, whose loads come from all over the 512 KiB
// table, and its first use pays for filling that.
package pairs

import (
	"context"

	"github.com/boardbench/boardbench/engines"
	"github.com/boardbench/boardbench/engines/internal/lanes"
	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/king/internal/play"
)

// Spec describes the engine.
func Spec() engines.Spec[king.Case, king.Result] {
	return engines.Spec[king.Case, king.Result]{
		Name: "pairs",
		Idea: "One load for two moves; a long case as four chunks from guessed states, mended where wrong",
		New: func() engines.Engine[king.Case, king.Result] {
			return &engine{play.Chunker{Lanes: laneCount, Play: playLanes}}
		},
	}
}

const laneCount = 4

type engine struct {
	player play.Chunker
}

func (*engine) Accept(*king.Case) error { return nil }

func (e *engine) Run(ctx context.Context, cases []king.Case, out []king.Result) error {
	clock := play.NewClock(ctx)
	for i := range cases {
		if err := e.player.PlayCase(&clock, &cases[i], &out[i]); err != nil {
			return err
		}
	}
	return nil
}

func playLanes(state *lanes.Kings, moves []king.Move, stride, length int) {
	var at [laneCount]king.Result
	for lane := range at {
		at[lane] = state.Result(lane)
	}
	play.FourPairs(&at, moves, stride, length)
	for lane, end := range at {
		state.Place(lane, end.King, end.Stone)
	}
}
