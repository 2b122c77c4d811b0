// Package worker plays engines in a process of their own, on orders from the process that compares
// them or hunts for their worst cases. [Start] is the client's end, and [Main] the worker's.
//
// Each message is one line of JSON. The client sends a hello and the worker answers with its own;
// from then on each request gets one reply.
//
// A worker may be built from another revision than its client, as with --base or --package. So the
// protocol only grows: JSON ignores the fields that one side lacks, and a change of meaning needs
// a new version. Cases travel as text for the same reason.
package worker

import (
	"encoding/binary"
	"iter"
	"time"

	"github.com/boardbench/boardbench/internal/measure/blocks"
)

const protocolVersion = 1

// A clientHello is the first message to the worker.
type clientHello struct {
	Version int
	Cases   []byte // the cases that jobs refer to
	Layout  uint64 // seeds the padding of the heap
}

// A workerHello is the first message from the worker.
type workerHello struct {
	Version int
	Harness string         // how the names of the worker's own functions start
	Outside []Description  `json:",omitempty"`
	Blocks  []blocks.Block `json:",omitempty"` // only from a worker that was built with coverage counters
}

// A Description is an engine that only the worker has been linked with.
type Description struct{ Name, Idea, Unavailable string }

type operation int

const (
	opCheck   operation = 1
	opPlay    operation = 2
	opProfile operation = 3
	opAnswer  operation = 5
	opCount   operation = 6
)

// A Job is a slice of the cases for one engine.
type Job struct {
	Engine       string
	Instance     int // jobs with the same engine and instance share scratch memory
	First, Count int
	Passes       int
}

// A Mode is a kind of profile.
type Mode string

// The modes.
const (
	CPU   Mode = "cpu"
	Alloc Mode = "alloc"
	Trace Mode = "trace"
)

type request struct {
	Operation operation
	Job       Job

	// For a profile.
	Mode   Mode          `json:",omitempty"`
	Length time.Duration `json:",omitempty"`
	Folder string        `json:",omitempty"` // an empty one to record in, which the client removes

	// For answers and counts, which bring their own cases.
	Cases   []byte  `json:",omitempty"`
	Batches [][]int `json:",omitempty"` // each is a list of indexes into Cases, in the order of play
}

// A Reply is what came of a request.
type Reply struct {
	Failure  string // the engine's error or panic
	Declined string // why the engine does not play these cases

	Digests []uint64 // of a check: one for each case's answer and final state

	Passes        int
	Elapsed       time.Duration // of all passes together, by host.Now
	Bytes, Allocs uint64

	Profile []byte   `json:",omitempty"`
	Answers []string `json:",omitempty"` // the text of each result; "" for a case that is declined
	Counts  []Count  `json:",omitempty"` // one for each batch
}

// A Count is what came of playing one batch with coverage counters.
type Count struct {
	Failure  string `json:",omitempty"`
	Declined string `json:",omitempty"`

	// Elapsed is one reading, with the cost of the counters in it: enough to plan with, and no measurement.
	Elapsed time.Duration
	// Packed is a pair of varints, the index and the count, for each block that ran. A hunt reads
	// thousands of Counts a second, and JSON's own numbers would take longer than the engine does.
	Packed []byte
}

func packCounts(counts []uint32) (packed []byte) {
	for block, count := range counts {
		if count > 0 {
			packed = binary.AppendUvarint(packed, uint64(block))
			packed = binary.AppendUvarint(packed, uint64(count))
		}
	}
	return packed
}

// Blocks yields each block that ran, as an index into Process.Blocks, and how often it ran.
func (c Count) Blocks() iter.Seq2[int, uint32] {
	return func(yield func(int, uint32) bool) {
		for rest := c.Packed; len(rest) > 0; {
			block, blockLength := binary.Uvarint(rest)
			count, countLength := binary.Uvarint(rest[blockLength:])
			rest = rest[blockLength+countLength:]
			if !yield(int(block), uint32(count)) {
				return
			}
		}
	}
}
