// Package blocks counts how often each block of source code runs, by reading Go's
// coverage counters from inside a program that was built with them.
//
// The counts are exact and do not depend on the machine's load. They do not see into
// assembly or into packages built without counters, and say nothing of what a
// block costs: a mispredicted branch or a cache miss counts as any other.
package blocks

import (
	"bytes"
	"fmt"
	"runtime/coverage"
	"strings"
)

// BuildFlags returns the flags with which "go build" puts counters into the packages
// that the patterns match. One must match the main package, or no counter can be read;
// and no file of those packages may come from an overlay, which Go's cover tool ignores.
func BuildFlags(patterns ...string) []string {
	// Package runtime/coverage reads only atomic counters.
	return []string{"-cover", "-covermode=atomic", "-coverpkg=" + strings.Join(patterns, ",")}
}

// A Block is a run of statements with no branch.
type Block struct {
	Package      string // the import path
	File         string // without its folder
	Function     string
	Line, Column int // a block in braces starts at the opening one
	Statements   int
}

// A Reader reads the counters of this process. They are shared by all goroutines.
type Reader struct {
	Blocks []Block

	first  [][]int // by package and function, the index of its first block
	buffer bytes.Buffer
}

// NewReader returns an error if this program was not built with [BuildFlags].
func NewReader() (*Reader, error) {
	r := new(Reader)
	if err := coverage.WriteMeta(&r.buffer); err != nil {
		return nil, fmt.Errorf("cannot count blocks: %w", err)
	}
	return r, r.decodeBlocks(r.buffer.Bytes())
}

// Count returns how often each of r.Blocks runs during work. A count wraps round at 2³².
func (r *Reader) Count(work func() error) ([]uint32, error) {
	if err := coverage.ClearCounters(); err != nil {
		return nil, fmt.Errorf("cannot count blocks: %w", err)
	}
	if err := work(); err != nil {
		return nil, err
	}
	r.buffer.Reset()
	if err := coverage.WriteCounters(&r.buffer); err != nil {
		return nil, fmt.Errorf("cannot count blocks: %w", err)
	}
	return r.decodeCounts(r.buffer.Bytes())
}
