// Package chunks plays one long case in many lanes at once.
//
// The moves are cut into chunks, which start from guessed placements. A chunk whose
// guess proves wrong is played again from the right one, so the result is exact
// whatever the moves.
package chunks

import (
	"github.com/boardbench/boardbench/engines/internal/lanes"
	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/king/internal/bits64"
	"github.com/boardbench/boardbench/engines/king/internal/machine"
	"github.com/boardbench/boardbench/engines/king/internal/pace"
)

// A Kernel plays at least one block of moves in every lane. Lane n's start at moves[n*stride].
type Kernel func(state *lanes.Kings, moves []king.Move, stride, blocks int)

// Lengths in moves.
const (
	// ShortestChunk times the number of lanes is the shortest case that is cut.
	ShortestChunk  = shortRunUp
	longestWindow  = 1 << 18
	fewestForTable = 4096
)

// A Player is a kernel with its memory.
type Player struct {
	Lanes int // at most lanes.KingLanes
	Play  Kernel

	guesses, starts, ends lanes.Kings
}

// PlayCase plays a case of any length, a window of chunks at a time.
func (p *Player) PlayCase(clock *pace.Clock, c *king.Case, out *king.Result) error {
	at, moves := king.Result{King: c.King, Stone: c.Stone}, c.Moves
	if len(moves) < p.Lanes*ShortestChunk {
		*out = machine.Play(at, moves)
		return clock.Spend(len(moves) + 1)
	}
	// A stone that is pushed about at random is soon in a corner, and no guess holds before it is.
	// The fewer the lanes, the more a wasted window costs, and so the longer it pays to wait.
	if edgesOf(c.Stone) != corner {
		head := min(len(moves), longestWindow) / (2 * p.Lanes * p.Lanes)
		at, moves = playStraight(at, moves[:head]), moves[head:]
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
			at, moves = machine.Play(at, window), moves[len(window):]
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
	*out = playStraight(at, moves)
	return clock.Spend(len(moves))
}

// playStraight plays moves one after another. It leaves odds and ends to bitboards, so
// that a vector engine whose guesses hold never pays for filling the machine's table.
func playStraight(at king.Result, moves []king.Move) king.Result {
	if len(moves) < fewestForTable {
		return bits64.Play(at, moves)
	}
	return machine.Play(at, moves)
}

// playWindow plays the chunks side by side and mends those that started wrong. It returns
// the placement after the moves that it got through, and how many of them it played again.
func (p *Player) playWindow(at king.Result, window []king.Move, chunk int) (_ king.Result, played, mended int) {
	p.playGuesses(at, window, chunk)
	edges := edgesOf(at.Stone)
	for lane := range p.Lanes {
		guess, moves := p.starts.Result(lane), window[played:][:chunk]
		if at != guess && edgesOf(at.Stone) != edges {
			return at, played, 0 // the other guesses are fenced off from the truth, so guess anew
		}
		// Once the truth has met the wrong guess's path, that path's end is right. It does so soon or never.
		for at != guess && len(moves) > max(0, chunk-longRunUp) {
			block := moves[:lanes.KingBlock]
			at, guess, moves = bits64.Play(at, block), bits64.Play(guess, block), moves[len(block):]
		}
		if at == guess {
			at, mended = p.ends.Result(lane), mended+chunk-len(moves)
		} else {
			at, mended = playStraight(at, moves), mended+chunk
		}
		played += chunk
		if mended > max(played/2, 4*chunk) {
			break // playing on without guesses is faster
		}
	}
	return at, played, mended
}
