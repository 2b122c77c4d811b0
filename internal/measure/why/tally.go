package why

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/google/pprof/profile"
)

const (
	mostFunctions = 3
	leastShare    = 0.05 // of a function that is listed
	pageSize      = 4096
)

// A tally is a profile's samples by function and address.
type tally struct {
	total     int
	countable int            // as in Findings
	functions map[string]int // every own function on any stack, with the samples that belong to it
	addresses map[uint64]hits
}

// hits are the samples of one instruction.
type hits struct {
	own       int      // those in which it is the innermost outside the standard library
	beneath   int      // those with it anywhere on the stack
	allocates bool     // in one of its own, the allocator was running
	at        position // its innermost line outside the standard library
}

func (p *Program) tally(recorded *profile.Profile) tally {
	t := tally{functions: map[string]int{}, addresses: map[uint64]hits{}}
	slide := p.slide(recorded)
	for _, sample := range recorded.Sample {
		count := int(sample.Value[0])
		t.total += count
		unclaimed, allocates := count, false
		for i, location := range sample.Location {
			address := location.Address - slide
			function := p.PCToFunc(address)
			if function == nil || slices.Contains(sample.Location[:i], location) {
				continue
			}
			allocates = allocates || strings.HasPrefix(function.Name, "runtime.mallocgc")
			own := slices.IndexFunc(location.Line, func(line profile.Line) bool {
				return p.file(line.Function.Filename).own
			})
			if own < 0 || p.Harness != "" && strings.HasPrefix(function.Name, p.Harness) {
				continue
			}
			h := t.addresses[address]
			h.at = position{location.Line[own].Function.Filename, int(location.Line[own].Line)}
			if i == 0 && strings.HasSuffix(h.at.file, ".go") && !strings.HasSuffix(h.at.file, "_test.go") {
				t.countable += count
			}
			h.own += unclaimed
			h.beneath += count
			h.allocates = h.allocates || allocates && unclaimed > 0
			t.addresses[address] = h
			t.functions[function.Name] += unclaimed
			unclaimed = 0
		}
	}
	return t
}

// slide returns how far the system moved the program when it loaded it: the whole
// number of pages that puts most addresses inside the functions that the profile names.
func (p *Program) slide(recorded *profile.Profile) (best uint64) {
	names, candidates := map[uint64]string{}, map[uint64]bool{}
	for _, location := range recorded.Location {
		n := len(location.Line)
		if n > 0 {
			names[location.Address] = location.Line[n-1].Function.Name
		}
	}
	for address, name := range names {
		for _, function := range p.named[name] {
			candidates[(address-function.Entry)&^(pageSize-1)] = true
		}
	}
	mostInside := 0
	for _, slide := range slices.Sorted(maps.Keys(candidates)) {
		inside := 0
		for address, name := range names {
			function := p.PCToFunc(address - slide)
			if function != nil && function.Name == name {
				inside++
			}
		}
		if inside > mostInside {
			best, mostInside = slide, inside
		}
	}
	return best
}

// hottest returns the functions that are worth a listing.
func (t tally) hottest() []string {
	names := slices.SortedFunc(maps.Keys(t.functions), func(a, b string) int {
		return cmp.Or(t.functions[b]-t.functions[a], strings.Compare(a, b))
	})
	names = slices.DeleteFunc(names, func(name string) bool { return t.share(t.functions[name]) < leastShare })
	return names[:min(mostFunctions, len(names))]
}

func (t tally) share(samples int) float64 { return float64(samples) / float64(max(1, t.total)) }
