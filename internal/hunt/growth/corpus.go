package growth

import (
	"cmp"
	"math/bits"
	"slices"
	"time"
)

// An entry is a pattern, and what its probe showed.
type entry struct {
	pattern
	time    time.Duration
	total   int
	length  int           // of the pattern, with one repeat
	loops   []int         // the blocks that ran about as often as the repeats did, or more
	promise float64       // how much its curve is worth following
	spent   time.Duration // on its mutants
}

// A champion is the shortest of the patterns that ran a block most often.
type champion struct {
	*entry
	magnitude int
}

// breed returns a mutant of the corpus. Of a few candidates, its parent is the one that has had the least time.
func (w *worker) breed() (parent *entry, p pattern) {
	const recent, longest = 16, 256
	w.mutex.Lock()
	defer w.mutex.Unlock()
	candidates := []*entry{pick(&w.mutator, w.corpus), pick(&w.mutator, w.corpus[max(0, len(w.corpus)-recent):])}
	for i := 0; i < 2 && len(w.reached) > 0; i++ {
		candidates = append(candidates, w.champions[pick(&w.mutator, w.reached)].entry)
	}
	parent = slices.MinFunc(candidates, func(a, b *entry) int { return cmp.Compare(a.spent, b.spent) })
	p = parent.pattern
	if w.oneIn(20) {
		p = w.seedPattern(w.IntN(len(w.seeds)), pick(&w.mutator, w.arguments), prefix)
	}
	w.mutator.words = w.search.words
	for {
		mutant := w.mutate(p)
		if mutant.size(0) <= max(longest, p.size(1)+16) && mutant.unit() <= max(longest, p.size(1)) {
			return parent, mutant
		}
	}
}

// donor returns a text to take a piece from. The caller holds the mutex.
func (w *worker) donor() text {
	if w.oneIn(4) {
		return w.seedPattern(w.IntN(len(w.seeds)), pick(&w.mutator, w.arguments), prefix).parts[prefix]
	}
	return pick(&w.mutator, w.corpus).parts[pick(&w.mutator, []int{prefix, first, first, first, second, suffix})]
}

// probe runs a pattern at the probe's size, and returns its entry unless it ended in a fault.
func (w *worker) probe(p pattern) *entry {
	r := w.run(request{pattern: p, n: w.repeats(p), limit: w.probeLimit})
	w.locked(func() { w.record.Patterns++ })
	if r.fault != nil {
		w.pursueFault(p, r)
		return nil
	}
	return w.learn(p, r)
}

// learn keeps a pattern if it did something new, and queues it if its curve seems worth following.
func (w *worker) learn(p pattern, r reading) *entry {
	e := &entry{pattern: p, time: r.time, total: r.total, length: p.size(1)}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	isNew := func(feature, value int) bool {
		known := w.magnitudes[feature]
		w.magnitudes[feature] |= 1 << bits.Len(uint(value))
		return w.magnitudes[feature] != known
	}
	keep := isNew(len(w.champions), r.bytes)
	follow := keep
	for _, c := range r.counts {
		if w.magnitudes[c.block] == 0 {
			w.reach(c.block)
		}
		isLoop, best := c.times >= max(4, r.n/4), &w.champions[c.block]
		if isLoop {
			e.loops = append(e.loops, c.block)
		}
		if isNew(c.block, c.times) {
			keep = true
		}
		switch magnitude := bits.Len(uint(c.times)); {
		case magnitude > best.magnitude:
			*best, follow = champion{e, magnitude}, follow || isLoop
		case magnitude == best.magnitude && e.length < best.length:
			e.spent = max(e.spent, best.spent/2)
			best.entry = e
		}
	}
	if keep {
		w.corpus = append(w.corpus, e)
	}
	switch {
	case p.unit() == 0:
	case follow:
		e.promise = (float64(r.hottest.times) + float64(r.bytes)/100 + float64(r.time)/100) / float64(r.size)
		w.queue = append(w.queue, e)
	default:
		// A copy or a scan shows as time that the blocks do not account for. The constant is for the call itself.
		e.promise = float64(r.time) / float64(r.total+2000) / float64(1+w.followed[e.signature()])
		if w.slowest == nil || e.promise > w.slowest.promise {
			w.slowest = e
		}
	}
	return e
}

// reach notes that a block has run for the first time, and adds the literals near it to the words.
func (w *worker) reach(block int) {
	w.reached = append(w.reached, block)
	w.silent = slices.DeleteFunc(w.silent, func(d declaration) bool {
		isRun := d.isRunBy(w.blocks[block])
		if isRun {
			w.search.words = append(slices.Clip(w.search.words), d.words)
		}
		return isRun
	})
}

// signature stands for an entry's set of loops.
func (e *entry) signature() (hash uint64) {
	for _, block := range e.loops {
		hash = hash*1099511628211 + uint64(block) + 1
	}
	return hash
}

// takePromising returns the entry whose curve to follow next, or nil.
func (w *worker) takePromising(timeToSpare bool) (e *entry) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	switch {
	case !timeToSpare:
		return nil
	case len(w.queue) > 0 && (w.slowest == nil || !w.oneIn(4)):
		e = slices.MaxFunc(w.queue, func(a, b *entry) int { return cmp.Compare(a.promise, b.promise) })
		w.queue = slices.DeleteFunc(w.queue, func(other *entry) bool { return other == e })
	case w.slowest != nil:
		e, w.slowest = w.slowest, nil
	default:
		return nil
	}
	w.followed[e.signature()]++
	return e
}
