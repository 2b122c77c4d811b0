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

func (f *stream[C, R]) split(d *desk[C, R]) {
	cases := d.batch.Cases
	d.parts = d.parts[:0]
	for from := 0; from < len(cases); {
		long, end := f.alike(cases, from)
		size := f.partSize(end-from, long, d.end != nil)
		for ; from < end; from = min(from+size, end) {
			d.addPart(from, min(from+size, end))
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

func (f *stream[C, R]) partSize(cases int, long, isLastBatch bool) int {
	shares := f.options.Jobs
	if isLastBatch && shares > 1 {
		shares *= 3 // so that the cores finish together
	}
	share := (cases + shares - 1) / shares
	perCase := time.Duration(f.perCase.Load())
	if long || perCase == 0 {
		return min((cases+f.options.Jobs-1)/f.options.Jobs, laneFiller)
	}
	size := min(max(share, int(shortestPart/perCase)), max(laneFiller, int(longestPart/perCase)))
	parts := max(1, (cases+size/2)/size)
	return (cases + parts - 1) / parts
}

func (d *desk[C, R]) addPart(from, to int) {
	if len(d.parts) == cap(d.parts) {
		d.parts = append(d.parts, part{})[:len(d.parts)]
	}
	d.parts = d.parts[:len(d.parts)+1]
	p := &d.parts[len(d.parts)-1]
	if p.done == nil {
		p.done = make(chan error, 1)
	}
	p.from, p.to = from, to
}

// start plays the parts, in order, on engines as they fall idle.
func (f *stream[C, R]) start(d *desk[C, R]) {
	if len(d.parts) <= 1 {
		for i := range d.parts {
			f.play(d, &d.parts[i], f.borrow())
		}
		return
	}
	parts := d.parts
	go func() {
		for i := range parts {
			go f.play(d, &parts[i], f.borrow())
		}
	}()
}

func (f *stream[C, R]) play(d *desk[C, R], p *part, engine engines.Engine[C, R]) {
	results := d.results[p.from:p.to]
	started := time.Now()
	err := engine.Run(f.ctx, d.batch.Cases[p.from:p.to], results)
	f.perCase.Store(int64(time.Since(started))/int64(len(results)) + 1)
	f.giveBack(engine)
	if err == nil {
		if d.batch.Unfinished && p.to == len(d.batch.Cases) {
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
