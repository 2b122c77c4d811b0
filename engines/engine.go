// Package engines defines the one interface behind which every engine plays.
//
// It knows no game. The cases and results are in packages stack and king, the
// engines that ship with boardbench are listed in package catalog, and package
// enginetest holds any engine to the contract stated here.
package engines

import "context"

// An Engine plays cases of type C and reports results of type R.
//
// An instance owns its scratch memory and serves one goroutine at a time. Once
// it has played a batch, playing that batch again allocates nothing, unless its
// Spec says so. It never remembers a result from one Run to the next.
type Engine[C, R any] interface {
	// Accept returns nil, or the reason why this engine cannot play c. An engine
	// declines what it cannot hold; it does not hand the case to another one.
	Accept(c *C) error

	// Run plays cases[i] and stores its answer and full final state in out[i].
	//
	// The cases are valid, accepted and read-only. out is as long as cases and may
	// hold anything: Run overwrites it, and reuses its memory. Run looks at ctx
	// after a bounded amount of work and returns ctx.Err() once it is done; out is
	// then undefined, and the engine can be used again.
	Run(ctx context.Context, cases []C, out []R) error
}

// A Spec describes an engine and makes instances of it.
type Spec[C, R any] struct {
	// Name selects the engine on the command line and in benchmark names.
	Name string
	// Idea says in one line how the engine works.
	Idea string
	// Available returns nil, or what this machine or build lacks. Leave it nil
	// for an engine that runs everywhere.
	Available func() error
	// Allocates declares that the engine allocates even when it plays a batch again.
	// enginetest then allows it, and its times include the garbage collector's.
	Allocates bool
	// New returns a fresh instance. Call it only if Usable returns nil.
	New func() Engine[C, R]
}

// Usable returns nil if the engine can run here, or else the reason.
func (s Spec[C, R]) Usable() error {
	if s.Available == nil {
		return nil
	}
	return s.Available()
}
