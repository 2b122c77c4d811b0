package play

import (
	"encoding/binary"
	"slices"

	"github.com/boardbench/boardbench/engines/internal/lanes"
	"github.com/boardbench/boardbench/engines/king"
)

// A Kernel plays length moves in every lane, at least one, and leaves the placements in state. The
// moves of lane n start at moves[n*stride]. A kernel may go on to the end of a block of
// lanes.KingBlock moves, so the caller fills that block with lanes.NoMove.
type Kernel func(state *lanes.Kings, moves []king.Move, stride, length int)

// InBlocks makes a Kernel of a function that plays whole blocks.
func InBlocks(playBlocks func(state *lanes.Kings, moves []king.Move, stride, blocks int)) Kernel {
	return func(state *lanes.Kings, moves []king.Move, stride, length int) {
		playBlocks(state, moves, stride, (length+lanes.KingBlock-1)/lanes.KingBlock)
	}
}

// Lengths in moves.
const (
	// shortestChunk times the number of lanes is the shortest case that is cut.
	shortestChunk = shortRunUp
	// longestWindow is the most that is cut at a time, so that it stays in the second-level cache.
	longestWindow = 1 << 18
	// fewestForTable is the shortest stretch that repays the cache misses of Pairs.
	fewestForTable = 4096
)

// A Chunker plays one long case in many lanes at once.
//
// It cuts the moves into chunks, which start from guessed placements. A chunk whose guess proves
// wrong is played again from the right placement, so the result is exact whatever the moves.
type Chunker struct {
	Lanes int // at most lanes.KingLanes
	Play  Kernel

	guesses, starts, ends lanes.Kings
}

// PlayCase plays a case of any length, a window of chunks at a time.
func (p *Chunker) PlayCase(clock *Clock, c *king.Case, out *king.Result) error {
	at, moves := king.Result{King: c.King, Stone: c.Stone}, c.Moves
	if len(moves) < p.Lanes*shortestChunk {
		*out = Pairs(at, moves)
		return clock.Spend(len(moves) + 1)
	}
	// A stone that is pushed about at random is soon in a corner, and no guess holds before it is.
	// The fewer the lanes, the more a wasted window costs, and so the longer it pays to wait.
	if edgesOf(c.Stone) != corner {
		head := min(len(moves), longestWindow) / (2 * p.Lanes * p.Lanes)
		at, moves = playStraight(at, moves[:head]), moves[head:]
	}
	// After a window of mostly wrong guesses, the next windows are played straight through. Their
	// number, rest, doubles each time that the guesses fail again.
	rest, nextRest := 0, 1
	for len(moves) >= p.Lanes*shortestChunk {
		chunk := min(longestWindow, len(moves)) / p.Lanes / lanes.KingBlock * lanes.KingBlock
		if chunk%512 == 0 {
			chunk -= lanes.KingBlock // or the lanes' moves would evict each other from the cache
		}
		window := moves[:chunk*p.Lanes]
		if err := clock.Spend(len(window)); err != nil {
			return err
		}
		if rest == 0 && isAdrift(at, window) {
			rest = 1
		}
		if rest > 0 {
			at, moves = Pairs(at, window), moves[len(window):]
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

// isAdrift reports whether a wrong guess is still wrong after a long run-up. Most guesses in the
// window would then fail, and this finds that out for a small part of the window's cost. Like every
// guess, the trial one is the placement at the window's start. On most moves it is soon right.
func isAdrift(first king.Result, window []king.Move) bool {
	truth, guess := first, first
	isWrong := false
	for block := range slices.Chunk(window[:min(len(window), 2*longRunUp)], lanes.KingBlock) {
		truth = Bitboards(truth, block)
		if truth.Stone != first.Stone {
			return false // pushes bring guesses to the truth, though more slowly than walls do
		}
		if !isWrong { // the guess waits until the king has gone elsewhere
			isWrong = truth.King != guess.King
			continue
		}
		guess = Bitboards(guess, block)
		if guess.King == truth.King {
			return false
		}
	}
	return isWrong
}

// playStraight plays moves one after another. It leaves odds and ends to bitboards, so
// that a vector engine whose guesses hold never pays for filling the machine's table.
func playStraight(at king.Result, moves []king.Move) king.Result {
	if len(moves) < fewestForTable {
		return Bitboards(at, moves)
	}
	return Pairs(at, moves)
}

// playWindow plays the chunks side by side and mends those that started wrong. It returns
// the placement after the moves that it got through, and how many of them it played again.
func (p *Chunker) playWindow(at king.Result, window []king.Move, chunk int) (_ king.Result, played, mended int) {
	p.playGuesses(at, window, chunk)
	edges := edgesOf(at.Stone)
	for lane := range p.Lanes {
		guess, moves := p.starts.Result(lane), window[played:][:chunk]
		if at != guess && edgesOf(at.Stone) != edges {
			return at, played, 0 // the other guesses are fenced off from the truth, so guess anew
		}
		// If the true placement meets the wrong guess's path, the end of that path is right.
		// The two meet soon or never.
		for at != guess && len(moves) > max(0, chunk-longRunUp) {
			block := moves[:lanes.KingBlock]
			at, guess, moves = Bitboards(at, block), Bitboards(guess, block), moves[len(block):]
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

// A guess comes from a run-up: the end of the chunk before, played from a wrong placement in the
// hope that it meets the true one. These are the lengths of a run-up, in moves. Walls bring kings
// that start apart together, and pushes do that for stones, which takes longer.
const (
	kingsMeet    = 192
	shortRunUp   = 256  // for a stone that lies still
	longRunUp    = 1024 // for one that the king stays beside
	longestRunUp = 4096 // for one that is pushed now and then
)

// playGuesses guesses where each chunk starts, and plays it from there.
func (p *Chunker) playGuesses(first king.Result, window []king.Move, chunk int) {
	length := shortRunUp
	if stoneInPlay(first, window) {
		length = min(chunk, longRunUp)
	}
	p.runUp(first, window, chunk, length)
	p.playChunks(window, chunk)
	if !p.secondTryPays() {
		return
	}
	for ; length < longestRunUp; length += chunk { // each pass adds a chunk to every run-up
		p.guesses = p.starts
		p.playFenced(first, window, chunk, chunk)
		p.startFromGuesses(first)
	}
	p.playChunks(window, chunk)
}

func (p *Chunker) playChunks(window []king.Move, chunk int) {
	p.ends = p.starts
	p.Play(&p.ends, window, chunk, chunk)
}

// runUp plays the last moves of each chunk, from the placement at the window's start.
func (p *Chunker) runUp(first king.Result, window []king.Move, chunk, length int) {
	moves := window[chunk-length:]
	fill(&p.guesses.King, first.King)
	fill(&p.guesses.Stone, first.Stone)
	p.Play(&p.guesses, moves, chunk, kingsMeet)
	fill(&p.guesses.Stone, first.Stone) // a king that was still astray may have pushed a stone that lies still
	p.playFenced(first, moves[kingsMeet:], chunk, length-kingsMeet)
	p.startFromGuesses(first)
}

// startFromGuesses starts each chunk where the guess in the lane before has got to.
func (p *Chunker) startFromGuesses(first king.Result) {
	p.starts.Place(0, first.King, first.Stone)
	copy(p.starts.King[1:], p.guesses.King[:])
	copy(p.starts.Stone[1:], p.guesses.Stone[:])
}

// stoneInPlay reports whether the first few moves push the stone.
func stoneInPlay(at king.Result, moves []king.Move) bool {
	for some := range slices.Chunk(moves[:96], 16) {
		next := Bitboards(at, some)
		if next.Stone != at.Stone {
			return true
		}
		at = next
	}
	return false
}

// secondTryPays reports whether mending would cost more than a few passes over the window, which
// each cost about as much as mending two chunks. It never pays if the stone has reached a new edge.
func (p *Chunker) secondTryPays() bool {
	wrong := 0
	for lane := range p.Lanes - 1 {
		if p.ends.Stone[lane] != p.starts.Stone[lane+1] {
			wrong++
		}
	}
	return wrong > 12 && edgesOf(p.starts.Result(0).Stone) == edgesOf(p.ends.Result(0).Stone)
}

// playFenced plays on from the guesses. A stone never leaves an edge, so a wrong one that reached
// a new edge could never meet the truth. Every few moves, those that have are taken back.
func (p *Chunker) playFenced(first king.Result, moves []king.Move, chunk, length int) {
	const between = 2 * lanes.KingBlock
	fenced := uint64(corner&^edgesOf(first.Stone)) * eachByte
	for from := 0; from < length; from += between {
		before := p.guesses.Stone
		p.Play(&p.guesses, moves[from:], chunk, min(between, length-from))
		for lane := 0; lane < p.Lanes; lane += 8 {
			stones := binary.LittleEndian.Uint64(p.guesses.Stone[lane:])
			old := binary.LittleEndian.Uint64(before[lane:])
			crossed := edgesOfEight(stones) & fenced
			back := (crossed | crossed>>3) & eachByte * 0xff
			binary.LittleEndian.PutUint64(p.guesses.Stone[lane:], stones&^back|old&back)
		}
	}
}

const (
	eachByte = 0x0101010101010101

	outerColumn, outerRow = 1, 8
	corner                = outerColumn | outerRow
)

func edgesOf(s king.Square) byte { return byte(edgesOfEight(uint64(s))) }

// edgesOfEight returns the edges of the square in each byte. In an outer line, the three bits are alike.
func edgesOfEight(squares uint64) uint64 {
	differ := squares ^ squares>>1
	return ^(differ | differ>>1) & (corner * eachByte)
}

func fill(squares *[lanes.KingLanes]byte, s king.Square) {
	for lane := 0; lane < len(squares); lane += 8 {
		binary.LittleEndian.PutUint64(squares[lane:], uint64(s)*eachByte)
	}
}
