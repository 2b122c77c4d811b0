package casefile

import (
	"bytes"
	"encoding/binary"
	"strings"
	"sync"
	"unsafe"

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

// Without vectors, moves are read four bytes a step, whatever lines those fall in.
// Each pair of neighbouring bytes shows both whether the text is clean and which
// move it settles, if any. So a step needs only one byte more, the one before, and
// the few hundred clean windows of five bytes are looked up in a table.

const (
	windowStep = 4
	spareBits  = 64 - 8*(windowStep+1) // of a word that starts with a window
	windowBits = 12
	windowHash = 0xf0956402d2 // gives every clean window a slot of its own
)

type window struct {
	// The first word starts with the text, and its other bytes take no part in comparing.
	text                 [windowStep + 1]byte
	count                uint8
	tailBytes, tailMoves uint8 // what the window has of the line that it ends in

	moves uint32 // a byte each, the first lowest
	scale uint32 // 256 to the power of count, which makes room for them beneath later moves
}

// windowOf returns the only window that can match the start of word.
func (t *windowTable) windowOf(word uint64) *window {
	return &t[word*(windowHash<<spareBits)>>(64-windowBits)]
}

// differences is 0 in the bytes of the text that word matches.
func (w *window) differences(word uint64) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Pointer(w))[:]) ^ word
}

type windowTable [1 << windowBits]window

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
func eachWindow(text []byte, choices, ending string, visit func(window)) {
	for _, c := range []byte(choices) {
		if len(text) == windowStep {
			visit(newWindow(append(text, c)))
		} else {
			eachWindow(append(text, c), mayFollow(c, ending), ending, visit)
		}
	}
}

func newWindow(text []byte) window {
	w := window{text: [windowStep + 1]byte(text), scale: 1}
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
			w.moves, w.scale = w.moves+uint32(move)*w.scale, w.scale<<8
			w.count, w.tailMoves = w.count+1, 1
		}
		w.tailBytes++
		if c == '\n' {
			w.tailBytes, w.tailMoves = 0, 0
		}
	}
	return w
}

var windows = sync.OnceValue(func() *windowTable {
	table := new(windowTable)
	for _, ending := range windowEndings {
		eachWindow(nil, "RLTB"+ending, ending, func(w window) { *table.windowOf(wordAt(w.text[:], 0)) = w })
	}
	return table
})

// scan reads clean lines of moves from text[at:] into moves[n:], as far as whole
// windows reach. It returns the new at, which starts a line too, and the new n.
//
// An empty slot matches nothing: a window starts with a byte that is known to be clean.
func (t *windowTable) scan(text []byte, at int, moves []king.Move, n int) (int, int) {
	_, _ = t[0], moves[n+(len(text)-at)/2+8] // the loops themselves check nothing
	from, to := unsafe.Pointer(unsafe.SliceData(text)), unsafe.Pointer(unsafe.SliceData(moves))
	last := &window{}

	// Three windows hold at most seven moves, which make one store. On some machines
	// a load waits for the address of every earlier store, and this one's is known early.
	for end := len(text) - 2*windowStep - 7; at <= end; at += 3 * windowStep {
		x, y, z := loadWord(from, at-1), loadWord(from, at-1+windowStep), loadWord(from, at-1+2*windowStep)
		a, b, c := t.windowOf(x), t.windowOf(y), t.windowOf(z)
		if (a.differences(x)|b.differences(y)|c.differences(z))<<spareBits != 0 {
			break
		}
		packed := (uint64(c.moves)*uint64(b.scale)+uint64(b.moves))*uint64(a.scale) + uint64(a.moves)
		binary.LittleEndian.PutUint64((*[8]byte)(unsafe.Add(to, n))[:], packed)
		n, last = n+int(a.count+b.count+c.count), c
	}
	for ; at+7 <= len(text); at += windowStep {
		x := loadWord(from, at-1)
		w := t.windowOf(x)
		if w.differences(x)<<spareBits != 0 {
			break
		}
		binary.LittleEndian.PutUint32((*[4]byte)(unsafe.Add(to, n))[:], w.moves)
		n, last = n+int(w.count), w
	}
	return at - int(last.tailBytes), n - int(last.tailMoves)
}
