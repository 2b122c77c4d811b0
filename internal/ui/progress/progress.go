// Package progress shows how a long run is going, on a terminal only. It draws
// its own bar, because importing a library's adds to the start-up of every command.
package progress

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/term"
)

const (
	quietStart = time.Second // a run that ends sooner shows nothing
	redraw     = 200 * time.Millisecond
	gaugeWidth = 20
)

// Unknown is the total of a run whose length is not known.
const Unknown = -1

// A Bar is one line of progress. Its methods are safe for concurrent use.
type Bar struct {
	done atomic.Int64

	mutex sync.Mutex
	label string
	w     io.Writer
	shown int         // columns that the bar covers now
	timer *time.Timer // nil off a terminal, and after Stop
}

type descriptor interface{ Fd() uintptr }

// IsTerminal reports whether w is a terminal.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(descriptor)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func columns(terminal io.Writer) int {
	if file, ok := terminal.(descriptor); ok {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			return width
		}
	}
	return 80
}

// Start begins a bar of total steps, or a spinner if total is Unknown. The
// caller must Stop it.
func Start(w io.Writer, label string, total int64) *Bar {
	b := &Bar{label: label, w: w}
	if IsTerminal(w) {
		b.mutex.Lock()
		defer b.mutex.Unlock()
		started := time.Now()
		b.timer = time.AfterFunc(quietStart, func() { b.draw(total, started) })
	}
	return b
}

func (b *Bar) draw(total int64, started time.Time) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.timer == nil {
		return
	}
	elapsed := time.Since(started)
	gauge := string(`|/-\`[elapsed/redraw%4])
	if total > 0 {
		share := min(1, float64(b.done.Load())/float64(total))
		gauge = fmt.Sprintf("%3.0f%% [%-*s]", 100*share, gaugeWidth, strings.Repeat("#", int(share*gaugeWidth)))
	}
	line := []rune(fmt.Sprintf("%s %s %s", gauge, elapsed.Round(time.Second), b.label))
	line = line[:min(len(line), columns(b.w)-1)] // a line that wraps cannot be drawn over
	fmt.Fprintf(b.w, "\r%-*s", b.shown, string(line))
	b.shown = max(b.shown, len(line))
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
	if b.shown > 0 {
		fmt.Fprintf(b.w, "\r%*s\r", b.shown, "")
		b.shown = 0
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
		b.timer = nil
	})
}
