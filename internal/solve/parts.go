package solve

import (
	"time"

	"github.com/boardbench/boardbench/engines"
)

// A part is a run of a batch's cases that one engine plays in one call. Quick
// cases make one part. Slow ones are cut up, so that every core gets some and
// answers come out as they are found.
type part struct {
	from, to int
	text     []byte
	done     chan error
}

const (
	shortestPart = 4 * time.Millisecond // worth handing to another core
	longestPart  = 100 * time.Millisecond
	laneFiller   = 256 // cases that keep SIMD lanes busy, however slow they are
)

func (f *stream[C, R]) split(w *worker[C, R]) {
	cases := w.batch.Cases
	w.parts = w.parts[:0]
	for from := 0; from < len(cases); {
		long, end := f.alike(cases, from)
		size := f.partSize(end-from, long)
		for ; from < end; from = min(from+size, end) {
			w.addPart(from, min(from+size, end))
		}
	}
}

// alike returns whether cases[from] may take long, and where its like end.
func (f *stream[C, R]) alike(cases []C, from int) (long bool, end int) {
	if f.game.MayTakeLong == nil {
		return false, len(cases)
	}
	long = f.game.MayTakeLong(&cases[from])
	for end = from + 1; end < len(cases) && f.game.MayTakeLong(&cases[end]) == long; {
		end++
	}
	return long, end
}

func (f *stream[C, R]) partSize(cases int, long bool) int {
	share := (cases + f.options.Jobs - 1) / f.options.Jobs
	perCase := time.Duration(f.perCase.Load())
	if long || perCase == 0 {
		return min(share, laneFiller)
	}
	size := min(max(share, int(shortestPart/perCase)), max(laneFiller, int(longestPart/perCase)))
	parts := max(1, cases/size)
	return (cases + parts - 1) / parts
}

func (w *worker[C, R]) addPart(from, to int) {
	if len(w.parts) == cap(w.parts) {
		w.parts = append(w.parts, part{})[:len(w.parts)]
	}
	w.parts = w.parts[:len(w.parts)+1]
	p := &w.parts[len(w.parts)-1]
	if p.done == nil {
		p.done = make(chan error, 1)
	}
	p.from, p.to = from, to
}

// start plays the parts, in order, on engines as they fall idle.
func (f *stream[C, R]) start(w *worker[C, R]) {
	if len(w.parts) == 1 {
		f.play(w, &w.parts[0], f.borrow())
		return
	}
	parts := w.parts
	go func() {
		for i := range parts {
			go f.play(w, &parts[i], f.borrow())
		}
	}()
}

func (f *stream[C, R]) play(w *worker[C, R], p *part, engine engines.Engine[C, R]) {
	results := w.results[p.from:p.to]
	started := time.Now()
	err := engine.Run(f.ctx, w.batch.Cases[p.from:p.to], results)
	f.perCase.Store(int64(time.Since(started))/int64(len(results)) + 1)
	f.giveBack(engine)
	if err == nil {
		if w.batch.Unfinished && p.to == len(w.batch.Cases) {
			results = results[:len(results)-1]
		}
		p.text = f.format(p.text[:0], results)
	}
	p.done <- err
}

func (f *stream[C, R]) format(text []byte, results []R) []byte {
	appendAnswer, withState := f.game.AppendAnswer, f.options.State
	for i := range results {
		text = appendAnswer(&results[i], text)
		if withState {
			text = f.game.AppendState(&results[i], text)
		}
	}
	return text
}
