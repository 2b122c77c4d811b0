package casefile

import (
	"encoding/binary"
	"slices"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/internal/simd"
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

func cleanKingCases(text []byte, line int, b *Batch[king.Case]) (used, nextLine int) {
	const (
		template   = 0x20_3141_20_3141 // "A1 A1 "
		squareBits = 0x00_0707_00_0707
	)
	// Copies, which spare the loop its write barriers.
	cases, lines, free := b.Cases, b.Lines, b.moves[len(b.moves):cap(b.moves)]
	for {
		at, blanks := skipBlankLines(text, used)
		if len(text)-at < 8 {
			break
		}
		// A byte below the template's borrows, which leaves high bits set in it.
		squares := (binary.LittleEndian.Uint64(text[at:]) - template) & (1<<48 - 1)
		k, stone := king.Square(squares&7|squares>>5&56), king.Square(squares>>24&7|squares>>29&56)
		declared, at := cleanNumber(text, at+6)
		if squares&^squareBits != 0 || k == stone || uint64(declared) > uint64(len(text)-at)/2 || text[at] != '\n' {
			break
		}
		count := int(declared)
		if len(free) < count+moveSlack {
			// Make room for a block of cases like this one at once.
			alike := (len(text)-at)/(8+2*count) + 1
			b.moves = reserve(b.moves[:cap(b.moves)], alike*count+moveSlack)
			cases, lines, free = slices.Grow(cases, alike), slices.Grow(lines, alike), b.moves[:cap(b.moves)]
		}
		at, read := at+1, 0
		if hasVectorMoves && count > 0 && len(text)-at >= vectorBlock {
			var length int
			length, read = scanMoves(&text[at], len(text)-at, &free[0], count)
			at += length
		}
		if read < count {
			var more int
			at, more = cleanMoves(text, at, free[read:], count-read)
			if read+more < count {
				break
			}
		}
		cases = append(cases, king.Case{King: k, Stone: stone, Moves: free[:count:count]})
		lines = append(lines, line+blanks)
		used, line, free = at, line+blanks+1+count, free[count:]
	}
	b.Cases, b.Lines, b.moves = cases, lines, b.moves[:cap(b.moves)-len(free)]
	return used, line
}

const (
	vectorBlock = 64 // the text that scanMoves reads at a time
	moveSlack   = 40 // how far it may write past the moves that it reads
)

var hasVectorMoves = simd.CanParse()

// cleanMoves reads up to want clean lines of moves from text[at:], which starts
// a line. It returns where they end and how many there are.
func cleanMoves(text []byte, at int, moves []king.Move, want int) (end, n int) {
	for n < want && at < len(text) {
		// The vector kernel looks two bytes back, and stops near the end of the text.
		if hasVectorMoves && at >= 2 && len(text)-at >= vectorBlock {
			used, read := scanMoves(&text[at], len(text)-at, &moves[n], want-n)
			at, n = at+used, n+read
			if n == want {
				break
			}
		}
		var line uint32
		if at+4 <= len(text) {
			line = binary.LittleEndian.Uint32(text[at:])
		} else {
			line = uint32(paddedWord(text[at:]))
		}
		move, length := cleanMove(line)
		if length == 0 {
			break
		}
		moves[n] = move
		at, n = at+length, n+1
	}
	return at, n
}

// moveLines holds the eight lines at the slots that moveHash gives them.
var moveLines = [8]struct {
	line uint32
	move king.Move
}{
	{'L' | 'B'<<8 | '\n'<<16, king.LB},
	{'L' | 'T'<<8 | '\n'<<16, king.LT},
	{'R' | '\n'<<8, king.R},
	{'R' | 'B'<<8 | '\n'<<16, king.RB},
	{'B' | '\n'<<8, king.B},
	{'R' | 'T'<<8 | '\n'<<16, king.RT},
	{'T' | '\n'<<8, king.T},
	{'L' | '\n'<<8, king.L},
}

const moveHash = 0xbcc99ae9

// cleanMove reads the line in the low bytes of a word. Its length is 0 if it is no move.
func cleanMove(word uint32) (move king.Move, length int) {
	long := word >> 14 & 1 // a letter has bit 6 set and a line break does not
	line := word & (0xffff | -long&0xff0000)
	slot := &moveLines[line*moveHash>>29]
	if slot.line != line {
		return 0, 0
	}
	return slot.move, int(2 + long)
}
