// Package casefile is the one reader of cases.
//
// It has two paths. The clean one takes whole cases in the form that gen writes,
// with any blanks or CR at the ends of lines, and is built for speed. Wherever it stops,
// the tolerant one goes on token by token: it knows every form that people save, and
// words every error. At the next case the clean path gets another try.
//
// A file is read in blocks, and several goroutines can each read and parse a block at once.
// Only the few lines where two blocks meet are parsed in the order of the file.
//
// docs/games.md gives the format.
package casefile

import (
	"encoding/binary"
	"fmt"
	"unsafe"

	"github.com/boardbench/boardbench/engines/king"
	"github.com/boardbench/boardbench/engines/stack"
)

// A Syntax is the text format of one kind of case.
type Syntax[C any] struct {
	// blockSize is how much text makes one batch.
	blockSize int
	// findHeader returns the offset of a line early in text that probably starts a case, or -1.
	findHeader func(text []byte) int
	// clean adds the clean cases at the start of text to b. It returns the bytes
	// that they take and the line after them, given the line on which text starts.
	clean func(text []byte, line int, b *Batch[C]) (used, nextLine int)
	// newGrammar returns the tolerant path.
	newGrammar func(strict bool) grammar[C]
	// clone copies a case out of its batch, and join adds a later segment to the copy.
	clone func(*C) C
	join  func(whole, segment *C)
}

// A Batch is a run of consecutive cases. Reading into it again reuses their memory.
type Batch[C any] struct {
	Index  int // from 0, in the order of the file
	Bytes  int // of text behind this batch
	Cases  []C
	Claims []Claim

	// A very long case comes in segments, so that it need not fit in memory.
	// Continues says that the first case carries on from the end of the batch
	// before; Unfinished says that the last case goes on in a later batch.
	Continues, Unfinished bool

	text  []byte
	lines []int // on which each case starts, but for those of the run

	// Most cases are parsed ahead of their turn, into run. The memory of the others is kept in
	// spare while Cases points into the run.
	run   cleanRun[C]
	spare []C
	store
}

// Line returns the line on which Cases[i] starts.
func (b *Batch[C]) Line(i int) int {
	run := &b.run
	switch {
	case !run.isUsed || i < run.firstCase:
		return b.lines[i]
	case i < run.firstCase+len(run.starts):
		return run.firstLine + run.starts[i-run.firstCase]
	}
	return b.lines[i-len(run.starts)]
}

// A store is the memory behind the cases of a batch.
type store struct {
	cells  []stack.Colour
	pieces []stack.Piece
	moves  []king.Move
	stops  stopList
}

func (b *Batch[C]) reset() {
	if b.run.isUsed {
		b.Cases = b.spare
	}
	b.Cases = b.Cases[:0]
	b.lines = b.lines[:0]
	b.Claims = b.Claims[:0]
	b.Continues, b.Unfinished = false, false
	b.run = cleanRun[C]{cases: b.run.cases[:0], starts: b.run.starts[:0]}
	b.cells = b.cells[:0]
	b.pieces = b.pieces[:0]
	b.moves = b.moves[:0]
}

// reserve makes room for n more elements. What the list holds is not copied: the
// cases that point into it keep it alive.
func reserve[T any](list []T, n int) []T {
	if cap(list)-len(list) >= n {
		return list
	}
	return make([]T, 0, max(n, 2*cap(list)))
}

// keep copies items to the end of the list and returns the copy.
func keep[T any](list *[]T, items []T) []T {
	*list = append(reserve(*list, len(items)), items...)
	return (*list)[len(*list)-len(items) : len(*list) : len(*list)]
}

// A Claim is an expected answer that was pasted beneath a case.
type Claim struct {
	Case   int // index in the batch, or -1 for the last case of an earlier batch
	Line   int
	Answer string // as the judge would print it
}

// An Error is a fault in the input.
type Error struct {
	File  string
	Line  int
	Cause error
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Cause) }
func (e *Error) Unwrap() error { return e.Cause }

// The functions of the clean path take an offset in the text and return the
// offset after what they read. That is never 0, so 0 says that the text is not clean.

// lineEnd reads any blanks and then an LF or a CRLF.
func lineEnd(text []byte, at int) (end int) {
	for ; at < len(text); at++ {
		c := text[at]
		if c == '\n' {
			return at + 1
		}
		if c != ' ' && c != '\t' && (c != '\r' || at+1 == len(text) || text[at+1] != '\n') {
			break
		}
	}
	return 0
}

func skipBlankLines(text []byte, at int) (end, lines int) {
	for at < len(text) && text[at] <= ' ' {
		next := lineEnd(text, at)
		if next == 0 {
			break
		}
		at, lines = next, lines+1
	}
	return at, lines
}

// cleanNumber reads digits, which must be followed by more text. It returns -1
// and at if there are none, or so many that they might overflow.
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

// wordAt returns eight bytes of text, the first in the lowest bits, with zeros past its end.
func wordAt(text []byte, at int) uint64 {
	if at+8 <= len(text) {
		return binary.LittleEndian.Uint64(text[at : at+8])
	}
	var word [8]byte
	copy(word[:], text[at:])
	return binary.LittleEndian.Uint64(word[:])
}

// loadWord returns the eight bytes from text+at, the first lowest. The caller has checked its bounds beforehand.
func loadWord(text unsafe.Pointer, at int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(text, at))[:])
}

// storeWord writes eight bytes, the lowest first. The caller has checked its bounds beforehand.
func storeWord(to unsafe.Pointer, at int, word uint64) {
	binary.LittleEndian.PutUint64((*[8]byte)(unsafe.Add(to, at))[:], word)
}
