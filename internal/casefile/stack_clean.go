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
		if at == 0 || len(text)-at < 2*cells {
			return used, line
		}
		if cap(b.cells)-len(b.cells) < cells+rowSlack || cap(b.pieces)-len(b.pieces) < pieces {
			// Make room for a block of cases like this one at once.
			alike := (len(text)-at)/(2*cells+6*pieces) + 1
			b.cells, b.pieces = reserve(b.cells, alike*cells+rowSlack), reserve(b.pieces, alike*pieces)
			b.Cases, b.lines = slices.Grow(b.Cases, alike), slices.Grow(b.lines, alike)
		}
		at = cleanBoard(text, at, c.Size, b.cells[len(b.cells):][:cells+rowSlack])
		if at == 0 {
			return used, line
		}
		c.Cells = b.cells[len(b.cells):][:cells:cells]
		c.Pieces = b.pieces[len(b.pieces):][:pieces:pieces]
		at = cleanPieces(text, at, c.Size, c.Pieces)
		if at == 0 {
			return used, line
		}
		b.cells, b.pieces = b.cells[:len(b.cells)+cells], b.pieces[:len(b.pieces)+pieces]
		b.Cases, b.lines = append(b.Cases, c), append(b.lines, line+blanks)
		used, line = at, line+blanks+1+c.Size+pieces
	}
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
		if height < stack.MinStack || height > stack.MaxStack || turns < 1 {
			return c, 0, 0
		}
	}
	return stack.Case{Size: int(size), Stack: int(height), Turns: turns}, int(count), lineEnd(text, at)
}

func cleanOption(text []byte, at int, name string, otherwise int64) (n int64, end int) {
	if !bytes.HasPrefix(text[at:], []byte(name)) {
		return otherwise, at
	}
	return cleanNumber(text, at+len(name))
}

const (
	rowVector = 32              // the text that readRowVectors takes at a time
	rowSlack  = rowVector/2 - 1 // how far a board's reader may write past the last row
)

func cleanBoard(text []byte, at, size int, colours []stack.Colour) (end int) {
	width := lineEnd(text, at+2*size-1) - at
	end = at + size*width
	fitsVectors := hasVectors && 0 < width && width <= rowVector && end+rowVector <= len(text)
	if fitsVectors && readRowVectors(&text[at], size, width, &colours[0]) {
		return end
	}
	end, rows := cleanRows(text, at, size, colours)
	if rows < size {
		return 0
	}
	return end
}

// cleanRows reads rows of a board until they fill colours, but for rowSlack, or one
// is not clean. It returns where they end and how many there are.
//
// It takes four cells a word: all that clean text has beyond a white row's is the colours.
func cleanRows(text []byte, at, size int, colours []stack.Colour) (end, rows int) {
	const (
		white      = 0x2030_2030_2030_2030 // "0 0 0 0 "
		colourBits = 0x0003_0003_0003_0003
	)
	from, to := unsafe.Pointer(unsafe.SliceData(text)), unsafe.Pointer(unsafe.SliceData(colours))
	// The last word of a row counts as far as its last digit.
	lastWord := (size - 1) &^ 3
	lastBits := ^uint64(0) >> (56 - 16*(size-1-lastWord))
	for cell := 0; cell+size+rowSlack <= len(colours) && at+2*lastWord+8 <= len(text); cell += size {
		var seen uint64 // adding 1 carries a colour of 3 out of colourBits
		for col := 0; col < lastWord; col += 4 {
			x := loadWord(from, at+2*col) ^ white
			seen |= x | (x + colourBits/3)
			putColours(unsafe.Add(to, cell+col), x)
		}
		x := (loadWord(from, at+2*lastWord) ^ white) & lastBits
		putColours(unsafe.Add(to, cell+lastWord), x)
		next := lineEnd(text, at+2*size-1)
		if (seen|x|(x+colourBits/3))&^colourBits != 0 || next == 0 {
			break
		}
		at, rows = next, rows+1
	}
	return at, rows
}

// putColours stores the even bytes of a word whose odd bytes are 0.
func putColours(to unsafe.Pointer, x uint64) {
	pairs := x | x>>8
	binary.LittleEndian.PutUint32((*[4]byte)(to)[:], uint32(pairs&0xffff|pairs>>16&0xffff0000))
}

// cleanPieces reads the pieces' lines. Whether a number has one digit or two is
// random, so it is not a branch.
func cleanPieces(text []byte, at, size int, pieces []stack.Piece) (end int) {
	const (
		template   = 0x00_30_20_3030_20_3030 // "00 00 0"
		digitBits  = 0xff_0f_00_0f0f_00_0f0f
		sixes      = 0x00_00_00_0606_00_0606 // carries out of a digit above 9
		firstThree = 1<<24 - 1
	)
	for i := range pieces {
		word := wordAt(text, at)
		// A digit has bit 4 set and a space does not. Pad each short number with a zero.
		shortRow := ^word >> 12 & 1
		word = word<<(shortRow<<3&8) | -shortRow&'0'
		shortCol := ^word >> 36 & 1
		word = word&firstThree | (word&^firstThree)<<(shortCol<<3&8) | -shortCol&('0'<<24)
		at += int(8 - shortRow - shortCol)

		x := word ^ template
		numbers := x*10 + x>>8 // each pair of digits, in the byte of its first
		row, col, dir := numbers&0xff-1, numbers>>24&0xff-1, x>>48&0xff-1
		if (x|(x+sixes))&^digitBits != 0 || row >= uint64(size) || col >= uint64(size) || dir > uint64(stack.Down) {
			return 0
		}
		if word>>56 != '\n' {
			at = lineEnd(text, at-1)
			if at == 0 {
				return 0
			}
		}
		pieces[i] = stack.Piece{Row: uint16(row), Col: uint16(col), Dir: stack.Direction(dir)}
	}
	if shareCell(pieces) {
		return 0
	}
	return at
}

func shareCell(pieces []stack.Piece) bool {
	var taken [maxCleanSize]uint32
	var shared uint32
	for _, p := range pieces {
		row, bit := &taken[p.Row%maxCleanSize], uint32(1)<<(p.Col%maxCleanSize)
		shared |= *row & bit
		*row |= bit
	}
	return shared != 0
}
