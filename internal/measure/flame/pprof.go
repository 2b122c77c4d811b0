package flame

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"time"

	"github.com/google/pprof/driver"
	"github.com/google/pprof/profile"
)

// withoutServer hides the menus that need pprof's server.
const withoutServer = `<meta name="viewport" content="width=device-width,initial-scale=1">
<link rel="icon" href="data:,">
<style>#view,#sample,#refine,#config,#download,#action-menu{display:none!important}
.title a{pointer-events:none}</style></head>`

// Page returns pprof's interactive flame graph as a file of its own. It listens
// on no port: the handler is called directly. It changes the environment meanwhile, so nothing else may run.
func Page(p *profile.Profile, title string) ([]byte, error) {
	page := httptest.NewRecorder()
	p = p.Copy()
	for _, function := range p.Function {
		function.Name = ShortName(function.Name)
		function.SystemName = function.Name
	}
	// By function, since a stack for every address would double the page. The files' names may hold a home folder.
	if err := p.Aggregate(true, true, false, false, false, false); err != nil {
		return nil, fmt.Errorf("pprof cannot draw %s: %w", title, err)
	}
	p = p.Compact()
	if len(p.Mapping) > 0 {
		p.Mapping[0].File = title // which pprof shows as the title
	}
	restore, err := hideSettings()
	if err != nil {
		return nil, fmt.Errorf("pprof cannot draw %s: %w", title, err)
	}
	defer restore()
	err = driver.PProf(&driver.Options{
		Flagset: flags{flag.NewFlagSet("pprof", flag.ContinueOnError)},
		Fetch:   given{p}, Sym: given{p}, UI: silent{},
		HTTPServer: func(args *driver.HTTPServerArgs) error {
			args.Handlers["/flamegraph"].ServeHTTP(page, httptest.NewRequest(http.MethodGet, "/flamegraph", nil))
			return nil
		},
	})
	if err == nil && page.Code != http.StatusOK {
		err = fmt.Errorf("status %d: %s", page.Code, page.Body)
	}
	if err != nil {
		return nil, fmt.Errorf("pprof cannot draw %s: %w", title, err)
	}
	return bytes.Replace(page.Body.Bytes(), []byte("</head>"), []byte(withoutServer), 1), nil
}

// hideSettings points os.UserConfigDir, on every system, at the null device. pprof has no
// option for that: it fails if there is no such folder, and copies the user's saved views into the page.
func hideSettings() (restore func(), err error) {
	name := cmp.Or(map[string]string{"windows": "AppData", "darwin": "HOME"}[runtime.GOOS], "XDG_CONFIG_HOME")
	old, wasSet := os.LookupEnv(name)
	restore = func() {
		// Neither can fail, since setting it did not.
		_ = os.Unsetenv(name)
		if wasSet {
			_ = os.Setenv(name, old)
		}
	}
	return restore, os.Setenv(name, os.DevNull)
}

// given hands pprof a profile that already has its symbols.
type given struct{ profile *profile.Profile }

func (g given) Fetch(string, time.Duration, time.Duration) (*profile.Profile, string, error) {
	return g.profile, "", nil // with no source, pprof saves no copy in the home folder
}
func (given) Symbolize(string, driver.MappingSources, *profile.Profile) error { return nil }

type flags struct{ *flag.FlagSet }

func (f flags) StringList(name, value, usage string) *[]*string {
	return &[]*string{f.String(name, value, usage)}
}
func (flags) ExtraUsage() string   { return "" }
func (flags) AddExtraUsage(string) {}
func (f flags) Parse(func()) []string {
	// Without a port number, pprof would open a socket to find a free one.
	if f.FlagSet.Parse([]string{"-http=localhost:1", "-no_browser", "profile"}) != nil {
		return nil
	}
	return f.Args()
}

type silent struct{}

func (silent) ReadLine(string) (string, error)     { return "", io.EOF }
func (silent) Print(...any)                        {}
func (silent) PrintErr(...any)                     {}
func (silent) IsTerminal() bool                    { return false }
func (silent) WantBrowser() bool                   { return false }
func (silent) SetAutoComplete(func(string) string) {}
