package why

import (
	"cmp"
	"debug/gosym"
	"maps"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/flame"
)

var (
	boundsPanic = lazyPattern(`^runtime\.panic(Bounds|Index|Slice|Extend)`)
	allocator   = lazyPattern(`^runtime\.(newobject|newarray|mallocgc|make(slice|map|chan)|convT)`)
	// A constant string, as in a panic, escapes with no allocation.
	escape = lazyPattern(`^moved to heap|^[^"].*escapes to heap$`)
)

// sliceGrows is the Detail of an append.
const sliceGrows = "if the slice must grow"

// decisionAt says what a call instruction on a line stands for.
func (p *Program) decisionAt(callee *gosym.Func, at position) Decision {
	switch {
	case boundsPanic().MatchString(callee.Name):
		return Decision{Kind: BoundsCheck}
	case strings.HasPrefix(callee.Name, "runtime.growslice"):
		return Decision{Kind: Allocation, Detail: sliceGrows}
	case allocator().MatchString(callee.Name):
		escapes := slices.DeleteFunc(slices.Clone(p.said(at)), func(m string) bool { return !escape().MatchString(m) })
		if len(escapes) == 0 {
			return Decision{Kind: Allocation, Detail: flame.ShortName(callee.Name)}
		}
		return Decision{Kind: Allocation, Detail: strings.Join(escapes, "; ")}
	}
	decision := Decision{Kind: NotInlined, Callee: plainName(callee.Name)}
	file, line, _ := p.PCToLine(callee.Entry)
	for _, message := range p.said(position{file, line}) {
		rest, ok := strings.CutPrefix(message, "cannot inline ")
		name, reason, _ := strings.Cut(rest, ": ")
		if ok && strings.HasSuffix(decision.Callee, "."+plainName(name)) {
			decision.Detail = reason
		}
	}
	return decision
}

// A site is a call instruction: a bounds check, an allocation or a call that was not inlined.
type site struct {
	Decision
	at     frame
	callee frame // the first line of what it calls
}

// A body is the machine code of one compiled function, by the lines of own code that it came from.
type body struct {
	lines []frame
	sites []site
	// borrowed are the sites in code that was inlined from the standard library. The line table does not say to
	// which own line they belong.
	borrowed []Decision
}

func (p *Program) body(host string) (b body) {
	seen := map[position]bool{}
	for _, function := range p.named[host] {
		for _, in := range p.disassemble(function) {
			own := p.file(in.file).own
			if own && !seen[in.position] {
				seen[in.position] = true
				b.lines = append(b.lines, p.frameAt(in.position, host))
			}
			if in.callee == nil {
				continue
			}
			decision := p.decisionAt(in.callee, in.position)
			if !own {
				b.borrowed = append(b.borrowed, decision)
				continue
			}
			file, line, _ := p.PCToLine(in.callee.Entry)
			callee := p.frameAt(position{file, line}, in.callee.Name)
			b.sites = append(b.sites, site{decision, p.frameAt(in.position, host), callee})
		}
	}
	return b
}

func (b body) count(kind Kind) (n int) {
	for _, s := range b.sites {
		if s.Kind == kind {
			n++
		}
	}
	for _, decision := range b.borrowed {
		if decision.Kind == kind {
			n++
		}
	}
	return n
}

const (
	leastDecisionShare = 0.02 // of the costlier side's samples, on a line whose decision is named
	mostChanges        = 4
)

// decisionChanges returns the decisions that the costlier side of a cause has and the other side has not. Each is on
// a line where that side spent time which the cause answers for. An allocation must be among those that changed.
func (c *comparison) decisionChanges(accounts []account, allocations []AllocationChange) []Change {
	found := map[Change]float64{}
	for _, a := range accounts {
		side := work
		if a.cause.Ns < 0 {
			side = base
		}
		for host, shares := range c.sharesOfLines(a, side) {
			own, other := c.sides[side].body(host), c.sides[1-side].body(host)
			for _, s := range own.sites {
				share := shares[s.at.Place]
				if share < leastDecisionShare || !c.lacks(side, own, other, s) {
					continue
				}
				confirms := func(line AllocationChange) bool {
					return line.Place == s.at.Place && line.Bytes*a.cause.Ns > 0
				}
				if s.Kind == Allocation && !slices.ContainsFunc(allocations, confirms) {
					continue
				}
				change := Change{Decision: s.Decision, Place: s.at.Place, Gone: side == base}
				if change.Gone && change.Kind == NotInlined {
					change.Detail = "" // it was the reason for not inlining
				}
				found[change] = max(found[change], share)
			}
		}
	}
	changes := slices.SortedFunc(maps.Keys(found), func(a, b Change) int {
		return cmp.Or(cmp.Compare(found[b], found[a]), comparePlaces(a.Place, b.Place), cmp.Compare(a.Kind, b.Kind))
	})
	changes = changes[:min(mostChanges, len(changes))]
	for i, change := range changes {
		changes[i].Share = found[change]
	}
	return changes
}

// sharesOfLines returns the share of one side's samples on each line that an account's stacks pass, from the
// innermost frame to the one that answers. The lines are grouped by their compiled functions, where those differ.
func (c *comparison) sharesOfLines(a account, side int) map[string]map[Place]float64 {
	shares := map[string]map[Place]float64{}
	for _, ch := range a.charges {
		if ch.side != side {
			continue
		}
		for depth, f := range ch.frames {
			if c.recompiled[f.host] && !slices.Contains(ch.frames[:depth], f) {
				if shares[f.host] == nil {
					shares[f.host] = map[Place]float64{}
				}
				shares[f.host][f.Place] += ch.share
			}
			if f == ch.to {
				break
			}
		}
	}
	return shares
}

// lacks reports whether the other side has code for a site's line, in the same compiled function, without that site.
// A line that was deleted, or whose function is no longer compiled into this one, has lost no decision. All the
// changed lines of a function count as one line, since there is no telling which replaced which.
func (c *comparison) lacks(side int, own, other body, s site) bool {
	if s.at.declaration == nil || s.Detail == sliceGrows {
		return false
	}
	changed := c.onlyOn(side, s.at)
	sameLine := func(f frame) bool {
		if changed {
			return f.function == s.at.function && c.onlyOn(1-side, f)
		}
		return f.lineID() == s.at.lineID()
	}
	if s.Kind == NotInlined {
		// The call is inlined if the other side has instructions from the callee's lines, and calls it nowhere.
		inlined := slices.ContainsFunc(other.lines, func(f frame) bool { return f.function == s.callee.function })
		called := slices.ContainsFunc(other.sites, func(o site) bool { return o.callee.function == s.callee.function })
		isFunction := s.callee.declaration != nil && s.callee.Line == s.callee.declaration.first
		return isFunction && s.callee.function != s.at.function && inlined && !called
	}
	if !slices.ContainsFunc(other.lines, sameLine) {
		return false
	}
	// On a changed line the site may have moved into a helper, so the compiled function must have fewer as well.
	if changed && other.count(s.Kind) >= own.count(s.Kind) {
		return false
	}
	return !slices.ContainsFunc(other.sites, func(o site) bool { return o.Kind == s.Kind && sameLine(o.at) })
}
