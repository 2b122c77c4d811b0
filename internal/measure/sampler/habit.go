package sampler

import (
	"math"
	"time"
)

// A habit is how a benchmark behaves, and so how it must be played for its steady state to show.
type habit struct {
	steadyTime float64       // nanoseconds on the timer for an op, in a usual slice of the steady state
	opTime     float64       // nanoseconds that an op takes, with whatever goes untimed between ops
	ops        int           // in a slice
	parts      int           // into which the rounds may cut that slice: 1, 2 or 4
	warmUp     int           // ops
	start      time.Duration // until a new process has played its first op
	overhead   time.Duration // of each slice, besides its ops

	// cycle is the ops from one rare cost to the next, such as a flush, or 0 if none was seen.
	cycle int
	// collection is the cost of a collection, if the collector matters, and between the ops from one to the next.
	collection time.Duration
	between    int

	hasGoroutines bool // besides the one that runs the benchmark
	loops         bool // a b.Loop goes on from slice to slice
	ignoresN      bool // a call takes the same time whatever b.N is
	subtracts     bool // each call pays for a set-up that the timer includes
	needsWall     bool // its CPU time would mislead
	needsAll      bool // it would be the slower for being kept on one core
	ownsTime      bool // it reports its own ns/op
	noTime        bool // it reports an ns/op of 0, which is how a benchmark withholds its time

	peakBytes int64
	cautions  []string
}

// shortSlice returns the ops in a slice of the rounds. A core's speed can halve from one millisecond to the next, and
// the shorter the slices, the more evenly the contenders share in that. So a plain benchmark gets a part of the scout's.
// In a still shorter slice, switching processes and refilling the caches would count for over 2%.
func (h *habit) shortSlice() int {
	if h.worksOn() { // stopping and waking its threads costs each slice tens of microseconds
		return max(1, h.ops/min(h.parts, 2))
	}
	return max(1, h.ops/h.parts)
}

// worksOn reports whether a process has work for other threads all the time: goroutines of its own, or the sweeping
// of a large heap.
func (h *habit) worksOn() bool { return h.hasGoroutines || h.collection > sliceTime }

// busyCollector is the collector's share of the time above which a process is stopped while it waits.
// Marking ends within a slice, but sweeping would go on in other contenders' slices, and be charged to nobody.
const busyCollector = 0.02

// collectorShare returns about what part of the time goes to collections.
func (h *habit) collectorShare() float64 {
	return float64(h.collection) / max(1, float64(h.between)*h.opTime)
}

// life returns how many slices of so many ops a process had best play, and how many it must.
func (h *habit) life(ops int, affordable time.Duration) (wished, needed float64) {
	perSlice := h.opTime*float64(ops) + float64(h.overhead)
	// One collection more or less is to move a process's time by little.
	wish := max(usualLife, 2*h.start, 25*h.collection)
	wished = float64(max(shortestLife, min(wish, affordable-h.start))) / perSlice

	// The processes begin at different phases of the collector, so together they span several of its cycles.
	cycle, between := float64(h.cycle)/float64(ops), float64(h.between)/float64(ops)
	switch share := h.collectorShare(); {
	case share > 0.1:
		cycle = max(cycle, between)
	case share > 0.01:
		needed = between / 2
	}
	// A life of whole cycles holds the same number of rare costs wherever it begins.
	if cycle > 0 {
		needed = max(needed, cycle*max(1, math.Round(wished/cycle)))
	}
	return wished, min(needed, float64(longestLife)/perSlice)
}
