// Package browsertest opens pages in headless Chromium, for tests.
package browsertest

import (
	"cmp"
	"context"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
)

// patience is far more than a page needs, even on a loaded machine.
const patience = 3 * time.Minute

// A Page is a browser tab. Its methods fail the test if the browser does.
type Page struct {
	t   testing.TB
	ctx context.Context

	mutex            sync.Mutex
	errors, requests []string
}

// Open starts a browser with a desktop-sized window and shows the file at path.
// Where there is no browser it skips the test, or fails it if BOARDBENCH_NO_SKIP is set.
func Open(t testing.TB, path string) *Page {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(findBrowser(t)), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-background-networking", true), chromedp.Flag("disable-sync", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0)) // Chromium has no sandbox for root
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	t.Cleanup(cancel)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(stopBrowser)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)

	p := &Page{t: t, ctx: ctx}
	require.NoError(t, chromedp.Listen(ctx, p.record))
	p.Resize(1280, 800)
	p.Load(path)
	return p
}

func findBrowser(t testing.TB) string {
	t.Helper()
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome", "chrome"} {
		path, err := exec.LookPath(name)
		if err == nil {
			return path
		}
	}
	const reason = "there is no chromium or google-chrome on PATH"
	if os.Getenv("BOARDBENCH_NO_SKIP") != "" {
		t.Fatal(reason)
	}
	t.Skip(reason)
	return ""
}

func (p *Page) record(event any) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		thrown := cmp.Or(e.ExceptionDetails.Exception, new(runtime.RemoteObject))
		p.errors = append(p.errors, e.ExceptionDetails.Text+" "+thrown.Description)
	case *runtime.EventConsoleAPICalled:
		if e.Type == "error" {
			text := "console.error:"
			for _, argument := range e.Args {
				text += " " + string(argument.Value)
			}
			p.errors = append(p.errors, text)
		}
	case *log.EventEntryAdded:
		if e.Entry.Level == "error" {
			p.errors = append(p.errors, e.Entry.Text+" "+e.Entry.URL)
		}
	case *network.EventRequestWillBeSent:
		scheme, _, _ := strings.Cut(e.Request.URL, ":")
		if !slices.Contains([]string{"file", "data", "blob"}, scheme) {
			p.requests = append(p.requests, e.Request.URL)
		}
	}
}

// Errors returns the uncaught exceptions, console errors and failed loads so far.
func (p *Page) Errors() []string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return slices.Clone(p.errors)
}

// Requests returns the addresses so far that the page wanted from a network.
func (p *Page) Requests() []string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return slices.Clone(p.requests)
}

// Do runs any steps, such as chromedp.Click.
func (p *Page) Do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	require.NoError(p.t, chromedp.Do(p.ctx, steps...))
}

// Load shows another file in the same tab.
func (p *Page) Load(path string) {
	p.t.Helper()
	path, err := filepath.Abs(path)
	require.NoError(p.t, err)
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	p.Do(chromedp.Navigate(address.String()))
}

// Resize sets the size of the window in CSS pixels. A phone is about 390 by 844.
func (p *Page) Resize(width, height int64) {
	p.t.Helper()
	p.Do(chromedp.EmulateViewport(width, height))
}

// Screenshot saves the whole page as name.png in the folder BOARDBENCH_SCREENSHOTS,
// and does nothing if that is not set.
func (p *Page) Screenshot(name string) {
	p.t.Helper()
	folder := os.Getenv("BOARDBENCH_SCREENSHOTS")
	if folder == "" {
		return
	}
	picture, err := chromedp.Run(p.ctx, chromedp.FullScreenshot(100))
	require.NoError(p.t, err)
	require.NoError(p.t, os.MkdirAll(folder, 0o777))
	require.NoError(p.t, os.WriteFile(filepath.Join(folder, name+".png"), picture, 0o666))
}

// Eval returns the value of a JavaScript expression, waiting for it if it is a promise.
func Eval[T any](p *Page, expression string) T {
	p.t.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	require.NoError(p.t, err, expression)
	return value
}
