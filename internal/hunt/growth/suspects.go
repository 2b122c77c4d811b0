package growth

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/measure/flame"
	"github.com/boardbench/boardbench/internal/measure/result"
)

const (
	// A curve is first followed until a run takes screeningTime. A finding must stay steep until one takes
	// usualFindingTime, so that a square which the code keeps within bounds counts as a large constant.
	screeningTime    = 4 * time.Millisecond
	usualFindingTime = 100 * time.Millisecond
	// leastFindingTime is for a curve that is still steep at the largest size.
	leastFindingTime = 10 * time.Millisecond

	// One in so many patterns that look like a known suspect is pursued, since a second fault may hide behind it.
	secondLook = 12

	shrinkingTime  = 3 * time.Second
	sharpeningTime = 300 * time.Millisecond

	usualPatience = 64 << 10
	// smallInput is the largest input on which running out of time or memory is a fault of its own.
	smallInput = 64 << 10

	// Go stops a goroutine whose stack would grow past this, on a 64-bit machine.
	largestStack  = 512 << 20
	overflowTime  = 20 * time.Second // is ample for filling that stack
	largestNested = 16 << 20         // the largest input that is tried for overflowing the stack
)

// A suspect is a finding in the making: a steep curve that the measuring core has yet to confirm, or a fault.
type suspect struct {
	pattern
	blame
	fault *fault // nil for growth
	n     int    // at which the fault occurs
	curve curve

	// What shows that another pattern is this suspect over again, without the cost of a profile: the same block
	// runs too often, or else all the loops of the shrunk pattern run.
	hottest []int
	loops   []int

	state suspectState
}

type suspectState int

const (
	pending   suspectState = iota // a worker is still shrinking it
	ready                         // for the report, or for the measuring core
	dismissed                     // it is kept only so that it is not pursued again
)

func (s *suspect) isReady() bool { return s.state == ready }

// sameGrowthAs reports whether two suspects are one steep curve. An exponential search has no one hot line,
// so there it is enough that they share a function.
func (s *suspect) sameGrowthAs(other *suspect) bool {
	if other.fault != nil {
		return false
	}
	bothSoar := s.curve.rises(timeOf, soaringExponent) && other.curve.rises(timeOf, soaringExponent)
	return s.matches(other.blame) || bothSoar && s.isWithin(other.blame) || s.String() == other.String()
}

// findSuspect returns the first suspect that matches, or nil.
func (s *search) findSuspect(matches func(*suspect) bool) *suspect {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if i := slices.IndexFunc(s.suspects, matches); i >= 0 {
		return s.suspects[i]
	}
	return nil
}

// claim adds a suspect, unless it matches a known one, which claim then returns.
func (s *search) claim(fresh *suspect, matches func(*suspect) bool) (known *suspect) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if i := slices.IndexFunc(s.suspects, matches); i >= 0 {
		return s.suspects[i]
	}
	s.suspects = append(s.suspects, fresh)
	return nil
}

// offTheBooks keeps the work on a new suspect, until done is called, from being charged to the curve or the
// parent that led to it. They would get no more time for long after.
func (w *worker) offTheBooks() (done func()) {
	before := w.spent
	return func() { w.spent = before }
}

// follow climbs a pattern's curve, and pursues what it finds there.
func (w *worker) follow(e *entry) {
	isAbsent := func(block int) bool { return !slices.Contains(e.loops, block) }
	repeatsKnown := w.findSuspect(func(s *suspect) bool {
		return len(s.loops) > 0 && !slices.ContainsFunc(s.loops, isAbsent)
	})
	if repeatsKnown != nil && !w.oneIn(secondLook) {
		return
	}
	a := ascent{goal: screeningTime, patience: usualPatience}
	if w.oneIn(16) { // a square with a very small factor shows only at a large size
		a.patience *= 8
	}
	p, c := e.pattern, w.climb(e.pattern, a)
	if !c.isSteep() && c.isBending() && w.spent >= w.nextSharpening {
		p = w.sharpen(p, c)
		c, w.nextSharpening = w.climb(p, a), w.spent+10*sharpeningTime
	}
	w.pursueCurve(p, c)
}

// sharpen cuts from a pattern whatever does not add to its time for a byte. A square that a long repeated part
// dilutes may then show within the largest size.
func (w *worker) sharpen(p pattern, c curve) pattern {
	best := c.points[slices.IndexFunc(c.points, func(r reading) bool { return r.time >= screeningTime })]
	size := best.size
	return w.shrink(p, sharpeningTime, func(simpler pattern) bool {
		r := w.run(request{pattern: simpler, n: simpler.within(size), limit: w.probeLimit})
		if r.fault != nil || r.time < best.time {
			return false
		}
		best = r
		return true
	})
}

func (w *worker) pursueCurve(p pattern, c curve) {
	deep := slices.IndexFunc(c.points, reading.isDeep)
	switch {
	case c.isSteep():
		w.pursueGrowth(p, c)
	case deep >= 0 && c.top().isDeep() && (c.wall == nil || c.wall.fault.isEndless()):
		w.pursueDepth(p, c.points[deep])
		w.noteCost(p, c)
	case c.wall != nil && (c.wall.size <= smallInput || !c.wall.fault.isOfLimits()):
		w.pursueFaultAt(p, *c.wall)
	default:
		w.noteCost(p, c)
	}
}

func (f *fault) isOfLimits() bool { return f.kind == result.Hang || f.kind == result.OutOfMemory }

// noteCost keeps the dearest cost for a byte among the curves that are no findings.
func (w *worker) noteCost(p pattern, c curve) {
	if len(c.points) < 2 {
		return
	}
	top, before := c.top(), c.points[len(c.points)-2]
	// The lesser of two readings leaves out a collection that fell in one of them.
	perByte := min(timeOf(top)/float64(top.size), timeOf(before)/float64(before.size))
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.record.Curves++
	w.record.Largest = max(w.record.Largest, top.size)
	isLarge := top.size >= min(w.probeSize, cmp.Or(w.ceiling.size, largestInput))/4
	if dearest := &w.record.Dearest; isLarge && perByte > dearest.NsPerByte {
		*dearest = result.Dearest{Pattern: p.String(), NsPerByte: perByte, Size: top.size}
	}
}

func (s *search) findingTime() time.Duration { return cmp.Or(s.options.findingTime, usualFindingTime) }

// isFinding reports whether a curve that was followed to the finding time is one.
func (c curve) isFinding() bool { return c.isSteep() && c.top().time >= leastFindingTime }

// pursueGrowth makes a suspect of a steep curve, unless it is a known one or turns linear further on.
func (w *worker) pursueGrowth(p pattern, screened curve) {
	hottest := -1
	if screened.blocksRise() {
		hottest = screened.top().hottest.block
	}
	if w.findSuspect(func(s *suspect) bool { return slices.Contains(s.hottest, hottest) }) != nil {
		return
	}
	toTheTop := ascent{goal: w.findingTime(), patience: screened.top().size}
	c := w.climb(p, toTheTop)
	if !c.isFinding() {
		w.noteCost(p, c)
		return
	}
	s := w.newSuspect(p, c, 3*usualFindingTime)
	known := w.claim(s, s.sameGrowthAs)
	if known != nil {
		s = known
	}
	if hottest >= 0 {
		w.locked(func() { s.hottest = append(s.hottest, hottest) })
	}
	if known != nil {
		return
	}

	defer w.offTheBooks()()
	// Shrinking may lead to another fault, or to a square that is kept within bounds. The second try blames
	// every step, which is slower.
	for _, isCareful := range []bool{false, true} {
		shrunk := w.shrink(p, shrinkingTime, func(simpler pattern) bool {
			steep, ok := w.growsLike(simpler, screened)
			return ok && (!isCareful || s.sameGrowthAs(w.newSuspect(simpler, steep, usualFindingTime)))
		})
		again := w.climb(shrunk, toTheTop)
		if again.isFinding() && s.sameGrowthAs(w.newSuspect(shrunk, again, 3*usualFindingTime)) {
			p, c = shrunk, again
			break
		}
	}
	var loops []int
	if r := w.run(request{pattern: p, n: w.repeats(p), limit: w.probeLimit}); r.fault == nil && hottest < 0 {
		loops = w.learn(p, r).loops
	}
	w.locked(func() { s.pattern, s.curve, s.loops, s.state = p, c, loops, ready })
	w.note("suspect: " + p.String())
}

// growsLike returns a pattern's curve, and whether it is steep in the same way as another, at about the same sizes.
func (w *worker) growsLike(p pattern, other curve) (c curve, ok bool) {
	if p.unit() == 0 {
		return c, false
	}
	top := other.top()
	a := ascent{goal: top.time / 2, patience: top.size / 4, most: 3 * top.size}
	c = w.climb(p, a)
	isSameLoop := func(n count) bool { return n.block == top.hottest.block && n.times > c.top().hottest.times/4 }
	if other.blocksRise() && (!c.blocksRise() || !slices.ContainsFunc(c.top().counts, isSameLoop)) {
		return c, false
	}
	return c, c.isSteep() && c.top().time >= a.goal && (c.bytesRise() || !other.bytesRise())
}

// blameCurve profiles the top of a steep curve for about so long. There the cost that grows too fast outweighs
// all others. It returns nothing if the run ends in a fault.
func (w *worker) blameCurve(p pattern, c curve, unit string, long time.Duration) (blame, []byte) {
	top := c.top()
	q := request{pattern: p, n: top.n, limit: max(w.limit, 20*top.time), profile: cpuProfile}
	q.passes = 1 + int(long/top.time)
	if unit == result.BytesUnit {
		q.profile, q.passes = allocationProfile, 1
		w.process.close() // an allocation profile holds all that the process has ever done
	}
	profile := w.run(q).profile
	recorded, err := flame.Parse(profile)
	if err != nil {
		return blame{}, nil
	}
	return w.pkg.blameProfile(recorded, w.userLoops(top)), profile
}

// newSuspect returns a steep curve with a first blame, from a profile of about so long.
func (w *worker) newSuspect(p pattern, c curve, long time.Duration) *suspect {
	unit := result.TimeUnit
	if c.bytesRise() { // that profile is quicker, and has less chance in it
		unit = result.BytesUnit
	}
	blame, _ := w.blameCurve(p, c, unit, long)
	return &suspect{pattern: p, curve: c, blame: blame}
}

// userLoops reports whether code outside the standard library ran about once for each repeat, or more.
func (s *search) userLoops(r reading) bool {
	return slices.ContainsFunc(r.counts, func(c count) bool {
		owner := s.pkg.imported[s.blocks[c.block].Package]
		return c.times >= max(4, r.n/4) && (owner == nil || !owner.Standard)
	})
}

// pursueFault looks into a probe that ended in a fault. One that ran out of time may only have a steep curve.
func (w *worker) pursueFault(p pattern, r reading) {
	isKnown := func(s *suspect) bool {
		if s.fault != nil && (s.isReady() || s.fault.kind != result.Hang) {
			return s.fault.sameAs(r.fault)
		}
		return r.fault.kind == result.Hang && r.fault.isWithin(s.blame) && !w.oneIn(secondLook)
	}
	switch {
	case w.err != nil || w.findSuspect(isKnown) != nil:
	case r.fault.isOfLimits() && p.unit() > 0:
		w.pursueCurve(p, w.climb(p, ascent{goal: screeningTime, patience: r.size}))
	default:
		w.pursueFaultAt(p, r)
	}
}

// pursueFaultAt makes a suspect of a fault, if a new process without counters has it too, under the full limit.
func (w *worker) pursueFaultAt(p pattern, r reading) {
	s := &suspect{pattern: p, n: r.n, fault: r.fault, blame: r.fault.blame, state: dismissed}
	isSame := func(known *suspect) bool { return known.fault != nil && known.fault.sameAs(r.fault) }
	if w.err != nil || w.claim(s, isSame) != nil {
		return
	}
	defer w.offTheBooks()()
	holds := func(p pattern, n int) bool {
		again := w.run(request{pattern: p, n: n, limit: w.probeLimit}).fault
		return again != nil && again.sameAs(r.fault)
	}
	n := r.n
	if !r.fault.isEndless() || r.size < w.probeSize/2 {
		for fewer := 1; fewer < n; fewer *= 2 {
			if holds(p, fewer) {
				n = fewer
			}
		}
	}
	shrunk := p
	if n == 1 {
		shrunk.parts = [5]text{prefix: textOf(string(p.input(1)))}
	}
	shrunk = w.shrink(shrunk, shrinkingTime, func(simpler pattern) bool { return holds(simpler, n) })
	if !w.settle(s, shrunk, n) && !w.settle(s, p, r.n) && !r.fault.isOfLimits() && w.err == nil {
		const text = "warning: %s with n = %d ended in a %s, but not in a new process: %s"
		w.note(fmt.Sprintf(text, p, r.n, r.fault.kind, r.fault.message))
	}
}

// settle runs an input in a new process without counters, and gives its fault to a suspect. It reports whether
// there was a fault.
func (w *worker) settle(s *suspect, p pattern, n int) bool {
	plain := w.newWorker(w.process.ctx, w.pkg.plain, 0)
	defer plain.process.close()
	limit := w.limit
	if s.fault.kind == result.StackOverflow {
		limit = max(limit, overflowTime)
	}
	f := plain.run(request{pattern: p, n: n, limit: limit}).fault
	w.spent += plain.spent
	if w.err = plain.err; w.err != nil || f == nil || f.isOfLimits() && p.size(n) > smallInput {
		return false
	}
	isKnown := func(known *suspect) bool { return known.isReady() && known.fault != nil && known.fault.sameAs(f) }
	if w.claim(&suspect{pattern: p, n: n, fault: f, blame: f.blame, state: ready}, isKnown) == nil {
		w.note(string(f.kind) + ": " + p.String())
	}
	return true
}

// isDeep reports whether the stack grew fast enough to overflow on an input of at most largestNested bytes.
func (r reading) isDeep() bool {
	return r.stack > 256<<10 && r.stack > largestStack/largestNested*r.size
}

// pursueDepth tries to overflow the stack with a pattern whose stack grows with n. Go's limit is far beyond
// the sizes of a curve, so this is tried once for each recursion.
func (w *worker) pursueDepth(p pattern, deep reading) {
	run := func(p pattern, stack int) reading {
		size := min(largestNested, stack/(deep.stack/deep.size))
		return w.run(request{pattern: p, n: p.within(size), limit: overflowTime})
	}
	s := &suspect{fault: &fault{kind: result.StackOverflow}, state: dismissed}
	if deep.hottest.times > 0 {
		s.fault.message = w.blocks[deep.hottest.block].Function
	}
	isTried := func(known *suspect) bool {
		return known.fault != nil && known.fault.kind == s.fault.kind && known.fault.message == s.fault.message
	}
	// Most limits on the depth show long before the stack is full.
	if w.findSuspect(isTried) != nil || run(p, largestStack/16).stack < largestStack/64 || w.claim(s, isTried) != nil {
		return
	}
	defer w.offTheBooks()()
	// A stack grows by doubling, so its size is known only to within a factor of two.
	const small = 4 << 20
	shrunk := w.shrink(p, shrinkingTime, func(simpler pattern) bool { return run(simpler, small).stack >= small/2 })
	w.settle(s, shrunk, shrunk.within(min(largestNested, 3*largestStack/(deep.stack/deep.size))))
}
