package why

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/google/pprof/profile"
)

// A side is one of two builds that are compared.
type side struct {
	decisions []*placed
	lines     map[string]map[string]bool // by declaration, the text of each line that became code
}

// A placed is a site on its line. No part of how it is matched is a line's number, which any edit above it changes.
type placed struct {
	site
	Place
	share float64
}

func (p Place) declaration() string { return path.Dir(p.File) + " " + p.Function }

func (p Place) text() string { return strings.Join(strings.Fields(p.Source), " ") }

// Changes returns the decisions that differ between two builds, in the functions that
// either profile sampled. The costliest come first.
func Changes(base *Program, baseProfile *profile.Profile, work *Program, workProfile *profile.Profile) []Change {
	baseTally, workTally := base.tally(baseProfile), work.tally(workProfile)
	sampled := maps.Clone(baseTally.functions)
	maps.Copy(sampled, workTally.functions)
	names := slices.Sorted(maps.Keys(sampled))
	return difference(base.side(names, baseTally), work.side(names, workTally))
}

func (p *Program) side(names []string, t tally) *side {
	var functions [][]*compiledLine
	for _, name := range names {
		functions = append(functions, p.compiled(name, t))
	}
	return newSide(functions, t)
}

// newSide takes a line's decisions from its hottest copy, if it was inlined into several functions.
func newSide(functions [][]*compiledLine, t tally) *side {
	lines := slices.Concat(functions...)
	slices.SortStableFunc(lines, func(a, b *compiledLine) int { return b.beneath - a.beneath })
	s, taken := &side{lines: map[string]map[string]bool{}}, map[Place]bool{}
	for _, line := range lines {
		if taken[line.Place] || line.Source == "" {
			continue
		}
		taken[line.Place] = true
		if s.lines[line.declaration()] == nil {
			s.lines[line.declaration()] = map[string]bool{}
		}
		s.lines[line.declaration()][line.text()] = true
		for _, site := range line.sites {
			s.decisions = append(s.decisions, &placed{site, line.Place, min(1, t.share(line.beneath))})
		}
	}
	return s
}

// has reports whether the line stands unedited in the same declaration on this side.
func (s *side) has(line Place) bool { return s.lines[line.declaration()][line.text()] }

// calls reports whether this side calls the function without inlining it.
func (s *side) calls(function string) bool {
	return slices.ContainsFunc(s.decisions, func(d *placed) bool {
		return d.Kind == NotInlined && sameFunction(d.Callee, function)
	})
}

// inlines reports whether this side inlines what the other's call calls, in the same declaration.
func (s *side) inlines(call *placed) bool {
	return slices.ContainsFunc(s.decisions, func(d *placed) bool {
		return d.Kind == Inlined && d.declaration() == call.declaration() && sameFunction(call.Callee, d.Callee)
	})
}

func difference(base, work *side) (changes []Change) {
	gone, added := slices.Clone(base.decisions), slices.Clone(work.decisions)
	// From the surest match to the loosest, so that what is left over stands on the right line.
	for _, match := range []func(was, is *placed) bool{
		func(was, is *placed) bool { return was.declaration() == is.declaration() && was.text() == is.text() },
		func(was, is *placed) bool { return was.via != "" && was.via == is.via },
		func(was, is *placed) bool { // the line moved to another function
			return was.text() == is.text() && !work.has(was.Place) && !base.has(is.Place)
		},
		func(was, is *placed) bool { // the line was edited
			return was.declaration() == is.declaration() && !work.has(was.Place) && !base.has(is.Place)
		},
	} {
		added = slices.DeleteFunc(added, func(is *placed) bool {
			i := slices.IndexFunc(gone, func(was *placed) bool {
				return was.Kind == is.Kind && was.Callee == is.Callee && match(was, is)
			})
			if i >= 0 {
				gone = slices.Delete(gone, i, i+1)
			}
			return i >= 0
		})
	}

	changes = append(unmatched(added, work, base, false), unmatched(gone, base, work, true)...)
	slices.SortStableFunc(changes, func(a, b Change) int {
		return cmp.Or(cmp.Compare(b.Share, a.Share), strings.Compare(a.File, b.File), a.Line-b.Line)
	})
	return changes
}

// unmatched turns the decisions that only one side has into changes, one of a kind for each line.
func unmatched(decisions []*placed, own, other *side, gone bool) (changes []Change) {
	for _, d := range decisions {
		change := Change{Decision: d.Decision, Place: d.Place, Gone: gone, Share: d.share}
		// Where a function is inlined on one side only, its code is there once for each call, or not sampled at all.
		inlinedOnOneSide := own.calls(d.Function) != other.calls(d.Function)
		switch {
		case d.Kind == Inlined:
			continue // the call on the other side tells of it
		case d.Kind == NotInlined && other.inlines(d):
		case d.Kind == NotInlined && d.allocates:
			change.Decision = d.decision()
		case d.Kind == NotInlined:
			continue // a new call is the author's decision, not the compiler's
		case inlinedOnOneSide && other.hasAlike(d):
			continue
		case other.lines[d.declaration()] == nil && other.calls(d.Function):
			continue
		}
		if !slices.Contains(changes, change) {
			changes = append(changes, change)
		}
	}
	return changes
}

// hasAlike reports whether the same line has a decision of the same kind on this side.
func (s *side) hasAlike(d *placed) bool {
	return slices.ContainsFunc(s.decisions, func(other *placed) bool {
		return other.Kind == d.Kind && other.declaration() == d.declaration() && other.text() == d.text()
	})
}
