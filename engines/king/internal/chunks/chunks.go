package avx2

import (
	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/king/internal/bits64"
	"github.com/boardbench/boardbench/internal/simd/lanes"
)

// Lengths of a chunk, in moves. The longest is no multiple of a cache way, so
// that the lanes' moves do not evict each other.
const (
	shortestChunk = 16 * lanes.KingBlock
	longestChunk  = 4096 + 64
	runUp         = 1024 // in which a guess has to meet the truth

	shortestChunked = lanes.KingLanes * shortestChunk
)

// longFrom returns the length from which the cases of a batch are cut into chunks.
// That plays some moves twice, so it is only for a case that would keep its lane
// going long after the others.
func longFrom(cases []king.Case) int {
	total := 0
	for i := range cases {
		total += len(cases[i].Moves)
	}
	return max(shortestChunked, total/(lanes.KingLanes/2))
}

// playLong plays one case, a window of 64 chunks at a time.
func (e *engine) playLong(c *king.Case, out *king.Result) error {
	at, moves := king.Result{King: c.King, Stone: c.Stone}, c.Moves
	// After a window of mostly wrong guesses, some are played without guessing: more each time.
	rest, nextRest := 0, 1
	for len(moves) >= shortestChunked {
		chunk := min(longestChunk, len(moves)/lanes.KingLanes/lanes.KingBlock*lanes.KingBlock)
		window := moves[:chunk*lanes.KingLanes]
		if err := e.clock.Spend(len(window)); err != nil {
			return err
		}
		if rest > 0 {
			at, moves = bits64.Play(at, window), moves[len(window):]
			rest--
			continue
		}
		end, played, mended := playWindow(at, window, chunk)
		at, moves = end, moves[played:]
		if mended > played/2 {
			rest, nextRest = nextRest, min(2*nextRest, 16)
		} else {
			nextRest = 1
		}
	}
	*out = bits64.Play(at, moves)
	return nil
}

// playWindow plays the chunks side by side and mends those that started wrong. It
// returns the placement after the moves that it got through, and how many of them it mended.
func playWindow(at king.Result, window []king.Move, chunk int) (_ king.Result, played, mended int) {
	starts := guessStarts(at, window, chunk)
	ends := starts
	playBlocks(&ends, &window[0], chunk, chunk/lanes.KingBlock)

	edges := edgesOf(at.Stone)
	for lane := range lanes.KingLanes {
		switch {
		case at == placement(&starts, lane):
			at = placement(&ends, lane)
		case edgesOf(at.Stone) != edges:
			return at, played, 0 // the other guesses are fenced off from the truth, so guess anew
		default:
			at = bits64.Play(at, window[played:][:chunk])
			mended += chunk
		}
		played += chunk
	}
	return at, played, mended
}

// guessStarts guesses where each chunk starts, by playing the end of the one
// before it from the window's start. Walls bring kings that start apart together,
// and pushes do that for stones, unless one sticks to an edge for good. So the
// guess is that the stone reaches no new edge, and it is fenced off from them.
func guessStarts(at king.Result, window []king.Move, chunk int) (starts lanes.Kings) {
	var guess lanes.Kings
	k, stone, margin := widen(at.King), widen(at.Stone), 0x11&^edgesOf(at.Stone)
	for lane := range lanes.KingLanes {
		guess.King[lane], guess.Stone[lane] = k, stone
		guess.FenceLow[lane%lanes.Width], guess.FenceHigh[lane%lanes.Width] = -margin, margin
	}
	// A king that is still astray may push a stone that really lies still, so the
	// stones are put back once the kings have had some time.
	blocks, stones := min(chunk, runUp)/lanes.KingBlock, guess.Stone
	early := blocks / 4
	guessBlocks(&guess, &window[chunk-blocks*lanes.KingBlock], chunk, early)
	guess.Stone = stones
	guessBlocks(&guess, &window[chunk-(blocks-early)*lanes.KingBlock], chunk, blocks-early)

	starts.King[0], starts.Stone[0] = k, stone
	copy(starts.King[1:], guess.King[:])
	copy(starts.Stone[1:], guess.Stone[:])
	return starts
}

// edgesOf returns 0x01 if the square is in an outer column, plus 0x10 if in an outer row.
func edgesOf(s king.Square) (edges byte) {
	if s.Col() == 0 || s.Col() == 7 {
		edges |= 0x01
	}
	if s.Row() == 0 || s.Row() == 7 {
		edges |= 0x10
	}
	return edges
}
