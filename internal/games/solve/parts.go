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
	minLaneCases = 256 // cases that keep SIMD lanes busy, however slow they are
)

func (f *stream[C, R]) split(buf *buffer[C, R]) {
	cases := buf.batch.Cases
	buf.parts = buf.parts[:0]
	for from := 0; from < len(cases); {
		long, end := f.sameLengthRun(cases, from)
		size := f.partSize(end-from, long, buf.end != nil)
		for ; from < end; from = min(from+size, end) {
			buf.addPart(from, min(from+size, end))
		}
	}
}

// sameLengthRun returns whether cases[from] may take long, and where its like end.
func (f *stream[C, R]) sameLengthRun(cases []C, from int) (long bool, end int) {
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
		return min((cases+f.options.Jobs-1)/f.options.Jobs, minLaneCases)
	}
	size := min(max(share, int(shortestPart/perCase)), max(minLaneCases, int(longestPart/perCase)))
	parts := max(1, (cases+size/2)/size)
	return (cases + parts - 1) / parts
}

func (buf *buffer[C, R]) addPart(from, to int) {
	if len(buf.parts) == cap(buf.parts) {
		buf.parts = append(buf.parts, part{})[:len(buf.parts)]
	}
	buf.parts = buf.parts[:len(buf.parts)+1]
	p := &buf.parts[len(buf.parts)-1]
	if p.done == nil {
		p.done = make(chan error, 1)
	}
	p.from, p.to = from, to
}

// start plays the parts, in order, on engines as they fall idle.
func (f *stream[C, R]) start(buf *buffer[C, R]) {
	if len(buf.parts) <= 1 {
		for i := range buf.parts {
			f.play(buf, &buf.parts[i], f.takeEngine())
		}
		return
	}
	parts := buf.parts
	go func() {
		for i := range parts {
			go f.play(buf, &parts[i], f.takeEngine())
		}
	}()
}

func (f *stream[C, R]) play(buf *buffer[C, R], p *part, engine engines.Engine[C, R]) {
	results := buf.results[p.from:p.to]
	started := time.Now()
	err := engine.Run(f.ctx, buf.batch.Cases[p.from:p.to], results)
	f.perCase.Store(int64(time.Since(started))/int64(len(results)) + 1)
	f.releaseEngine(engine)
	if err == nil {
		if buf.batch.Unfinished && p.to == len(buf.batch.Cases) {
			results = results[:len(results)-1]
		}
		p.text = f.format(p.text[:0], results)
	}
	p.done <- err
}

func (f *stream[C, R]) format(text []byte, results []R) []byte {
	if !f.options.State {
		return f.game.AppendAnswers(results, text)
	}
	for i := range results {
		text = f.game.AppendState(&results[i], f.game.AppendAnswer(&results[i], text))
	}
	return text
}
