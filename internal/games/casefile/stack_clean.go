package casefile

import (
	"bytes"
	"encoding/binary"
	"slices"
	"unsafe"

	"github.com/boardbench/boardbench/engines/stack"
)

// maxCleanSize is the largest board that the clean path takes.
const maxCleanSize = 32

// findStackHeader looks for a line of two numbers.
func findStackHeader(text []byte) int {
	const reach = 4 << 10
	for at := 0; at < reach; {
		n := bytes.IndexByte(text[at:], '\n')
		if n < 0 {
			break
		}
		at += n + 1
		_, _, end := cleanStackHeader(text, at)
		if end > at {
			return at
		}
	}
	return -1
}

func cleanStackCases(text []byte, line int, b *Batch[stack.Case]) (used, nextLine int) {
	for {
		at, blanks := skipBlankLines(text, used)
		c, pieces, at := cleanStackHeader(text, at)
		cells := c.Size * c.Size
		// The last word of the board may reach past it. A piece's line is long enough to cover that.
		if at == 0 || len(text)-at < 2*cells+len("1 1 1\n") {
			return used, line
		}
		if cap(b.cells)-len(b.cells) < cells+3 || cap(b.pieces)-len(b.pieces) < pieces {
			// Make room for a block of cases like this one at once.
			alike := (len(text)-at)/(2*cells+6*pieces) + 1
			b.cells, b.pieces = reserve(b.cells, alike*cells+3), reserve(b.pieces, alike*pieces)
			b.Cases, b.Lines = slices.Grow(b.Cases, alike), slices.Grow(b.Lines, alike)
		}
		if !cleanBoard(text[at:], b.whiteBoard(c.Size), cells, b.cells[len(b.cells):cap(b.cells)]) {
			return used, line
		}
		c.Cells = b.cells[len(b.cells):][:cells:cells]
		c.Pieces = b.pieces[len(b.pieces):][:pieces:pieces]
		at = cleanPieces(text, at+2*cells, c.Size, c.Pieces)
		if at == 0 {
			return used, line
		}
		b.cells, b.pieces = b.cells[:len(b.cells)+cells], b.pieces[:len(b.pieces)+pieces]
		b.Cases, b.Lines = append(b.Cases, c), append(b.Lines, line+blanks)
		used, line = at, line+blanks+1+c.Size+pieces
	}
}

func skipBlankLines(text []byte, at int) (end, lines int) {
	for end = at; end < len(text) && text[end] == '\n'; {
		end++
	}
	return end, end - at
}

// cleanNumber reads the digits at text[at:]. It returns -1 if there are none, or
// so many that they might overflow.
func cleanNumber(text []byte, at int) (n int64, end int) {
	const safeDigits = 18
	for end = at; end < len(text) && isDigit(text[end]); end++ {
		n = n*10 + int64(text[end]-'0')
	}
	if end == at || end-at > safeDigits || end == len(text) {
		return -1, at
	}
	return n, end
}

// cleanStackHeader reads a header line. end is 0 if it is not clean.
func cleanStackHeader(text []byte, at int) (c stack.Case, pieces, end int) {
	size, at := cleanNumber(text, at)
	if size < 1 || size > maxCleanSize || text[at] != ' ' {
		return c, 0, 0
	}
	count, at := cleanNumber(text, at+1)
	if count < 1 || count > size*size {
		return c, 0, 0
	}
	height, turns := int64(stack.JudgeStack), int64(stack.JudgeTurns)
	if text[at] != '\n' {
		height, at = cleanOption(text, at, " stack=", height)
		turns, at = cleanOption(text, at, " turns=", turns)
		if height < stack.MinStack || height > stack.MaxStack || turns < 1 || text[at] != '\n' {
			return c, 0, 0
		}
	}
	return stack.Case{Size: int(size), Stack: int(height), Turns: turns}, int(count), at + 1
}

func cleanOption(text []byte, at int, name string, otherwise int64) (n int64, end int) {
	if !bytes.HasPrefix(text[at:], []byte(name)) {
		return otherwise, at
	}
	return cleanNumber(text, at+len(name))
}

// whiteBoard returns the text of a white board, as words of eight bytes.
func (s *store) whiteBoard(size int) []uint64 {
	if s.whiteBoards[size] == nil {
		row := bytes.Repeat([]byte("0 "), size)
		row[len(row)-1] = '\n'
		for word := range slices.Chunk(bytes.Repeat(row, size), 8) {
			s.whiteBoards[size] = append(s.whiteBoards[size], paddedWord(word))
		}
	}
	return s.whiteBoards[size]
}

func paddedWord(text []byte) uint64 {
	var word [8]byte
	copy(word[:], text)
	return binary.LittleEndian.Uint64(word[:])
}

// cleanBoard reads four cells a word: where the text is clean, all that differs
// from a white board is the colours. It may write three cells too many.
func cleanBoard(text []byte, white []uint64, cells int, colours []stack.Colour) bool {
	const colourBits = 0x0003_0003_0003_0003
	text = text[:8*len(white)]
	out := unsafe.Slice((*byte)(unsafe.SliceData(colours)), len(colours))[:4*len(white)]
	var seen, threes, x uint64
	for i, word := range white {
		seen, threes = seen|x, threes|x&(x>>1)
		x = binary.LittleEndian.Uint64(text[8*i:8*i+8]) ^ word
		pairs := x | x>>8
		binary.LittleEndian.PutUint32(out[4*i:4*i+4], uint32(pairs&0xffff|pairs>>16&0xffff0000))
	}
	x &= 1<<(16*(cells-4*(len(white)-1))) - 1
	return (seen|x)&^colourBits|threes|x&(x>>1) == 0
}

// cleanPieces reads the pieces' lines and returns their end, or 0 if they are not
// clean. Whether a number has one digit or two is random, so it is not a branch.
func cleanPieces(text []byte, at, size int, pieces []stack.Piece) int {
	const (
		template   = 0x0a_30_20_3030_20_3030 // "00 00 0\n"
		digitBits  = 0x00_0f_00_0f0f_00_0f0f
		sixes      = 0x00_00_00_0606_00_0606 // carries out of a digit above 9
		firstThree = 1<<24 - 1
	)
	var taken [maxCleanSize]uint32
	for i := range pieces {
		var word uint64
		if at+8 <= len(text) {
			word = binary.LittleEndian.Uint64(text[at:])
		} else {
			word = paddedWord(text[at:])
		}
		// A digit has bit 4 set and a space does not. Pad each short number with a zero.
		shortRow := ^word >> 12 & 1
		word = word<<(shortRow<<3&8) | -shortRow&'0'
		shortCol := ^word >> 36 & 1
		word = word&firstThree | (word&^firstThree)<<(shortCol<<3&8) | -shortCol&('0'<<24)
		at += int(8 - shortRow - shortCol)

		x := word ^ template
		numbers := (x*10 + x>>8) // each pair of digits, in the byte of its first
		row, col, dir := numbers&0xff-1, numbers>>24&0xff-1, x>>48-1
		if (x|(x+sixes))&^digitBits != 0 || row >= uint64(size) || col >= uint64(size) || dir > uint64(stack.Down) {
			return 0
		}
		if taken[row%maxCleanSize]>>(col%maxCleanSize)&1 != 0 {
			return 0
		}
		taken[row%maxCleanSize] |= 1 << (col % maxCleanSize)
		pieces[i] = stack.Piece{Row: uint16(row), Col: uint16(col), Dir: stack.Direction(dir)}
	}
	return at
}
