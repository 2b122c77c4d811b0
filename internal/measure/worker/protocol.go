// Package worker plays engines in a fresh process, on orders from the one that
// compares them.
//
// The two may be built from different revisions, so the protocol only grows: JSON
// ignores fields that one side lacks, and a change of meaning needs a new version.
// Cases travel as text for the same reason.
package worker

import "time"

const protocolVersion = 1

// A hello is the first message each way.
type hello struct {
	Version int
	Cases   []byte
	Layout  uint64 // seeds the padding of the heap

	Harness string        `json:",omitempty"` // from the worker: how the names of its own functions start
	Outside []Description `json:",omitempty"` // from the worker
}

// A Description is an engine that only the worker has been linked with.
type Description struct{ Name, Idea, Unavailable string }

type operation int

const (
	opCheck operation = iota + 1
	opPlay
	opProfile
	opCount
	opAnswer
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
	Mode      Mode
	Length    time.Duration // of a profile
	Cases     []byte        `json:",omitempty"` // to answer, in place of those of the hello
}

// A Reply is what came of a job.
type Reply struct {
	Failure string

	Declined string   // of a check: why the engine does not play these cases
	Digests  []uint64 // of a check: one for each case's answer and final state

	Passes        int
	Elapsed       time.Duration // of all passes together, by package clock
	Bytes, Allocs uint64

	Profile []byte
	Blocks  uint64 `json:",omitempty"` // of a count

	Answers []string `json:",omitempty"` // the text of each result; "" for a case that is declined
}
