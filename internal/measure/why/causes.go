package why

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/google/pprof/profile"

	"github.com/boardbench/boardbench/internal/measure/flame"
)

// A Side is one of two builds that are compared, with what was measured of it. A profile gives only shares, and the
// figures of an op turn them into time and bytes.
type Side struct {
	*Program
	CPU         *profile.Profile
	Allocations *profile.Profile // nil if there is none
	// NsPerOp is the time of an op, and BusyNsPerOp the part of it that CPU covers: less, if the op waits.
	NsPerOp, BusyNsPerOp    float64
	BytesPerOp, AllocsPerOp float64
}

// BusyShare returns the part of a measured time that a CPU profile of so many units of work accounts for. A profile and
// the rounds may disagree on the speed by a good deal, so it is 1 unless it is under a half: then the code waits.
func BusyShare(cpu *profile.Profile, units int64, nsPerUnit float64) float64 {
	if share := flame.Total(cpu) / float64(units) / nsPerUnit; share < 0.5 {
		return share
	}
	return 1
}

// The indexes of the two sides.
const (
	base = iota
	work
)

// A comparison is two sides, and what has been worked out about them.
type comparison struct {
	sides      [2]Side
	cpu        [2][]stack
	allocated  [2][]stack
	sampled    [2]map[string]float64 // by function, the share of the time in it and beneath it
	recompiled map[string]bool       // by compiled function on the measured path: its machine code differs
	edited     map[string]bool       // by function: its source differs, and so does machine code that holds it
}

// Compare says why the second side's time differs from the first's, and which of the compiler's decisions have a
// part in that. It returns nothing if the measured path has the same machine code on both sides.
func Compare(before, after Side) (*Difference, []Change) {
	c := &comparison{sides: [2]Side{before, after}}
	for i, side := range c.sides {
		c.cpu[i] = side.stacks(side.CPU)
		c.allocated[i] = side.stacks(side.Allocations)
	}
	if !c.findEdits() {
		return nil, nil
	}
	d := &Difference{Ns: after.NsPerOp - before.NsPerOp, Edited: c.editedNames()}
	accounts := c.findCauses(d)
	d.Allocations = c.allocationChanges()
	return d, c.decisionChanges(accounts, d.Allocations)
}

// findEdits fills in sampled, recompiled and edited. It reports whether any machine code differs. A function that
// only one profile happened to sample is looked up in both binaries like any other.
func (c *comparison) findEdits() (differs bool) {
	c.recompiled, c.edited = map[string]bool{}, map[string]bool{}
	for i := range c.sides {
		c.sampled[i] = map[string]float64{}
		for _, s := range c.cpu[i] {
			for depth, f := range s.frames {
				recurs := func(inner frame) bool { return inner.function == f.function }
				if !slices.ContainsFunc(s.frames[:depth], recurs) {
					c.sampled[i][f.function] += s.share
				}
			}
		}
		for _, s := range slices.Concat(c.cpu[i], c.allocated[i]) {
			for _, f := range s.frames {
				if _, known := c.recompiled[f.host]; !known {
					c.recompiled[f.host] = c.sides[base].machineCode(f.host) != c.sides[work].machineCode(f.host)
				}
				if !c.recompiled[f.host] {
					continue
				}
				differs = true
				if _, known := c.edited[f.function]; !known {
					other := c.counterpart(i, f)
					c.edited[f.function] = other != nil && !other.sameAs(f.declaration)
				}
			}
		}
	}
	return differs
}

// counterpart returns the other side's version of the function of a frame, or nil.
func (c *comparison) counterpart(side int, f frame) *declaration {
	if f.declaration == nil {
		return nil
	}
	return c.sides[1-side].counterpart(f.declaration)
}

// onlyOn reports whether the other side lacks the line of a frame.
func (c *comparison) onlyOn(side int, f frame) bool {
	return f.declaration != nil && !c.counterpart(side, f).has(f.tokens)
}

func (c *comparison) editedNames() (names []string) {
	cost := func(id string) float64 { return max(c.sampled[base][id], c.sampled[work][id]) }
	ids := slices.SortedFunc(maps.Keys(c.edited), func(a, b string) int {
		return cmp.Or(cmp.Compare(cost(b), cost(a)), strings.Compare(a, b))
	})
	for _, id := range ids {
		if c.edited[id] {
			_, name, _ := strings.Cut(id[strings.LastIndex(id, " "):], ".")
			names = append(names, name)
		}
	}
	return names
}

// answering returns the frame that answers for a stack: that of the innermost edited function, or the innermost
// frame if there is none. An edited function that only this side runs is passed over if a changed line leads to it,
// since the time then comes from calling the function, and not from what was edited in it.
func (c *comparison) answering(side int, s stack) frame {
	chosen := -1
	for depth, f := range s.frames {
		if !c.edited[f.function] || chosen >= 0 && !c.onlyOn(side, f) {
			continue
		}
		chosen = depth
		if c.sampled[1-side][f.function] > 0 {
			break
		}
	}
	return s.frames[max(0, chosen)]
}

// A charge is a stack, and the frame on it that answers for it.
type charge struct {
	stack
	side int
	to   frame
}

// An account is the charges of both sides to one function.
type account struct {
	charges []charge
	cause   Cause
}

// ns returns what a charge adds to the difference between the sides.
func (c *comparison) ns(ch charge) float64 {
	if ch.side == base {
		return -ch.share * c.sides[base].BusyNsPerOp
	}
	return ch.share * c.sides[work].BusyNsPerOp
}

// balance returns the sum of some charges, and its standard deviation. The number of samples that fall in a part of
// a profile is binomial. One sample more for and against keeps a part that has none from looking exact.
func (c *comparison) balance(charges []charge) (ns, deviation float64) {
	var counts [2]float64
	for _, ch := range charges {
		ns += c.ns(ch)
		counts[ch.side] += ch.count
	}
	variance := 0.0
	for i, side := range c.sides {
		samples := float64(flame.SampleCount(side.CPU)) + 2
		share := (counts[i] + 1) / samples
		variance += side.BusyNsPerOp * side.BusyNsPerOp * share * (1 - share) / samples
	}
	return ns, math.Sqrt(variance)
}

// A bar is what a change must reach to be named.
type bar struct {
	deviations float64
	part       float64 // of the whole difference
}

func (b bar) passes(ns, deviation, whole float64) bool {
	return math.Abs(ns) >= max(b.deviations*deviation, b.part*math.Abs(whole))
}

var (
	// An edited function that moved the way of the whole is the expected cause, and needs 95% confidence.
	expected = bar{1.96, 0.1}
	// Anything else is one of many candidates, and the luck of a layout moves it too. It needs 99.9% confidence.
	surprising = bar{3.29, 0.25}
)

const mostCauses = 4

// findCauses fills in the difference's Causes, Collector and Unexplained, and returns the accounts of the Causes.
func (c *comparison) findCauses(d *Difference) (accounts []account) {
	var collector []charge
	byFunction := map[string][]charge{}
	for side, stacks := range c.cpu {
		for _, s := range stacks {
			if len(s.frames) > 0 {
				to := c.answering(side, s)
				byFunction[to.function] = append(byFunction[to.function], charge{s, side, to})
			} else if s.collector {
				collector = append(collector, charge{stack: s, side: side})
			}
		}
	}
	for function, charges := range byFunction {
		ns, deviation := c.balance(charges)
		needed := surprising
		if c.edited[function] && ns*d.Ns > 0 {
			needed = expected
		}
		if needed.passes(ns, deviation, d.Ns) {
			accounts = append(accounts, account{charges, c.describe(charges)})
		}
	}
	accounts = leading(accounts, d.Ns)

	if ns, deviation := c.balance(collector); ns*d.Ns > 0 && expected.passes(ns, deviation, d.Ns) {
		d.Collector = ns
	}
	d.Unexplained = d.Ns - d.Collector
	for _, a := range accounts {
		d.Causes = append(d.Causes, a.cause)
		d.Unexplained -= a.cause.Ns
	}
	return accounts
}

// leading sorts the accounts and keeps the first few. Those that go against the whole come last, and are dropped if
// there are no others, since they alone explain nothing.
func leading(accounts []account, whole float64) []account {
	slices.SortFunc(accounts, func(a, b account) int {
		x, y := a.cause.Ns, b.cause.Ns
		if x*y < 0 {
			return cmp.Compare(y*whole, x*whole)
		}
		return cmp.Or(cmp.Compare(math.Abs(y), math.Abs(x)), strings.Compare(a.cause.Function, b.cause.Function))
	})
	if len(accounts) == 0 || accounts[0].cause.Ns*whole < 0 {
		return nil
	}
	return accounts[:min(mostCauses, len(accounts))]
}

// describe sums up the charges to one function.
func (c *comparison) describe(charges []charge) Cause {
	ns, deviation := c.balance(charges)
	to := charges[len(charges)-1].to // in the newer source, if that was sampled
	cause := Cause{Function: to.Function, File: to.File, Ns: ns, Margin: expected.deviations * deviation}
	if c.edited[to.function] {
		cause.Edit = c.through(charges, ns)
		cause.Through = cause.Edit != nil
		if !cause.Through {
			cause.Edit = c.nearestEdit(c.costliest(charges, ns))
		}
	}
	innermost := func(ch charge) string { return ch.frames[0].function }
	if part, partNs := c.largestPart(charges, ns, innermost); partNs/ns > 0.5 && innermost(part[0]) != to.function {
		cause.Within = part[0].frames[0].Function
	}

	// A changed line of the function itself has no counterpart from which to count its gain or loss.
	counted := slices.DeleteFunc(slices.Clone(charges), func(ch charge) bool {
		return innermost(ch) == to.function && c.onlyOn(ch.side, ch.frames[0])
	})
	innermostLine := func(ch charge) string { return innermost(ch) + " " + ch.frames[0].tokens }
	part, _ := c.largestPart(counted, ns, innermostLine)
	if partNs, deviation := c.balance(part); len(part) > 0 && surprising.passes(partNs, deviation, ns) {
		last := part[len(part)-1]
		cause.Hottest = &Spot{Place: last.frames[0].Place, Gone: last.side == base, Ns: partNs}
	}
	return cause
}

// largestPart groups charges by a key, and returns the group that goes furthest the way of whole, if any goes that way.
func (c *comparison) largestPart(charges []charge, whole float64, key func(charge) string) ([]charge, float64) {
	groups, sums := map[string][]charge{}, map[string]float64{}
	sign := math.Copysign(1, whole)
	for _, ch := range charges {
		k := key(ch)
		groups[k] = append(groups[k], ch)
		sums[k] += sign * c.ns(ch)
	}
	k, sum := largest(sums, strings.Compare)
	if sum == 0 {
		return nil, 0
	}
	return groups[k], sign * sum
}

// costliest returns a charge on the costlier side, to the line that goes furthest the way of whole.
func (c *comparison) costliest(charges []charge, whole float64) charge {
	part, _ := c.largestPart(charges, whole, func(ch charge) string { return ch.to.tokens })
	return part[slices.IndexFunc(part, func(ch charge) bool { return c.ns(ch)*whole > 0 })]
}

// through returns the changed line through which a function's time changed, or nil if the changed lines together
// hold under a third of it. Changed lines are set against each other by what they call, so that a costly call is
// not blamed for having been reworded.
func (c *comparison) through(charges []charge, whole float64) *Spot {
	changed := slices.DeleteFunc(slices.Clone(charges), func(ch charge) bool { return !c.onlyOn(ch.side, ch.to) })
	if ns, _ := c.balance(changed); ns/whole < 1.0/3 {
		return nil
	}
	part, _ := c.largestPart(changed, whole, func(ch charge) string { return ch.to.callee })
	ch := c.costliest(part, whole)
	return &Spot{Place: ch.to.Place, Gone: ch.side == base}
}

// nearestEdit returns the start of the change that is nearest to a charged line of an edited function. It prefers
// added lines to removed ones. Where lines were only moved or repeated, it returns the first line that differs.
func (c *comparison) nearestEdit(ch charge) *Spot {
	var versions [2]*declaration
	versions[ch.side] = ch.to.declaration
	versions[1-ch.side] = c.counterpart(ch.side, ch.to)
	for _, side := range []int{work, base} {
		own, other := versions[side], versions[1-side]
		hot := slices.Index(own.tokens(), ch.to.tokens)
		if hot < 0 {
			hot = ch.to.Line - ch.to.declaration.first
		}
		nearest := -1
		isNew := func(i int) bool { return i >= 0 && own.tokens()[i] != "" && !other.has(own.tokens()[i]) }
		for i := range own.tokens() {
			if isNew(i) && !isNew(i-1) && (nearest < 0 || distance(i, hot) < distance(nearest, hot)) {
				nearest = i
			}
		}
		if nearest >= 0 {
			return &Spot{Place: own.file.place(own.first + nearest), Gone: side == base}
		}
	}
	old, now := strings.Join(versions[base].tokens(), ""), versions[work]
	line := now.first
	for _, tokens := range now.tokens() {
		rest, same := strings.CutPrefix(old, tokens)
		if !same {
			break
		}
		old = rest
		line++
	}
	return &Spot{Place: now.file.place(min(line, now.last))}
}

func distance(a, b int) int { return max(a-b, b-a) }
