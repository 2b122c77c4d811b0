// Package progress shows how a long run is going, on a terminal only.
package progress

import (
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const (
	quietStart = time.Second // a run that ends sooner shows nothing
	redraw     = 200 * time.Millisecond
)

// Unknown is the total of a run whose length is not known.
const Unknown = -1

// A Bar is one line of progress. Its methods are safe for concurrent use.
type Bar struct {
	done atomic.Int64

	mutex sync.Mutex
	label string
	bar   *progressbar.ProgressBar // nil until first drawn, and after Stop
	timer *time.Timer              // nil off a terminal, and after Stop
}

// IsTerminal reports whether w is a terminal.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(interface{ Fd() uintptr })
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// Start begins a bar of total steps, or a spinner if total is Unknown. The
// caller must Stop it.
func Start(w io.Writer, label string, total int64) *Bar {
	b := &Bar{label: label}
	if IsTerminal(w) {
		b.mutex.Lock()
		defer b.mutex.Unlock()
		started := time.Now()
		b.timer = time.AfterFunc(quietStart, func() { b.draw(w, total, started) })
	}
	return b
}

func (b *Bar) draw(w io.Writer, total int64, started time.Time) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.timer == nil {
		return
	}
	if b.bar == nil {
		if total <= 0 {
			total = Unknown
		}
		b.bar = progressbar.NewOptions64(total,
			progressbar.OptionSetWriter(w),
			progressbar.OptionSetWidth(20),
			progressbar.OptionSetPredictTime(false),
			progressbar.OptionSetElapsedTime(false),
			progressbar.OptionSetSpinnerChangeInterval(0))
	}
	done := b.done.Load()
	if total > 0 {
		done = min(done, total-1) // a full bar would stop drawing
	}
	_ = b.bar.Set64(done) // progress is a courtesy: failing to draw it is no error
	b.bar.Describe(b.label + " (" + time.Since(started).Round(time.Second).String() + ")")
	b.timer.Reset(redraw)
}

// Add records n more finished steps.
func (b *Bar) Add(n int64) { b.done.Add(n) }

// Describe replaces the label.
func (b *Bar) Describe(label string) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.label = label
}

// Aside clears the line and calls write, which may then use the terminal.
func (b *Bar) Aside(write func()) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.bar != nil {
		_ = b.bar.Clear()
	}
	write()
}

// Around returns a writer to w that keeps clear of the bar, should they share a terminal.
func (b *Bar) Around(w io.Writer) io.Writer {
	if !IsTerminal(w) {
		return w
	}
	return asideWriter{b, w}
}

type asideWriter struct {
	bar *Bar
	w   io.Writer
}

func (a asideWriter) Write(data []byte) (n int, err error) {
	a.bar.Aside(func() { n, err = a.w.Write(data) })
	return n, err
}

// Stop removes the bar. It may be called more than once.
func (b *Bar) Stop() {
	b.Aside(func() {
		if b.timer != nil {
			b.timer.Stop()
		}
		b.timer, b.bar = nil, nil
	})
}
