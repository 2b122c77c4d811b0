// Package chunks plays one long case in many lanes at once.
//
// The moves are cut into chunks, which start from guessed placements. A chunk whose
// guess proves wrong is played again from the right one, so the result is exact
// whatever the moves.
package chunks

import (
	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/king/internal/bits64"
	"github.com/boardbench/boardbench/engines/king/internal/machine"
	"github.com/boardbench/boardbench/engines/king/internal/pace"
	"github.com/boardbench/boardbench/internal/simd/lanes"
)

// A Kernel plays at least one block of moves in every lane. Lane n's start at moves[n*stride].
type Kernel func(state *lanes.Kings, moves []king.Move, stride, blocks int)

// Lengths in moves.
const (
	// ShortestChunk times the number of lanes is the shortest case that is cut.
	ShortestChunk = shortRunUp
	longestWindow = 1 << 18
)

// A Player is a kernel with its memory.
type Player struct {
	Lanes int // at most lanes.KingLanes
	Play  Kernel

	guesses, starts, ends lanes.Kings
}

// PlayCase plays a case of any length, a window of chunks at a time.
func (p *Player) PlayCase(clock *pace.Clock, c *king.Case, out *king.Result) error {
	machine.Prepare()
	at, moves := machine.At(c.King, c.Stone), c.Moves
	if len(moves) < p.Lanes*ShortestChunk {
		*out = at.Play(moves).Result()
		return clock.Spend(len(moves) + 1)
	}
	// A stone that is pushed about at random is soon in a corner, and no guess holds before it is.
	// The fewer the lanes, the more a wasted window costs, and so the longer it pays to wait.
	if edgesOf(c.Stone) != corner {
		head := min(len(moves), longestWindow) / (2 * p.Lanes * p.Lanes)
		at, moves = at.Play(moves[:head]), moves[head:]
	}
	// After a window of mostly wrong guesses, some are played without guessing: more each time.
	rest, nextRest := 0, 1
	for len(moves) >= p.Lanes*ShortestChunk {
		chunk := min(longestWindow, len(moves)) / p.Lanes / lanes.KingBlock * lanes.KingBlock
		if chunk%512 == 0 {
			chunk -= lanes.KingBlock // or the lanes' moves would evict each other from the cache
		}
		window := moves[:chunk*p.Lanes]
		if err := clock.Spend(len(window)); err != nil {
			return err
		}
		if rest > 0 {
			at, moves = at.Play(window), moves[len(window):]
			rest--
			continue
		}
		end, played, mended := p.playWindow(at, window, chunk)
		at, moves = end, moves[played:]
		if mended > played/2 {
			rest, nextRest = nextRest, min(2*nextRest, 16)
		} else {
			nextRest = 1
		}
	}
	*out = bits64.Play(at.Result(), moves) // a vector kernel has left the table out of the cache
	return clock.Spend(len(moves))
}

// playWindow plays the chunks side by side and mends those that started wrong. It returns
// the state after the moves that it got through, and how many of them it played again.
func (p *Player) playWindow(at machine.State, window []king.Move, chunk int) (_ machine.State, played, mended int) {
	p.playGuesses(at.Result(), window, chunk)
	edges := edgesOf(at.Result().Stone)
	for lane := range p.Lanes {
		guess, moves := machine.At(p.starts.Squares(lane)), window[played:][:chunk]
		if at != guess && edgesOf(at.Result().Stone) != edges {
			return at, played, 0 // the other guesses are fenced off from the truth, so guess anew
		}
		// Once the truth has met the wrong guess's path, that path's end is right.
		for ; at != guess && len(moves) > 0; moves = moves[machine.Word:] {
			word := machine.Read(moves)
			at, guess = at.Step(word), guess.Step(word)
		}
		if at == guess {
			at = machine.At(p.ends.Squares(lane))
		}
		played, mended = played+chunk, mended+chunk-len(moves)
	}
	return at, played, mended
}
