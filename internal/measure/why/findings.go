// Package why explains a CPU profile: it sets the source of the hot functions
// beside their machine code, with the samples and the compiler's decisions, and
// says which decisions differ between two builds.
//
// Decisions are read from the binary that was profiled, so they are those that
// were measured, and stand on the line that caused them even where it was inlined.
// The compiler's own messages add the names and the reasons.
package why

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/boardbench/boardbench/internal/fileutil"
)

// Findings are what is kept beside a profile, so that a report needs no source and no toolchain.
type Findings struct {
	Samples   int        `json:"samples"`             // in the whole profile
	Functions []Function `json:"functions,omitempty"` // the hottest, hottest first
	// Compared says that the decisions were set against the baseline's, and Changes are those that differ.
	Compared bool     `json:"compared,omitempty"`
	Changes  []Change `json:"changes,omitempty"`
	// Blocks is how many blocks of Go source one op executes, or 0 if they were not counted.
	Blocks float64 `json:"blocks_per_op,omitempty"`
	// Countable is how many of the samples fell in such source: not in assembly, tests or the standard library.
	Countable int      `json:"countable,omitempty"`
	Binary    string   `json:"binary,omitempty"` // its path from the result folder, if it was kept
	Notes     []string `json:"notes,omitempty"`  // what could not be found out, and why
}

// A Function is a compiled function, with the lines of whatever was inlined into it.
//
// A sample belongs to the innermost instruction outside the standard library, so
// the time of an allocation stands on the line that asked for it.
type Function struct {
	Name    string `json:"name"`
	Samples int    `json:"samples"`
	Lines   []Line `json:"lines"`
}

// A Place is a line of source.
type Place struct {
	File     string `json:"file"` // from the root of its module
	Line     int    `json:"line"`
	Function string `json:"function,omitempty"` // the declaration that holds it, such as "engine.Run"
	Source   string `json:"source,omitempty"`
}

func (p Place) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// A Line is a line of source and what became of it.
type Line struct {
	Place
	Samples   int           `json:"samples,omitempty"`
	Decisions []Decision    `json:"decisions,omitempty"`
	Code      []Instruction `json:"code,omitempty"`
}

// An Instruction is a machine instruction, in the syntax of Go's assembler.
type Instruction struct {
	Offset  int    `json:"at"` // from the start of the function
	Text    string `json:"text"`
	Samples int    `json:"samples,omitempty"`
}

// A Kind is a kind of decision.
type Kind string

// The kinds.
const (
	BoundsCheck Kind = "bounds check"
	Allocation  Kind = "allocation"
	Inlined     Kind = "inlined"
	NotInlined  Kind = "not inlined"
)

// A Decision is one thing that the compiler made of a line.
type Decision struct {
	Kind   Kind   `json:"kind"`
	Callee string `json:"callee,omitempty"`
	Detail string `json:"detail,omitempty"` // the compiler's words, such as "moved to heap: buf"
}

// A Change is a decision that only one of two builds has.
type Change struct {
	Decision
	Place
	// Gone says that the baseline has the decision, and that the place is in the baseline's source.
	Gone bool `json:"gone,omitempty"`
	// Share is the part of its build's samples that fell on the line, or in what it calls.
	Share float64 `json:"share"`
}

func fileBeside(profile string) string { return strings.TrimSuffix(profile, ".pprof") + ".why.json" }

// Write saves the findings beside the profile at the given path.
func (f *Findings) Write(profile string) error {
	text, err := json.Marshal(f)
	if err != nil {
		return err
	}
	return fileutil.Write(fileBeside(profile), append(text, '\n'))
}

// Read returns the findings beside the profile at the given path. They are empty if there are none.
func Read(profile string) (Findings, error) {
	var f Findings
	text, err := os.ReadFile(fileBeside(profile))
	if errors.Is(err, fs.ErrNotExist) {
		return f, nil
	} else if err != nil {
		return f, err
	}
	if err := json.Unmarshal(text, &f); err != nil {
		return Findings{}, fmt.Errorf("%s is damaged: %w", fileBeside(profile), err)
	}
	return f, nil
}
