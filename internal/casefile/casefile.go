// Package casefile is the one reader of cases.
//
// It has two paths. The clean one takes whole cases in the form that gen writes,
// with any blanks or CR at the ends of lines, and is built for speed. Wherever it stops,
// the tolerant one goes on token by token: it knows every form that people save, and
// words every error. At the next case the clean path gets another try.
// docs/games.md gives the format.
package casefile

import (
	"fmt"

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
	Lines  []int // on which each case starts
	Claims []Claim

	// A very long case comes in segments, so that it need not fit in memory.
	// Continues says that the first case carries on from the end of the batch
	// before; Unfinished says that the last case goes on in a later batch.
	Continues, Unfinished bool

	text       []byte
	spareCases []C
	spareLines []int
	store
}

// A store is the memory behind the cases of a batch.
type store struct {
	cells  []stack.Colour
	pieces []stack.Piece
	moves  []king.Move
	stops  stopList
}

func (b *Batch[C]) reset() {
	b.Cases, b.Lines, b.Claims = b.Cases[:0], b.Lines[:0], b.Claims[:0]
	b.Bytes, b.Continues, b.Unfinished = 0, false, false
	b.cells, b.pieces, b.moves = b.cells[:0], b.pieces[:0], b.moves[:0]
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
