package chunks

import (
	"encoding/binary"
	"slices"

	"github.com/boardbench/boardbench/engines/internal/lanes"
	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/king/internal/bits64"
)

// A guess has a run-up of so many moves in which to meet the truth. Walls bring kings
// that start apart together, and pushes do that for stones, which takes longer.
const (
	kingsMeet    = 192
	shortRunUp   = 256  // for a stone that lies still
	longRunUp    = 1024 // for one that the king stays beside
	longestRunUp = 4096 // for one that is pushed now and then
)

// playGuesses guesses where each chunk starts, and plays it from there.
func (p *Player) playGuesses(first king.Result, window []king.Move, chunk int) {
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

func (p *Player) playChunks(window []king.Move, chunk int) {
	p.ends = p.starts
	p.Play(&p.ends, window, chunk, chunk/lanes.KingBlock)
}

// runUp plays the last moves of each chunk, from the placement at the window's start.
func (p *Player) runUp(first king.Result, window []king.Move, chunk, length int) {
	moves := window[chunk-length:]
	fill(&p.guesses.King, first.King)
	fill(&p.guesses.Stone, first.Stone)
	p.Play(&p.guesses, moves, chunk, kingsMeet/lanes.KingBlock)
	fill(&p.guesses.Stone, first.Stone) // a king that was still astray may have pushed a stone that lies still
	p.playFenced(first, moves[kingsMeet:], chunk, length-kingsMeet)
	p.startFromGuesses(first)
}

// startFromGuesses starts each chunk where the guess in the lane before has got to.
func (p *Player) startFromGuesses(first king.Result) {
	p.starts.Place(0, first.King, first.Stone)
	copy(p.starts.King[1:], p.guesses.King[:])
	copy(p.starts.Stone[1:], p.guesses.Stone[:])
}

// stoneInPlay reports whether the first few moves push the stone.
func stoneInPlay(at king.Result, moves []king.Move) bool {
	for some := range slices.Chunk(moves[:96], 16) {
		next := bits64.Play(at, some)
		if next.Stone != at.Stone {
			return true
		}
		at = next
	}
	return false
}

// secondTryPays reports whether mending would cost more than a few passes over the window, which
// each cost about as much as mending two chunks. It never pays if the stone has reached a new edge.
func (p *Player) secondTryPays() bool {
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
func (p *Player) playFenced(first king.Result, moves []king.Move, chunk, length int) {
	const between = 2 * lanes.KingBlock
	fenced := uint64(corner&^edgesOf(first.Stone)) * eachByte
	for from := 0; from < length; from += between {
		before := p.guesses.Stone
		p.Play(&p.guesses, moves[from:], chunk, min(between, length-from)/lanes.KingBlock)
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
