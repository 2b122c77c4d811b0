package casefile

import (
	"slices"
	"unsafe"

	"github.com/boardbench/boardbench/engines/king"
)

// findKingHeader looks for a line that starts with a square.
func findKingHeader(text []byte) int {
	const reach = 512
	for at := 2; at < min(len(text), reach); at++ {
		if isDigit(text[at]) && text[at-2] == '\n' {
			return at - 1
		}
	}
	return -1
}

// cleanKingCases scans the moves of many cases at once, and only then reads the
// headers between them, so that no case waits to learn where the one before ends.
func cleanKingCases(text []byte, line int, b *Batch[king.Case]) (used, nextLine int) {
	run := kingRun{text: text, line: line}
	// What was scanned past an untidy line is wasted, so the scans start short.
	for wanted := 1; ; wanted = min(2*wanted, maxStops) {
		header, _ := skipBlankLines(text, run.used)
		count, at := cleanMoveCount(text, header)
		if at == 0 || count > (len(text)-at)/2 {
			break
		}
		b.moves = reserve(b.moves, (len(text)-at)/2+moveSlack)
		run.moves, run.first = b.moves[len(b.moves):cap(b.moves)], 0
		stops := scanMoves(text, at, run.moves, &b.stops, wanted)
		run.addCases(stops, b)
		b.moves = b.moves[:len(b.moves)+run.first]
		if run.used < at || len(stops) < wanted {
			break
		}
	}
	return run.used, run.line
}

// A kingRun makes cases of scanned moves.
type kingRun struct {
	text       []byte
	used, line int // where the last case ends
	moves      []king.Move
	first      int // the next case's first move
}

// addCases goes on for as long as each case has the moves that its header declares.
func (r *kingRun) addCases(stops []stop, b *Batch[king.Case]) {
	b.Cases, b.lines = slices.Grow(b.Cases, len(stops)), slices.Grow(b.lines, len(stops))
	for len(stops) > 0 {
		n := r.usualCases(stops, b.Cases[len(b.Cases):cap(b.Cases)], b.lines[len(b.lines):cap(b.lines)])
		b.Cases = b.Cases[:len(b.Cases)+n]
		b.lines = b.lines[:len(b.lines)+n]
		stops = stops[n:]
		if len(stops) == 0 || !r.addCase(stops[0], b) {
			return
		}
		stops = stops[1:]
	}
}

// addCase adds the case that ends at the stop, and reports whether the run may go on.
func (r *kingRun) addCase(s stop, b *Batch[king.Case]) bool {
	header, blanks := skipBlankLines(r.text, r.used)
	end, last := s.lineStart(r.text)
	if end <= header {
		return true // it is the stop of a blank line, or of the header after one
	}
	count, at := cleanMoveCount(r.text, header)
	k, stone, isClean := cleanSquares(wordAt(r.text, header))
	if at == 0 || !isClean || count != last-r.first {
		return false
	}
	b.Cases = append(b.Cases, king.Case{King: k, Stone: stone, Moves: r.moves[r.first:last:last]})
	b.lines = append(b.lines, r.line+blanks)
	r.used, r.line, r.first = end, r.line+blanks+1+count, last
	return true
}

// usualCases is a faster addCase for many stops. It takes cases for as long as each follows the one
// before with no blank line, and declares a number of moves with two digits. It returns how many
// cases it stored.
func (r *kingRun) usualCases(stops []stop, cases []king.Case, lines []int) int {
	const (
		digitBits = 0x0f0f
		sixes     = 0x0606 // carries out of a digit above 9
	)
	cases, lines = cases[:len(stops)], lines[:len(stops)]
	text := unsafe.Pointer(unsafe.SliceData(r.text))
	for i, s := range stops {
		if int(s.at)-r.used < 16 { // which keeps the loads within the text
			return i
		}
		header, ending := loadWord(text, r.used), uint16(loadWord(text, r.used+8))
		digits := header>>48 ^ 0x3030
		count := int(digits&15*10 + digits>>8)
		k, stone, isClean := cleanSquares(header)
		if !isClean || (digits|(digits+sixes))&^digitBits != 0 || byte(ending) != '\n' && ending != '\r'|'\n'<<8 {
			return i
		}
		end := int(s.at) - int(loadWord(text, int(s.at)-8)>>62&1) // as in stop.lineStart
		if *(*byte)(unsafe.Add(text, end-1)) != '\n' || int(s.moves) != r.first+count {
			return i
		}
		c := &cases[i]
		c.King, c.Stone, c.Moves, lines[i] = k, stone, r.moves[r.first:s.moves:s.moves], r.line
		r.used, r.line, r.first = end, r.line+1+count, int(s.moves)
	}
	return len(stops)
}

// cleanSquares reads the start of a header from the low bytes of a word.
func cleanSquares(word uint64) (k, stone king.Square, isClean bool) {
	const (
		template   = 0x20_3141_20_3141 // "A1 A1 "
		squareBits = 0xffff_00_0707_00_0707
	)
	x := word - template // a byte below the template's borrows, which leaves high bits set in it
	squares := x | x>>5
	k, stone = king.Square(squares&63), king.Square(squares>>24&63)
	return k, stone, x&^squareBits == 0 && k != stone
}

// cleanMoveCount reads the rest of a header.
func cleanMoveCount(text []byte, header int) (count, end int) {
	declared, at := cleanNumber(text, header+len("A1 A2 "))
	if declared < 0 || declared > king.MaxMoves {
		return 0, 0
	}
	return int(declared), lineEnd(text, at)
}
