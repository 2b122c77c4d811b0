package growth

import (
	"cmp"
	"context"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/boardbench/boardbench/internal/measure/blocks"
	"github.com/boardbench/boardbench/internal/measure/result"
)

const (
	// usualProbeSize is what the repeats of a probe add up to: enough for a square to show in the block counts,
	// and little enough for thousands of probes a second.
	usualProbeSize  = 2 << 10
	usualProbeLimit = 100 * time.Millisecond
	mostWorkers     = 4 // each may use 2 GB
)

// A search looks for findings in one target. It probes patterns at one small size, keeps those that run some
// block a new number of times, and breeds from them. The curves of the most promising are followed to large sizes.
type search struct {
	*target
	seeds      [][]value
	arguments  []int // those that are text
	probeSize  int
	probeLimit time.Duration
	deadline   time.Time
	options    *Options
	blocks     []blocks.Block
	note       func(string) // tells the user at once, so that an interrupted search is not lost

	mutex     sync.Mutex // guards the rest
	corpus    []*entry
	ordinary  []*entry   // seeds with one piece repeated
	reached   []int      // blocks
	champions []champion // by block
	// magnitudes has a bit for each power of two that a block's count has had. Its last is for allocated bytes.
	magnitudes []uint64
	silent     []declaration // whose code has not run yet
	words      [][]text
	queue      []*entry       // new in some loop, and not yet followed
	slowest    *entry         // for its block count, of the probes since a curve was last followed
	followed   map[uint64]int // how many curves were, by their set of loops
	ceiling    ceiling
	suspects   []*suspect
	confirmed  []*suspect // those of growth that have become findings
	record     result.Search
}

// A worker is a goroutine of a search, with its process.
type worker struct {
	*search
	mutator
	process *process
	spent   time.Duration // in the target, and around it
	err     error         // once it is set, every reading is a fault

	nextSharpening time.Duration // by spent
}

func (s *search) newWorker(ctx context.Context, binary string, stream int) *worker {
	w := &worker{search: s, process: &process{ctx: ctx, target: s.target, binary: binary}}
	w.mutator = mutator{Rand: rand.New(rand.NewPCG(s.options.Seed, uint64(stream))), donor: w.donor}
	return w
}

func (s *search) locked(work func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	work()
}

func (w *worker) run(q request) (r reading) {
	// overhead is about what a request costs besides the target's time.
	const overhead = 50 * time.Microsecond
	if w.err == nil {
		r, w.err = w.process.run(q)
	}
	if w.err != nil {
		r.fault = &fault{kind: result.Crash}
	}
	if w.process.command == nil {
		r.time = min(q.limit, 10*w.probeLimit) // a guess at what the run and the new process cost
	}
	w.spent += r.time + overhead + time.Duration(r.size+50*len(r.counts))
	return r
}

// largest returns the size of the largest input worth running.
func (s *search) largest() int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return cmp.Or(s.ceiling.size, largestInput)
}

func (s *search) isOver() bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return time.Now().After(s.deadline) || s.options.First && slices.ContainsFunc(s.suspects, (*suspect).isReady)
}

// explore searches until the deadline.
func (s *search) explore(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	leader := s.newWorker(ctx, s.pkg.counting, 0)
	defer leader.process.close()
	if err := leader.prepare(); err != nil {
		return err
	}
	leader.open()

	group.Go(func() error { return leader.work(true) })
	for i := 1; i < cmp.Or(s.options.workers, min(runtime.GOMAXPROCS(0), mostWorkers)); i++ {
		w := s.newWorker(ctx, s.pkg.counting, i)
		defer w.process.close()
		group.Go(func() error { return w.work(false) })
	}
	return group.Wait()
}

// prepare starts a search's first process, and learns the seeds and the blocks from it.
func (w *worker) prepare() error {
	if err := w.process.start(); err != nil {
		return err
	}
	w.seeds, w.blocks = w.process.seeds, w.process.table.Blocks
	for i, v := range w.seeds[0] {
		if v.isText() {
			w.arguments = append(w.arguments, i)
		}
	}
	if w.arguments == nil {
		return &refusal{"it takes no []byte or string", true}
	}
	w.deadline = time.Now().Add(w.options.Time)
	w.probeSize, w.probeLimit = usualProbeSize, min(w.limit, usualProbeLimit)
	w.champions, w.magnitudes = make([]champion, len(w.blocks)), make([]uint64, len(w.blocks)+1)
	w.followed = map[uint64]int{}
	w.silent, w.search.words = slices.Clone(w.pkg.declarations), w.pkg.testWords
	return nil
}

// seedPattern returns a pattern with a whole seed as one of its parts.
func (s *search) seedPattern(seed, argument, part int) pattern {
	p := pattern{seed: seed, argument: argument}
	p.parts[part] = textOf(s.seeds[seed][argument].text)
	return p
}

// open runs the seeds, fits the size and the limit of a probe to the target, and probes some ordinary patterns.
func (w *worker) open() {
	const ordinaryPatterns, slowProbe = 48, 2 * time.Millisecond
	var seeds, patterns []pattern
	for seed := range w.seeds {
		for _, argument := range w.arguments {
			seeds = append(seeds, w.seedPattern(seed, argument, prefix))
		}
	}
	for _, p := range seeds {
		if r := w.run(request{pattern: p, n: 1, limit: w.limit}); r.fault != nil {
			w.pursueFault(p, r)
		} else {
			w.probeLimit = max(w.probeLimit, min(w.limit, 10*r.time))
			w.learn(p, r)
		}
		if time.Until(w.deadline) < w.options.Time*3/4 { // there are too many seeds to run them all
			break
		}
	}
	for i := range ordinaryPatterns {
		p := pick(&w.mutator, seeds)
		if i < ordinaryPatterns/4 {
			p.parts = [5]text{first: p.parts[prefix]}
		} else {
			p.parts = w.split(p.flat())
		}
		if p.unit() == 0 {
			p.parts[first] = w.word()
		}
		if !slices.ContainsFunc(patterns, func(known pattern) bool { return known.String() == p.String() }) {
			patterns = append(patterns, p)
		}
	}
	for w.probeSize > 64 && !w.isOver() {
		var times []time.Duration
		for _, p := range patterns[:min(5, len(patterns))] {
			times = append(times, w.run(request{pattern: p, n: w.repeats(p), limit: w.probeLimit}).time)
		}
		if slices.Sort(times); times[len(times)/2] < max(slowProbe, w.probeLimit/5) {
			break
		}
		w.probeSize /= 2
	}
	w.ceiling = w.findCeiling(patterns)
	for _, p := range patterns {
		if e := w.probe(p); e != nil {
			w.ordinary = append(w.ordinary, e)
		}
	}
	if len(w.corpus) == 0 { // every input has failed so far
		w.corpus = []*entry{{pattern: seeds[0]}}
	}
}

// repeats returns the n at which a pattern is probed.
func (s *search) repeats(p pattern) int {
	return max(2, min(s.probeSize, max(32, s.largest()/2))/max(1, p.unit()))
}

// work gives about three fifths of the time to probes, and the rest to following curves.
func (w *worker) work(isLeader bool) error {
	var following time.Duration
	for review := time.Second; w.err == nil && !w.isOver(); {
		before := w.spent
		if isLeader && w.spent > review {
			w.reviewCeiling()
			review = 2 * w.spent
		} else if e := w.takePromising(following*5 < w.spent*2); e != nil {
			w.follow(e)
			following += w.spent - before
		} else {
			parent, p := w.breed()
			w.probe(p)
			w.locked(func() { parent.spent += w.spent - before })
		}
	}
	if isLeader {
		w.reviewCeiling()
	}
	return w.err
}

// reviewCeiling looks for a way past the ceiling among the patterns that were found since it was.
func (w *worker) reviewCeiling() {
	const tries = 24
	var patterns []pattern
	w.locked(func() {
		if w.ceiling == (ceiling{}) {
			return
		}
		busiest := slices.DeleteFunc(slices.Concat(w.corpus, w.ordinary), func(e *entry) bool { return e.unit() == 0 })
		slices.SortStableFunc(busiest, func(a, b *entry) int { return cmp.Or(b.total-a.total, int(b.time-a.time)) })
		for i := 0; i < len(busiest); i += 1 + len(busiest)/tries {
			patterns = append(patterns, busiest[i].pattern)
		}
	})
	if len(patterns) > 0 {
		found := w.findCeiling(patterns)
		w.locked(func() {
			if found == (ceiling{}) || found.size > w.ceiling.size {
				w.ceiling = found
			}
		})
	}
}
