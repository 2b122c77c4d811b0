package report

// The reports are meant for posting, so they must not tell where on a machine the code lay, or whose it is.
// A path can come from anywhere: an argument, a failure's message, a profile. So the folders are hidden
// in each file as it is written, and no source can be forgotten. The raw files keep everything.

import (
	"cmp"
	"encoding/json"
	"html/template"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A privacy holds the folders to hide, the longest first.
type privacy []alias

// An alias is a folder, and what to write in its place.
type alias struct{ folder, shown string }

// privacyHere hides the home, cache and temporary folders, and the checkout that holds the current folder.
func privacyHere() (p privacy) {
	add := func(folder, shown string) {
		resolved, _ := filepath.EvalSymlinks(folder)
		for _, folder := range []string{filepath.Clean(folder), resolved} {
			if filepath.IsAbs(folder) && filepath.Dir(folder) != folder && folder != "/tmp" {
				p = append(p, alias{folder, shown}, alias{filepath.ToSlash(folder), shown})
			}
		}
	}
	// A folder that cannot be found is "", and is passed over.
	home, _ := os.UserHomeDir()
	cache, _ := os.UserCacheDir()
	here, _ := os.Getwd()
	add(home, "~")
	add(cache, "…")
	add(os.TempDir(), "…")
	for _, name := range []string{"GOPATH", "GOMODCACHE", "GOCACHE", "GOROOT"} {
		add(os.Getenv(name), "…")
	}
	add(checkoutOf(here), "…")
	slices.SortStableFunc(p, func(a, b alias) int { return cmp.Compare(len(b.folder), len(a.folder)) })
	return slices.Compact(p)
}

// checkoutOf returns the root of the repository that holds dir, or else dir.
func checkoutOf(dir string) string {
	for root := dir; root != filepath.Dir(root); root = filepath.Dir(root) {
		if _, err := os.Stat(filepath.Join(root, ".git")); err == nil {
			return root
		}
	}
	return dir
}

// pathStart matches what may precede a path: a character that no name has, or an escaped newline or tab.
// Without it, the package example.com/site/home/views would lose its middle.
const pathStart = `(^|[^\w.\-]|\\[nt]|[ "]-[A-Z])`

var (
	// A folder may have been made on another machine, so anyone's home is hidden.
	anyHome = sync.OnceValue(func() *regexp.Regexp {
		const unix = `/(?:home|Users)/[^/\s"<]+(/)|/root(/)`
		const windows = `[A-Za-z]:[\\/]+Users[\\/]+(?:\\_|[^\\/"<\n])+([\\/])`
		return regexp.MustCompile(pathStart + `(?:` + unix + `|` + windows + `)`)
	})
	urlPassword = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`://[^/\s:@"<]*:[^/\s@"<]+@`) })
	secret      = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)((?:token|secret|password|passwd|api[-_]?key)\w*)(=\S+|$)`)
	})
	absolutePath = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(^|[\s="'])(?:/[^\s/=]+)+/([^\s/=])`)
	})
)

// Hide returns HTML or JSON without the private folders, and without the passwords of URLs.
func (p privacy) Hide(file []byte) []byte {
	inJSON := func(text string) string {
		quoted, _ := json.Marshal(text) // any string has a JSON form
		return string(quoted[1 : len(quoted)-1])
	}
	inHTML := func(text string) string { return strings.ReplaceAll(template.HTMLEscapeString(text), "+", "&#43;") }
	return []byte(p.hide(string(file), inHTML, inJSON))
}

func (p privacy) hideInMarkdown(md string) []byte {
	return []byte(p.hide(md, inert, func(text string) string { return text })) // code stands as it is
}

// hide looks for each folder as each of the escapes would have written it. The first escape writes the aliases.
func (p privacy) hide(text string, escapes ...func(string) string) string {
	for _, a := range p {
		for _, escape := range escapes {
			if folder := escape(a.folder); strings.Contains(text, folder) {
				whole := regexp.MustCompile(pathStart + regexp.QuoteMeta(folder) + `($|[^\w\-])`)
				text = whole.ReplaceAllString(text, "${1}"+escapes[0](a.shown)+"${2}")
			}
		}
	}
	if strings.Contains(text, "/home/") || strings.Contains(text, "Users") || strings.Contains(text, "/root/") {
		text = anyHome().ReplaceAllString(text, "${1}"+escapes[0]("~")+"${2}${3}${4}")
	}
	return urlPassword().ReplaceAllString(text, "://…@")
}

// discreet returns a user's settings without the values of secrets, and with only the last part of each path.
func discreet(settings string) string {
	settings = secret().ReplaceAllStringFunc(settings, func(assignment string) string {
		if name, _, hasValue := strings.Cut(assignment, "="); hasValue {
			return name + "=…"
		}
		return assignment
	})
	return absolutePath().ReplaceAllString(settings, "${1}…/${2}")
}

// Arguments returns the command line as a report may show it.
func (r *Report) Arguments() []string { return shownArguments(r.Environment.Arguments) }

func shownArguments(arguments []string) (shown []string) {
	flag := ""
	for _, argument := range arguments {
		switch {
		case flag == "--bench" || strings.HasPrefix(argument, "--bench="): // a pattern can look like a path
			shown = append(shown, argument)
		case secret().MatchString(flag):
			shown = append(shown, "…")
		default:
			shown = append(shown, discreet(argument))
		}
		flag = ""
		if strings.HasPrefix(argument, "-") && !strings.Contains(argument, "=") {
			flag = argument
		}
	}
	return shown
}
