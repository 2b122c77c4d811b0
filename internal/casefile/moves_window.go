package casefile

import (
	"encoding/binary"
	"strings"
	"sync"
	"unsafe"

	"github.com/boardbench/boardbench/engines/king"
)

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
