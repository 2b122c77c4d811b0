package growth

import (
	"math"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/measure/result"
)

const (
	largestInput = 2 << 20

	// A curve is judged by its last three steps, since a cache cliff or a change of algorithm is a step or two.
	judgedSteps = 3
	// Each of those steps must have this exponent, where block counts or allocated bytes grow as fast. Those are
	// exact. From n = 100 on, n log n has under 1.22, and from n = 1000 on, n log² n has under 1.3.
	leastExponent = 1.4
	// Where only the time grows, each step must have this exponent, and the time must go into work that no block
	// counts, such as a copy or a scan. A block that misses every cache takes less than slowestBlock, and one
	// whose data are under cachedBytes takes less than slowestCachedBlock.
	leastTimeExponent  = 1.6
	slowestBlock       = 400 * time.Nanosecond
	slowestCachedBlock = 25 * time.Nanosecond
	cachedBytes        = 2 << 20
	// A curve whose exponent is under this shows no sign of a square.
	hopefulExponent = 1.15
	// Past this exponent, doubling n would make a run take too long.
	soaringExponent = 3.5
)

// A curve is the readings of one pattern for a growing n.
type curve struct {
	points []reading
	wall   *reading // the smallest input that ended in a fault, if any did
}

// A cost is one of the figures of a reading.
type cost func(reading) float64

func timeOf(r reading) float64    { return float64(r.time) }
func bytesOf(r reading) float64   { return float64(r.bytes) }
func hottestOf(r reading) float64 { return float64(r.hottest.times) }

// exponent returns the k for which a cost goes as n^k between two readings.
func exponent(from, to reading, of cost) float64 {
	return math.Log(max(1, of(to))/max(1, of(from))) / math.Log(float64(to.n)/float64(from.n))
}

// top returns the last point, or a zero reading.
func (c curve) top() reading {
	if len(c.points) == 0 {
		return reading{}
	}
	return c.points[len(c.points)-1]
}

// rises reports whether a cost has at least the exponent k in each of the judged steps. A step must also
// double the cost, or noise could make the exponent of a short step.
func (c curve) rises(of cost, k float64) bool {
	if len(c.points) <= judgedSteps {
		return false
	}
	for i := len(c.points) - judgedSteps; i < len(c.points); i++ {
		from, to := c.points[i-1], c.points[i]
		if exponent(from, to, of) < k || of(to) < 2*of(from) {
			return false
		}
	}
	return true
}

func (c curve) blocksRise() bool { return c.rises(hottestOf, leastExponent) }

// bytesRise asks for more than leastExponent, since append and maps allocate in jumps.
func (c curve) bytesRise() bool {
	return c.rises(bytesOf, leastTimeExponent) && c.top().bytes > 100*c.top().size
}

// timeRises reports whether the time grows too fast, in a way that no cache explains.
func (c curve) timeRises() bool {
	top := c.top()
	perBlock := top.time / time.Duration(max(1, top.total))
	switch {
	case c.blocksRise() || c.bytesRise():
		return c.rises(timeOf, leastExponent)
	case !c.rises(timeOf, leastTimeExponent):
		return false
	case top.bytes < cachedBytes:
		return perBlock >= slowestCachedBlock
	}
	// Data that leave one cache after another can rise for three steps, so this takes a fourth.
	below := curve{points: c.points[:len(c.points)-1]}
	return perBlock >= slowestBlock && below.rises(timeOf, leastExponent)
}

// isSteep reports whether the time or the allocated bytes grow faster than the input.
func (c curve) isSteep() bool { return c.bytesRise() || c.timeRises() }

// isHopeful reports whether a square may be hiding behind a linear term.
func (c curve) isHopeful() bool {
	from := c.points[max(0, len(c.points)-3)]
	return len(c.points) < 3 || slices.ContainsFunc([]cost{timeOf, bytesOf, hottestOf}, func(of cost) bool {
		return exponent(from, c.top(), of) >= hopefulExponent
	})
}

// isBending reports whether the time has begun to grow too fast, in the last two steps.
func (c curve) isBending() bool {
	last := len(c.points) - 1
	return last >= 2 && c.top().time >= screeningTime &&
		exponent(c.points[last-2], c.points[last-1], timeOf) >= leastExponent &&
		exponent(c.points[last-1], c.points[last], timeOf) >= leastExponent
}

// An ascent says how far to follow a curve.
type ascent struct {
	goal     time.Duration // a steep curve is followed until a run takes this long
	patience int           // a curve with no hope is followed up to this size
	most     int           // the largest size, or 0 for the largest that the target takes
}

// longestRun ends a curve that is still hopeful.
const longestRun = time.Second

// climb runs a pattern for a growing n. The steps double n, or are shorter where the cost would soar.
func (w *worker) climb(p pattern, a ascent) (c curve) {
	most := p.within(w.largest())
	if a.most > 0 {
		most = min(most, p.within(a.most))
	}
	for n, walls := 1, 0; w.err == nil; {
		top := c.top()
		r := w.step(request{pattern: p, n: n, limit: max(w.probeLimit, 20*top.time)}, top)
		if r.fault != nil {
			c.wall, walls = &r, walls+1
			if r.fault.kind != result.Hang || walls == 4 {
				return c
			}
		} else if r.skipped && len(c.points) > 0 && !top.skipped && r.time < top.time/2 {
			return c // past a cap
		} else {
			c.points, top = append(c.points, r), r
		}
		patient := top.size < a.patience && top.time < time.Duration(a.patience)*300*time.Nanosecond
		arrived := top.time >= longestRun || top.time >= a.goal && c.isSteep()
		if len(c.points) == 0 || arrived || !patient && !c.isHopeful() {
			return c
		}
		if n = c.next(); n > most || c.wall != nil && n >= c.wall.n {
			return c
		}
	}
	return c
}

// next returns the n that follows a curve's top.
func (c curve) next() int {
	top, factor := c.top(), 2.0
	if len(c.points) > 1 && top.time > 50*time.Microsecond {
		if k := exponent(c.points[len(c.points)-2], top, timeOf); k > soaringExponent {
			factor = math.Pow(4, 1/k)
		}
	}
	if c.wall != nil {
		factor = min(factor, math.Sqrt(float64(c.wall.n)/float64(top.n)))
	}
	return max(top.n+1, int(math.Round(float64(top.n)*factor)))
}

// step runs a request. A time that seems to have grown too fast is taken again, since noise only adds.
func (w *worker) step(q request, before reading) reading {
	r := w.run(q)
	isQuick := r.fault == nil && r.time < 50*time.Millisecond
	if isQuick && before.n > 0 && exponent(before, r, timeOf) >= hopefulExponent {
		if again := w.run(q); again.fault == nil {
			r.time = min(r.time, again.time)
		}
	}
	return r
}

// A ceiling is the size past which no input makes a target do more work. The zero ceiling is none.
type ceiling struct {
	size  int
	skips bool // the target skips a larger input; otherwise it ignores, cuts or refuses one
	flat  bool // no size made a difference
}

// findCeiling follows some patterns until one shows that the target takes inputs of any size.
func (w *worker) findCeiling(patterns []pattern) (c ceiling) {
	var best pattern
	for _, p := range patterns {
		last, end := w.lastRise(p, 8, largestInput, 2)
		if last.size > largestInput/4 || last.time > w.probeLimit || end.fault != nil && end.fault.kind == result.Hang {
			return ceiling{}
		}
		if last.size > c.size {
			best, c.size = p, last.size
		}
	}
	if c.size == 0 {
		return ceiling{flat: true}
	}
	last, end := w.lastRise(best, c.size/2, 2*c.size+best.unit(), 1.03)
	return ceiling{size: max(last.size, c.size*3/4), skips: end.skipped}
}

// lastRise returns the last of a range of sizes at which a pattern made more work than before, and the last of all.
func (w *worker) lastRise(p pattern, from, to int, factor float64) (last, r reading) {
	var peak reading
	timeRose := false
	for n := p.within(from); p.size(n) <= to && w.err == nil; n = max(n+1, int(float64(n)*factor)) {
		r = w.step(request{pattern: p, n: n, limit: 4 * w.probeLimit}, r)
		if r.fault != nil || last.time > w.probeLimit || r.size > max(usualPatience, 16*last.size) {
			break
		}
		// Where the work is in code without counters, time must do. It is believed when it rises twice in a row, and
		// is more than a copy of the input takes.
		timeRises := !r.skipped && r.time > peak.time*3/2 && r.time > time.Duration(r.size/2)+20*time.Microsecond
		countRises := float64(r.total) > float64(peak.total)*(1+(factor-1)/4)
		if peak.n > 0 && (countRises || timeRises && timeRose) {
			last = r
		}
		peak, timeRose = reading{n: n, time: max(peak.time, r.time), total: max(peak.total, r.total)}, timeRises
	}
	return last, r
}

// shrink returns the simplest pattern that it finds, in the time allowed, for which holds is still true.
func (w *worker) shrink(p pattern, allowed time.Duration, holds func(pattern) bool) pattern {
	began, tried := w.spent, map[string]bool{}
	try := func(part int, t text) bool {
		simpler := p
		simpler.parts[part] = t
		inTime := w.spent-began < allowed && time.Since(w.deadline) < 3*allowed
		ok := w.err == nil && inTime && !tried[simpler.String()] && holds(simpler)
		tried[simpler.String()] = true
		if ok {
			p = simpler
		}
		return ok
	}
	for before := -1; before != len(p.flat()); p = p.tidy() {
		before = len(p.flat())
		// Whole parts go first, then halves, quarters and so on.
		// A short piece may be a token, and is tried at every place.
		const short = 4
		for chunk := before; chunk > 0; chunk = max(chunk/2, min(chunk-1, short)) {
			for _, part := range []int{second, first, suffix, middle, prefix} {
				for at := 0; at < len(p.parts[part]); {
					t := p.parts[part]
					switch {
					case try(part, t.replace(at, min(len(t), at+chunk), nil)):
					case chunk <= short && at+chunk < len(t):
						at++
					default:
						at += chunk
					}
				}
			}
		}
	}
	for part := range p.parts {
		for at, s := range p.parts[part] {
			if s > '~' || s < ' ' && s != '\n' {
				plain := text{'a'}
				if s.isField() && isRepeated(part) {
					plain = text{field(counter, 0, int(s&255))}
				}
				try(part, p.parts[part].replace(at, at+1, plain))
			}
		}
	}
	return p
}
