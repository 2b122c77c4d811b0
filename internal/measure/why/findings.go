// Package why explains profiles. Of one build it says which functions and lines take the time and allocate the
// memory, and sets their source beside their machine code. Of two builds it says which edit made the difference.
//
// Whatever it says of the compiler's decisions is read from the binaries that were profiled. The compiler's own
// messages add only names and reasons.
//
// Throughout, "own" code is all that is not in the standard library. A sample belongs to the innermost line of own
// code on its stack, so the time of an allocation or a copy stands on the line that asked for it.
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
	Hot       *Hot       `json:"hot,omitempty"`

	// Compared says that the build was set against the baseline's, and Changes are the compiler's decisions that
	// differ. Difference is nil if no machine code differs on the measured path. It is nil too in the findings of
	// release e715e79, whose Changes were not checked against both binaries.
	Compared   bool        `json:"compared,omitempty"`
	Difference *Difference `json:"difference,omitempty"`
	Changes    []Change    `json:"changes,omitempty"`

	// Blocks is how many blocks of Go source one op executes, or 0 if they were not counted.
	Blocks float64 `json:"blocks_per_op,omitempty"`
	// Countable is how many of the samples fell in such source: not in assembly, tests or the standard library.
	Countable int      `json:"countable,omitempty"`
	Binary    string   `json:"binary,omitempty"` // its path from the result folder, if it was kept
	Notes     []string `json:"notes,omitempty"`  // what could not be found out, and why
}

// A Function is a compiled function, with the lines of whatever was inlined into it.
type Function struct {
	Name    string `json:"name"`
	Samples int    `json:"samples"`
	Lines   []Line `json:"lines"`
}

// A Place is a line of source.
type Place struct {
	File     string `json:"file"` // from the top of the repository; in a dependency, from its import path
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

// Hot says where the time of a CPU profile goes, or the bytes of an allocation profile. The costliest come first.
type Hot struct {
	Functions []Cost `json:"functions,omitempty"`
	Lines     []Cost `json:"lines,omitempty"`
	// Collector is the share of the time that the garbage collector took in the background, which is on no line.
	Collector float64 `json:"collector_share,omitempty"`
}

// A Cost is a line's or a function's part of a profile. A function stands at its first line.
type Cost struct {
	Place
	Share float64 `json:"share"`
	// Within is the function of the standard library in which most of a line's time goes, if there is one.
	Within string `json:"within,omitempty"`
}

// A Difference says where the time of an op went from the baseline's build to this one. Every figure is this
// build's less the baseline's, for one op, so a gain is negative.
type Difference struct {
	Ns     float64 `json:"ns_per_op,omitempty"` // 0 if only the allocations were found to differ
	Causes []Cause `json:"functions,omitempty"` // those that point the way of Ns first, and the largest first
	// Collector is the change in the garbage collector's background work, or 0 if that is within noise.
	Collector   float64 `json:"collector_ns_per_op,omitempty"`
	Unexplained float64 `json:"unexplained_ns_per_op,omitempty"` // Ns less the Causes and the Collector
	// Edited are the functions on the measured path whose source and machine code both differ, the costliest first.
	Edited      []string           `json:"edited,omitempty"`
	Allocations []AllocationChange `json:"allocations,omitempty"`
}

// A Cause is a function that gained or lost time. An edited function answers for all that it calls, down to the
// next edited function. A function that was not edited answers only for its own lines.
type Cause struct {
	Function string  `json:"function"`
	File     string  `json:"file"`
	Ns       float64 `json:"ns_per_op"`
	Margin   float64 `json:"margin_ns_per_op"` // half of the 95% interval that the number of samples leaves

	// Edit is a changed line of the function, or nil if it has none. Through says that the time comes through that
	// line. Otherwise the time is on unchanged lines, and Edit is the nearest change.
	Edit    *Spot `json:"edit,omitempty"`
	Through bool  `json:"through,omitempty"`
	// Within is the function beneath this one whose own lines hold most of Ns, if there is one.
	Within string `json:"within,omitempty"`
	// Hottest is the line other than Edit that holds the largest part of Ns, if it stands out.
	Hottest *Spot `json:"hottest,omitempty"`
}

// A Spot is a line in one of two builds.
type Spot struct {
	Place
	Gone bool    `json:"gone,omitempty"` // the place is in the baseline's source
	Ns   float64 `json:"ns_per_op,omitempty"`
}

// An AllocationChange is a line that allocates more or less than it did.
type AllocationChange struct {
	Spot
	Bytes float64 `json:"bytes_per_op"`
	// Count is 0 where it is not known: Go's profile misses objects under 16 bytes that share a block.
	Count float64 `json:"allocs_per_op,omitempty"`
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
