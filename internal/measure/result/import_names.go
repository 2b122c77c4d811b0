package result

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/perf/benchfmt"
)

var finalNumber = regexp.MustCompile(`-\d+$`)

// processorSuffixes returns the endings such as "-8" that count processors.
// With one processor go test adds none, so the "-32" of "swar-32" may be part of
// a name. But a count is added to every name, so an ending that some name lacks is none.
func processorSuffixes(names []string) (suffixes []string) {
	known := map[string]bool{}
	for _, name := range names {
		known[name] = true
		suffixes = append(suffixes, finalNumber.FindString(name))
	}
	slices.Sort(suffixes)
	return slices.DeleteFunc(slices.Compact(suffixes), func(suffix string) bool {
		lacks := func(name string) bool {
			return !known[name+suffix] && !known[finalNumber.ReplaceAllString(name, "")+suffix]
		}
		return suffix == "" || slices.ContainsFunc(names, lacks)
	})
}

// couldBeSizes reports whether the names are all like "x/swar-32" and "y/swar-64",
// whose endings say nothing about processors. A function's own name has no hyphen.
func couldBeSizes(names []string) bool {
	last := func(name string) string {
		return finalNumber.ReplaceAllString(name[strings.LastIndex(name, "/")+1:], "")
	}
	differs := func(name string) bool { return !strings.Contains(name, "/") || last(name) != last(names[0]) }
	return !slices.ContainsFunc(names, differs)
}

// An engineName is the parts of a name such as "Play/game=king/workload=walls/engine=grid-8".
type engineName struct{ game, workload, engine, suffix string }

func parseEngineName(r *benchfmt.Result) (name engineName) {
	_, parts := r.Name.Parts()
	for _, part := range parts {
		key, value, _ := strings.Cut(string(part), "=")
		plain, err := url.PathUnescape(value)
		if err == nil && utf8.ValidString(plain) {
			value = plain
		}
		switch {
		case key == "/game":
			name.game = value
		case key == "/workload":
			name.workload = value
		case key == "/engine":
			name.engine = value
		case strings.HasPrefix(key, "-"):
			name.suffix = key
		}
	}
	return name
}

func namesOf(results []*benchfmt.Result) (names []string) {
	for _, r := range results {
		names = append(names, r.Name.String())
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// dividingKeys returns the keys of configuration across which results must not
// be pooled: those of the machine if they vary at all, and any other that varies
// within one package of one file. Between files, a key such as "commit" only
// says what is being compared.
func dividingKeys(files []*importedFile) (keys []string) {
	type scope struct{ file, pkg, key string }
	seen := map[scope]string{}
	for _, f := range files {
		for _, r := range f.results {
			for _, c := range r.Config {
				s := scope{f.label, r.GetConfig("pkg"), c.Key}
				if c.Key == "cpu" || c.Key == "goos" || c.Key == "goarch" {
					s = scope{key: c.Key}
				}
				if seen[s] != "" && seen[s] != string(c.Value) && !slices.Contains(keys, c.Key) {
					keys = append(keys, c.Key)
				}
				seen[s] = string(c.Value)
			}
		}
	}
	return keys
}

// variant tells a result from those with other values of the keys, as in " (cpu: M1)".
func variant(r *benchfmt.Result, keys []string) string {
	var parts []string
	for _, key := range keys {
		if r.GetConfig(key) != "" {
			parts = append(parts, key+": "+r.GetConfig(key))
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return " (" + strings.Join(parts, ", ") + ")"
}
