// Package progress shows how a long run is going: as a bar on a terminal, and elsewhere,
// as in the log of a CI job, as a plain line now and then.
package progress

import (
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/boardbench/boardbench/internal/ui"
)

const (
	quietStart   = time.Second // a run that ends sooner shows nothing
	redraw       = 200 * time.Millisecond
	logEvery     = 15 * time.Second // off a terminal
	gaugeWidth   = 20
	gaugeColumns = gaugeWidth + 20 // with the percentage and the time
)

// Unknown is the total of a run whose length is not known.
const Unknown = -1

// A Bar is one line of progress. Its methods are safe for concurrent use.
type Bar struct {
	done atomic.Int64

	mutex sync.Mutex
	label string
	line  *progressbar.ProgressBar // nil off a terminal, and after Stop
	log   *time.Timer              // nil on a terminal, and after Stop
}

type descriptor interface{ Fd() uintptr }

// IsTerminal reports whether w is a terminal.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(descriptor)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// Start begins a bar of total steps, or a spinner if total is Unknown. The
// caller must Stop it.
func Start(w io.Writer, label string, total int64) *Bar {
	b := &Bar{label: label}
	if total <= 0 {
		total = Unknown
	}
	if !IsTerminal(w) {
		b.startLog(w, total)
		return b
	}
	b.line = progressbar.NewOptions64(total,
		progressbar.OptionSetWriter(w),
		progressbar.OptionSetWidth(gaugeWidth),
		progressbar.OptionUseANSICodes(true),
		progressbar.OptionSetPredictTime(false),
		progressbar.OptionSetElapsedTime(true),
		progressbar.OptionShowDescriptionAtLineEnd(),
		progressbar.OptionSetSpinnerChangeInterval(0)) // or it would draw by itself, in the midst of Aside
	b.line.StartWithoutRender()
	go func() {
		time.Sleep(quietStart)
		for b.draw(w.(descriptor), total) {
			time.Sleep(redraw)
		}
	}()
	return b
}

// startLog writes a line such as "[45s, 60%] timing" at regular intervals, until Stop.
func (b *Bar) startLog(w io.Writer, total int64) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	started := time.Now()
	b.log = time.AfterFunc(logEvery, func() {
		b.mutex.Lock()
		defer b.mutex.Unlock()
		if b.log == nil {
			return
		}
		status := time.Since(started).Round(time.Second).String()
		if total != Unknown {
			status += fmt.Sprintf(", %.0f%%", min(99, 100*float64(b.done.Load())/float64(total)))
		}
		fmt.Fprintf(w, "[%s] %s\n", status, ui.Printable(b.label))
		b.log.Reset(logEvery)
	})
}

// draw is the only place that draws, so that Add and Describe cost next to
// nothing. It reports whether the bar still runs.
func (b *Bar) draw(terminal descriptor, total int64) bool {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.line == nil {
		return false
	}
	if total != Unknown {
		_ = b.line.Set64(min(b.done.Load(), total-1)) // a full bar is never drawn again
	}
	label := []rune(b.label)
	columns, _, _ := term.GetSize(int(terminal.Fd()))
	if columns > 0 { // a line that wraps cannot be drawn over
		label = label[:min(len(label), max(0, columns-gaugeColumns))]
	}
	b.line.Describe(string(label))
	return true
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
	if b.line != nil {
		_ = b.line.Clear() // the run goes on without its terminal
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
		if b.log != nil {
			b.log.Stop()
		}
		b.line = nil
		b.log = nil
	})
}
