package why

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// tinyBlock is the size of the blocks into which Go packs small objects without pointers. An allocation profile
// shows only the object that opens a block, and charges the whole block to it.
const tinyBlock = 16

// An allocatingLine is what one line allocates in an op, on each side.
type allocatingLine struct {
	places       [2]Place // the zero Place on a side where it allocates nothing
	function     string
	bytes, count [2]float64
	changed      bool // only one side has the line
	packed       bool // some of its objects may share blocks with other lines' objects
	underEdit    bool // an edited function is on one of its stacks
}

func (l *allocatingLine) change() (bytes, count float64) {
	return l.bytes[work] - l.bytes[base], l.count[work] - l.count[base]
}

// Two counts are equal if they are within this share and this amount of each other. They have no
// noise, but the runtime allocates too, and buffers that grow leave a fraction on each op.
const sameShare, sameAmount = 0.005, 0.1

// CountsDiffer reports whether two counts of an op, such as its allocations, differ by more than such fractions.
func CountsDiffer(was, is float64) bool { return math.Abs(is-was) > max(sameShare*was, sameAmount) }

const mostAllocations = 4

// allocationChanges returns the lines that hold at least a tenth of the change in bytes or in allocations.
func (c *comparison) allocationChanges() (changes []AllocationChange) {
	before, after := c.sides[base], c.sides[work]
	for _, side := range c.sides {
		if side.Allocations == nil && side.BytesPerOp >= 1 {
			return nil // the other side's lines would all look new
		}
	}
	part := func(change, was, is float64) float64 {
		if !CountsDiffer(was, is) || math.Abs(change) < sameAmount {
			return 0
		}
		return change / (is - was)
	}
	parts := map[AllocationChange]float64{}
	for _, line := range pairChanged(c.allocatingLines()) {
		bytes, count := line.change()
		if line.packed {
			count = 0
		}
		ofBytes := part(bytes, before.BytesPerOp, after.BytesPerOp)
		ofCount := part(count, before.AllocsPerOp, after.AllocsPerOp)
		with, against := max(ofBytes, ofCount), -min(ofBytes, ofCount)
		// Which line opens a block shifts when any other line stops or starts filling it.
		doubtful := line.packed && math.Abs(bytes) <= tinyBlock*max(line.count[base], line.count[work]) &&
			(!line.underEdit || ofBytes <= 0)
		if doubtful || with < expected.part && against < surprising.part {
			continue
		}
		change := AllocationChange{Spot: Spot{Place: line.places[work]}, Bytes: bytes, Count: count}
		if line.places[work] == (Place{}) {
			change.Spot = Spot{Place: line.places[base], Gone: true}
		}
		parts[change] = ofBytes + ofCount
	}
	changes = slices.SortedFunc(maps.Keys(parts), func(a, b AllocationChange) int {
		return cmp.Or(cmp.Compare(parts[b], parts[a]), comparePlaces(a.Place, b.Place))
	})
	return changes[:min(mostAllocations, len(changes))]
}

// allocatingLines charges each allocation to the innermost line of own code on its stack.
func (c *comparison) allocatingLines() (lines []*allocatingLine) {
	byID := map[lineID]*allocatingLine{}
	for i, side := range c.sides {
		// The profile's own totals tell how many ops it covers, and whether it missed any object.
		bytes, count := 0.0, 0.0
		for _, s := range c.allocated[i] {
			bytes += s.count * float64(s.size)
			count += s.count
		}
		ops := bytes / side.BytesPerOp
		packs := count/ops < side.AllocsPerOp && CountsDiffer(side.AllocsPerOp, count/ops)
		for _, s := range c.allocated[i] {
			if len(s.frames) == 0 {
				continue
			}
			f := s.frames[0]
			line := byID[f.lineID()]
			if line == nil {
				line = &allocatingLine{function: f.function, changed: c.onlyOn(i, f)}
				byID[f.lineID()] = line
				lines = append(lines, line)
			}
			line.places[i] = f.Place
			line.bytes[i] += s.share * side.BytesPerOp
			line.count[i] += s.count / ops
			line.packed = line.packed || packs && s.size == tinyBlock
			line.underEdit = line.underEdit || c.edited[c.answering(i, s).function]
		}
	}
	return lines
}

// pairChanged merges a removed line with the added line that took its place: one that allocates just the same,
// wherever it is, or else the only one in the same function. An allocation that was reworded or moved is then
// no change, and one that was resized is a single change.
func pairChanged(lines []*allocatingLine) []*allocatingLine {
	only := func(side int) []*allocatingLine {
		return slices.DeleteFunc(slices.Clone(lines), func(l *allocatingLine) bool {
			return !l.changed || l.places[side] == Place{}
		})
	}
	alone := func(line *allocatingLine, side int) bool {
		return !slices.ContainsFunc(only(side), func(l *allocatingLine) bool {
			return l != line && l.function == line.function
		})
	}
	for _, replaces := range []func(was, is *allocatingLine) bool{
		func(was, is *allocatingLine) bool {
			return !CountsDiffer(was.bytes[base], is.bytes[work]) && !CountsDiffer(was.count[base], is.count[work])
		},
		func(was, is *allocatingLine) bool {
			return was.function == is.function && alone(was, base) && alone(is, work)
		},
	} {
		for _, is := range only(work) {
			removed := only(base)
			i := slices.IndexFunc(removed, func(was *allocatingLine) bool { return replaces(was, is) })
			if i < 0 {
				continue
			}
			was := removed[i]
			is.places[base] = was.places[base]
			is.bytes[base] = was.bytes[base]
			is.count[base] = was.count[base]
			is.packed = is.packed || was.packed
			is.changed = false
			lines = slices.DeleteFunc(lines, func(l *allocatingLine) bool { return l == was })
		}
	}
	return lines
}
