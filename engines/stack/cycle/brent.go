package cycle

import (
	"context"

	"github.com/boardbench/boardbench/engines/stack/internal/board"
)

const (
	// stride is the number of turns between comparisons. Any multiple of the period
	// serves as a lap, and a piece that paces to and fro has an even period already,
	// so comparing less often seldom delays the find.
	stride = 4
	// firstWindow is the number of turns before the first save, and for which that is kept.
	firstWindow = 4 * stride
)

// skipLaps drives a board to the end of the game or of turn last, without playing
// the laps of a cycle.
func skipLaps(ctx context.Context, b board.Saver, clock *board.Clock, last int64) (ended bool, err error) {
	var plain board.Board = b // converted once, not at every stride
	ended, err = board.Drive(ctx, plain, clock, min(firstWindow, last))
	for window := int64(firstWindow); !ended && err == nil && clock.Turns < last; window *= 2 {
		savedAt := clock.Turns
		// A lap is worth finding only while another fits after it.
		giveUpAt := savedAt + min(window, (last-savedAt)/2)
		if giveUpAt < savedAt+firstWindow {
			return board.Drive(ctx, plain, clock, last)
		}
		b.Save()
		for !ended && err == nil && clock.Turns < giveUpAt {
			ended, err = board.Drive(ctx, plain, clock, clock.Turns+stride)
			if !ended && err == nil && b.AtSaved() {
				lap := clock.Turns - savedAt
				clock.Turns = last - (last-clock.Turns)%lap
				return board.Drive(ctx, plain, clock, last)
			}
		}
	}
	return ended, err
}
