package casefile

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"strings"
	"sync"
	"unsafe"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/internal/simd"
)

const (
	// maxStops is the most stops that one scan is asked for, so that their cases stay in the first-level cache.
	maxStops = 128
	// vectorBlock is how many bytes of text scanVectors reads at a time.
	vectorBlock = 64
	// moveSlack is how far a scan may write past the moves that it has read.
	moveSlack = 40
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
// It returns at least one stop. Stops after a line that is neither blank nor a header mean nothing.
//
// A whole line must come before at. moves must have room for half the bytes after at, plus moveSlack.
func scanMoves(text []byte, at int, moves []king.Move, stops *stopList, wanted int) []stop {
	if hasWideVectors && len(text)-at >= vectorBlock {
		return stops[:scanWideVectors(&text[0], at, len(text), &moves[0], stops, wanted)]
	}
	if hasVectors && len(text)-at >= vectorBlock {
		return stops[:scanVectors(&text[0], at, len(text), &moves[0], stops, wanted)]
	}
	// More than a round can hold, so that the line which ended the rounds is among them.
	const singleLines = roundBytes/2 + 2
	found, n := stops[:0], 0
	for len(found) < wanted {
		if len(text)-at >= vectorBlock { // so a build with vectors never pays for the table
			var count int
			count, at, n = windows().scanCases(text, at, moves, n, stops[len(found):wanted])
			found = found[:len(found)+count]
			if len(found) == wanted {
				break
			}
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

// nameHash is a multiplier that gives the eight names different top three bits.
const nameHash = 0x50a

// moveNamed returns the move of two capital letters, or of one and a zero.
func moveNamed(first, second byte) (move king.Move, ok bool) {
	letters := uint16(first) | uint16(second)<<8
	slot := moveNames[letters*nameHash>>13]
	return slot.move, slot.letters == letters
}

// Without vectors, moves are read four bytes a step, whatever lines those fall in.
// Each pair of neighbouring bytes shows both whether the text is clean and which
// move it settles, if any. So a step needs only one byte more, the one before, and
// the few hundred clean windows of five bytes are looked up in a table.

const (
	windowStep = 4
	spareBits  = 64 - 8*(windowStep+1) // of a word that starts with a window
	slotBits   = 12
	slotShift  = 64 - slotBits

	// A word times keyFactor is the key of the window that starts it. The key's spare bits, the
	// lowest, are 0. Its highest bits are the window's slot. The number was found by trying random
	// ones: it is odd, so no two windows share a key, and it gives every clean window its own slot.
	keyFactor = 0x4a5862be41 << spareBits
)

// A windowTable holds, at the slot of each clean window, the moves that its last four bytes settle.
// An empty slot matches nothing, since a window starts with a byte that is known to be clean.
type windowTable struct {
	// entries has the key, with the moves in its spare bits, a byte each and the first lowest. So
	// an entry XOR a key is the moves if the window is clean, and has higher bits set if it is not.
	entries [1 << slotBits]uint64
	counts  [1 << slotBits]uint8
	scales  [1 << slotBits]uint32 // 256 to the power of the count, which moves later moves out of the way

	factor uint64 // keyFactor; the compiler keeps a variable in a register, but not a constant
}

// windowEndings are the line ends that the table knows. Any other goes line by line.
var windowEndings = []string{"\n", "\r\n", " \n", " \r\n"}

// mayFollow gives the bytes that may come after c in lines of moves with the ending.
func mayFollow(c byte, ending string) string {
	switch c {
	case '\n':
		return "RLTB"
	case 'R', 'L':
		return "TB" + ending[:1]
	}
	return ending[strings.IndexByte(ending, c)+1:][:1]
}

// eachWindow visits the clean windows that start with text and then one of the choices.
func eachWindow(text []byte, choices, ending string, visit func(text []byte)) {
	for _, c := range []byte(choices) {
		if len(text) == windowStep {
			visit(append(text, c))
		} else {
			eachWindow(append(text, c), mayFollow(c, ending), ending, visit)
		}
	}
}

// add enters a clean window.
func (t *windowTable) add(text []byte) {
	entry := wordAt(text, 0) * keyFactor
	var count uint8
	for i, c := range text[1:] {
		before := text[i]
		isSideways := before == 'R' || before == 'L'
		var move king.Move
		settled := true
		switch {
		case isSideways && isLetter(c):
			move, _ = moveNamed(before, c)
		case isSideways:
			move, _ = moveNamed(before, 0)
		case c == 'T' || c == 'B':
			move, _ = moveNamed(c, 0)
		default:
			settled = false
		}
		if settled {
			entry |= uint64(move) << (8 * count)
			count++
		}
	}
	slot := entry >> slotShift
	t.entries[slot] = entry
	t.counts[slot] = count
	t.scales[slot] = 1 << (8 * count)
}

var windows = sync.OnceValue(func() *windowTable {
	table := &windowTable{factor: keyFactor}
	for _, ending := range windowEndings {
		eachWindow(nil, "RLTB"+ending, ending, table.add)
	}
	return table
})

// roundBytes is the text of three windows, which the scans read at a time. They hold at most seven
// moves, which make one store. On some machines a load waits for the address of every earlier
// store, and the address of this store is known early.
const roundBytes = 3 * windowStep

// scanRounds reads clean text into moves, a round at a time, and returns where each has got to. It
// stops before the first round that is not clean, which may be within a line, and before any round
// that starts after last. It checks no bounds, and takes pointers because indexes would not fit the registers.
func (t *windowTable) scanRounds(text, last, moves unsafe.Pointer) (_, _ unsafe.Pointer) {
	factor := t.factor
	// The loop is most of a portable run. It calls no helper of ours, since each inlined call leaves a NOP.
	for ; uintptr(text) <= uintptr(last); text = unsafe.Add(text, roundBytes) {
		round := (*[2*windowStep + 8]byte)(unsafe.Add(text, -1))
		x := binary.LittleEndian.Uint64(round[:]) * factor
		y := binary.LittleEndian.Uint64(round[windowStep:]) * factor
		z := binary.LittleEndian.Uint64(round[2*windowStep:]) * factor
		a, b, c := x>>slotShift, y>>slotShift, z>>slotShift
		x, y, z = x^t.entries[a], y^t.entries[b], z^t.entries[c]
		if x|y|z >= 1<<spareBits {
			break
		}
		joined := (z*uint64(t.scales[b])+y)*uint64(t.scales[a]) + x
		binary.LittleEndian.PutUint64((*[8]byte)(moves)[:], joined)
		moves = unsafe.Add(moves, int(t.counts[a])+int(t.counts[b])+int(t.counts[c]))
	}
	return text, moves
}

// scanCases reads clean lines of moves from text[at:] into moves[n:], and goes on past each header
// that follows them, with a stop for it. It returns when the stops are full, or at the start of a
// line that is near the end of the text or near something else. It returns the number of stops
// that it made, and the new at and n.
//
// How a case's last round ends is random, so that round takes no branch: the header and all
// after it are replaced by lines of the move B, whose number is then taken off.
func (t *windowTable) scanCases(text []byte, at int, moves []king.Move, n int, stops []stop) (_, _, _ int) {
	const reach = 2 * roundBytes // more than a round and the header that ends it, so no pointer leaves the text
	_ = moves[n+(len(text)-at)/2+8]
	from, to := unsafe.Pointer(unsafe.SliceData(text)), unsafe.Pointer(unsafe.SliceData(moves))
	last := len(text) - reach
	pad := paddingAfter(text[:at])
	for count := range stops {
		textEnd, movesEnd := t.scanRounds(unsafe.Add(from, at), unsafe.Add(from, last), unsafe.Add(to, n))
		at = int(uintptr(textEnd) - uintptr(from))
		n = int(uintptr(movesEnd) - uintptr(to))
		if at > last {
			at, n = stop{uint32(at), uint32(n)}.afterWindows(text)
			return count, at, n
		}
		// A header's second byte is the first digit. Its first may be a B that the last round took for a move.
		kept := min(firstDigit(loadWord(from, at), loadWord(from, at+8)), roundBytes)
		header := at - 1 + kept
		x := pad.apply(loadWord(from, at-1), kept) * keyFactor
		y := pad.apply(loadWord(from, at-1+windowStep), kept-windowStep) * keyFactor
		z := pad.apply(loadWord(from, at-1+2*windowStep), kept-2*windowStep) * keyFactor
		a, b, c := x>>slotShift, y>>slotShift, z>>slotShift
		x, y, z = x^t.entries[a], y^t.entries[b], z^t.entries[c]
		line := loadWord(from, header-1)
		length := firstLineFeed(loadWord(from, header+4))
		if x|y|z >= 1<<spareBits || !startsWithSquare(line) || length == 8 {
			at, n = stop{uint32(at), uint32(n)}.afterWindows(text)
			return count, at, n
		}
		storeWord(to, n, (z*uint64(t.scales[b])+y)*uint64(t.scales[a])+x)
		n += int(t.counts[a]+t.counts[b]+t.counts[c]) - int(pad.moves[kept])
		stops[count] = stop{uint32(header), uint32(n)}
		at = header + 4 + length + 1
	}
	return len(stops), at, n
}

// startsWithSquare reports whether a word starts with a line feed and then a square, such as A1.
func startsWithSquare(word uint64) bool {
	const template, squareBits = 0x31_41_0a, 0x07_07_00 // as in cleanSquares
	return (word-template)&(1<<24-1)&^squareBits == 0
}

// afterWindows returns the start of the line in which clean windows ended, and the moves before it.
func (s stop) afterWindows(text []byte) (at, moves int) {
	at, moves = int(s.at), int(s.moves)
	if c := text[at-1]; c != '\n' && c != 'R' && c != 'L' {
		moves-- // only after R and L is the line's move still open
	}
	for text[at-1] != '\n' {
		at--
	}
	return at, moves
}

const eachByte = 0x0101010101010101

// firstDigit returns the index of the first of 16 bytes that has both bits of 0x30, or 16. No byte
// of a line of moves has.
func firstDigit(low, high uint64) int {
	inLow := bits.TrailingZeros64(low & (low >> 1) & (0x10 * eachByte))
	inHigh := bits.TrailingZeros64(high & (high >> 1) & (0x10 * eachByte))
	return (inLow + inHigh&-(inLow>>6)) >> 3
}

// firstLineFeed returns the index of the first line feed in a word, or 8.
func firstLineFeed(word uint64) int {
	x := word ^ ('\n' * eachByte)
	return bits.TrailingZeros64((x-eachByte)&^x&(0x80*eachByte)) >> 3
}

// A padding replaces the end of a round by lines of the move B. The round starts with the byte before it.
type padding struct {
	// Both arrays change in the middle: from ones to zeros, and from zeros to the lines.
	keep, lines [2 * paddingMiddle]byte
	moves       [roundBytes + 1]uint8 // that the lines add to a round of which so many bytes are kept
}

const paddingMiddle = 16

// apply keeps so many bytes of a word, from -8 to roundBytes, and pads the rest.
func (p *padding) apply(word uint64, kept int) uint64 {
	at := paddingMiddle - kept
	keep := (*[8]byte)(unsafe.Add(unsafe.Pointer(&p.keep), at))
	lines := (*[8]byte)(unsafe.Add(unsafe.Pointer(&p.lines), at))
	return word&binary.LittleEndian.Uint64(keep[:]) | binary.LittleEndian.Uint64(lines[:])
}

// paddingAfter returns the padding whose lines end as the text does.
func paddingAfter(text []byte) *padding {
	all, best := paddings(), 0
	for i, ending := range windowEndings { // an ending comes after those with which it ends
		if bytes.HasSuffix(text, []byte(ending)) {
			best = i
		}
	}
	return &all[best]
}

var paddings = sync.OnceValue(func() []padding {
	all := make([]padding, len(windowEndings))
	for i, ending := range windowEndings {
		p, line := &all[i], "B"+ending
		copy(p.keep[:], strings.Repeat("\xff", paddingMiddle))
		copy(p.lines[paddingMiddle:], strings.Repeat(line, paddingMiddle))
		for kept := range p.moves {
			p.moves[kept] = uint8((roundBytes-kept)/len(line) + 1)
		}
	}
	return all
})
