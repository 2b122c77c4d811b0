package casefile

import (
	"bytes"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/internal/simd"
)

const (
	maxStops    = 128 // that one scan is asked for: their cases stay in the first-level cache
	vectorBlock = 64  // the text that scanVectors reads at a time
	moveSlack   = 40  // how far a scan may write past the moves that it reads
)

var hasVectors, hasWideVectors = simd.CanParse(), simd.CanParse() && simd.MissingAVX512() == nil

// A stop is where a run of clean moves ends: in a line that is something else,
// or where the scan ended. All that comes before it on its line could start a move.
type stop struct {
	at    uint32 // in the text
	moves uint32 // read before it; a move counts once its line has a blank or a CR
}

// A stopList has room for a vector's worth of stops beyond those that were wanted.
type stopList [maxStops + vectorBlock + 1]stop

// lineStart returns where the stop's line starts, and the moves of the lines before.
func (s stop) lineStart(text []byte) (at, moves int) {
	at, moves = int(s.at), int(s.moves)
	at -= int(text[at-1] >> 6 & 1) // a letter, as in the header B1 B2 3, is too common for a branch
	if text[at-1] == '\n' {
		return at, moves
	}
	if text[at-1] <= ' ' {
		moves--
	}
	for text[at-1] != '\n' {
		at--
	}
	return at, moves
}

// scanMoves reads each line from text[at:] on that is one clean move, and makes a
// stop at every other, until it has the stops wanted or the text is nearly over.
// There is always a stop. Those after a line that is neither blank nor a header mean nothing.
//
// A whole line comes before at, and moves has room for half the bytes after it and moveSlack.
func scanMoves(text []byte, at int, moves []king.Move, stops *stopList, wanted int) []stop {
	if hasWideVectors && len(text)-at >= vectorBlock {
		return stops[:scanWideVectors(&text[0], at, len(text), &moves[0], stops, wanted)]
	}
	if hasVectors && len(text)-at >= vectorBlock {
		return stops[:scanVectors(&text[0], at, len(text), &moves[0], stops, wanted)]
	}
	// More than a window can hold, so that the line which ended the windows is among them.
	const singleLines = 4
	found, n := stops[:0], 0
	for len(found) < wanted {
		if len(text)-at >= vectorBlock { // so a build with vectors never pays for the table
			at, n = windows().scan(text, at, moves, n)
		}
		lines := 0
		for ; lines < singleLines; lines++ {
			move, end := cleanMove(text, at)
			if end == 0 {
				break
			}
			moves[n] = move
			at, n = end, n+1
		}
		if lines == singleLines {
			continue
		}
		found = append(found, stop{uint32(at), uint32(n)})
		length := bytes.IndexByte(text[at:], '\n')
		if length < 0 {
			break
		}
		at += length + 1
	}
	return found
}

// cleanMove reads a line that is one move.
func cleanMove(text []byte, at int) (move king.Move, end int) {
	if len(text)-at < 2 {
		return 0, 0
	}
	long := int(text[at+1] >> 6 & 1) // a letter has bit 6 set, and white space does not
	move, ok := moveNamed(text[at], text[at+1]&byte(-long))
	if !ok {
		return 0, 0
	}
	return move, lineEnd(text, at+1+long)
}

type moveName struct {
	letters uint16
	move    king.Move
}

// moveNames holds the eight moves at the slots that nameHash gives their letters.
var moveNames = func() (slots [8]moveName) {
	for move := range king.LB + 1 {
		letters := uint16(wordAt([]byte(move.String()), 0))
		slots[letters*nameHash>>13] = moveName{letters, move}
	}
	return slots
}()

const nameHash = 0x50a

// moveNamed returns the move of two capital letters, or of one and a zero.
func moveNamed(first, second byte) (move king.Move, ok bool) {
	letters := uint16(first) | uint16(second)<<8
	slot := moveNames[letters*nameHash>>13]
	return slot.move, slot.letters == letters
}
