package result

// This file reads one output of "go test -bench": unwrap recovers the lines that go test meant to print,
// and parseOutput reads those with benchfmt.

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/perf/benchfmt"
)

// outputPatterns match what go test prints. They are compiled on first use, to keep other commands' start fast.
type outputPatterns struct {
	colour  *regexp.Regexp
	start   *regexp.Regexp // text that only go test prints, and only at the start of a line
	name    *regexp.Regexp // a benchmark's name, and the blanks after it
	figures *regexp.Regexp // the rest of a timed result
	digits  *regexp.Regexp
	logged  *regexp.Regexp // the margin that b.Log adds

	failed, crash, frame, done *regexp.Regexp
}

var patterns = sync.OnceValue(func() outputPatterns {
	const name = `Benchmark(?:[^a-z\s]\S*)?` // to go test, "Benchmarks" is no name
	const figures = `\d+\s+\d[\d.e+-]*\s+ns/op`
	return outputPatterns{
		colour:  regexp.MustCompile(`\x1b\[[0-9;]*[A-Za-z]`),
		start:   regexp.MustCompile(name + `( *\t|\s+` + figures + `)|goos: \w+\s*$`),
		name:    regexp.MustCompile(`^(` + name + `)(\s+|$)`),
		figures: regexp.MustCompile(figures + `(\s+\S+\s+\S+)*\s*$`),
		digits:  regexp.MustCompile(` *\d+`),
		logged:  regexp.MustCompile(`\.go:\d+: `),
		failed:  regexp.MustCompile(`--- FAIL: Benchmark(\S+)`),
		crash:   regexp.MustCompile(`^(?:Benchmark(\S+)\s+)?((?:panic|fatal error|signal|SIGQUIT): .*)`),
		frame:   regexp.MustCompile(`^\S+\.Benchmark(\w+)[.(]`),
		done:    regexp.MustCompile(`^(FAIL|ok)\s+(\S+)`),
	}
})

// unwrap returns text in the Go benchmark format, with every line in its place so that line numbers hold.
//
// There is one rule: a result is a benchmark's name and the next figures after it, and whatever stands before
// the name or between the two is not go test's. That covers the timestamps of a CI log, indentation,
// the prefixes of docker and make, and benchmarks that print.
func unwrap(text string) string {
	const longestLine = 60_000 // benchfmt gives up on a file at a line of 64 KB
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	lines := strings.Split(patterns().colour.ReplaceAllString(text, ""), "\n")
	decodeEvents(lines)
	for i, line := range lines {
		lines[i] = line[:min(len(line), longestLine)]
	}
	cutMargins(lines)
	joinResults(lines)
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t")
	}
	return strings.TrimRight(strings.Join(lines, "\n"), "\n") + "\n"
}

// decodeEvents replaces each event of "go test -json" by its output. A line may come in several events.
func decodeEvents(lines []string) {
	begun := map[string]*strings.Builder{} // by package
	for i, line := range lines {
		var event struct{ Action, Package, Output string }
		start := strings.Index(line, `{"`)
		if start < 0 || json.Unmarshal([]byte(line[start:]), &event) != nil || event.Action == "" {
			continue
		}
		if begun[event.Package] == nil {
			begun[event.Package] = new(strings.Builder)
		}
		output := begun[event.Package]
		output.WriteString(event.Output)
		lines[i] = ""
		if strings.HasSuffix(event.Output, "\n") {
			lines[i] = strings.TrimRight(output.String(), "\r\n")
			output.Reset()
		}
	}
}

// cutMargins finds what stands before go test's text on the lines where that text is unmistakable, and
// cuts the same margin from the other lines. The numbers in a margin may change from line to line.
func cutMargins(lines []string) {
	const mostShapes, longestShape = 16, 400
	var shapes []string
	for _, line := range lines {
		shape := regexp.QuoteMeta(strings.ToValidUTF8(marginOf(line), "\uFFFD"))
		shape = patterns().digits.ReplaceAllLiteralString(shape, ` *\d+`)
		if shape != "" && len(shape) <= longestShape && len(shapes) < mostShapes && !slices.Contains(shapes, shape) {
			shapes = append(shapes, shape)
		}
	}
	known := regexp.MustCompile(`^(?:` + strings.Join(shapes, "|") + `)`)
	known.Longest()
	for i, line := range lines {
		line = line[len(known.FindString(line)):]
		lines[i] = line[len(marginOf(line)):]
	}
}

// marginOf returns what stands before go test's own text, or "" if the line has no unmistakable text.
func marginOf(line string) string {
	if !strings.Contains(line, "Benchmark") && !strings.Contains(line, "goos: ") {
		return ""
	}
	starts := patterns().start.FindAllStringIndex(line, -1)
	if starts == nil {
		return ""
	}
	margin := line[:starts[len(starts)-1][0]] // the last, since a CI log's margin may name a job "Benchmark"
	if patterns().logged.MatchString(margin) || strings.Contains(margin, "--- ") {
		return ""
	}
	return margin
}

// joinResults moves figures up to the name from which a benchmark's own printing has parted them.
// What was printed is dropped, since a line such as "seed: 7" would read as configuration.
func joinResults(lines []string) {
	p := patterns()
	waiting, name, isPadded := -1, "", false // the line of the last name that has no figures yet
	for i, line := range lines {
		var figures string
		if strings.Contains(line, TimeUnit) {
			figures = p.figures.FindString(line)
		}
		named := p.name.FindStringSubmatch(line)
		hasTab := named != nil && strings.Contains(named[2], "\t")
		switch {
		case named != nil && figures != "":
			if len(named[0])+len(figures) < len(line) && !isResult(line) {
				lines[i] = named[1] + "\t" + figures
			}
			waiting = -1
		case p.failed.MatchString(line) || p.crash.MatchString(line) || strings.HasPrefix(line, "--- SKIP"):
			waiting = -1
		case named != nil && (waiting < 0 || hasTab || !isPadded): // go test follows a name with a tab
			waiting, name, isPadded = i, named[1], hasTab
		case figures != "" && waiting >= 0:
			clear(lines[waiting : i+1])
			lines[waiting] = name + "\t" + figures
			waiting = -1
		}
	}
}

// isResult reports whether benchfmt reads a time from the line as it stands.
func isResult(line string) bool {
	reader := benchfmt.NewReader(strings.NewReader(line), "")
	if !reader.Scan() {
		return false
	}
	result, ok := reader.Result().(*benchfmt.Result)
	return ok && SampleOf(result).isTimed()
}

// An output is what one "go test -bench" printed.
type output struct {
	label    string
	results  []*benchfmt.Result
	failures []failure
	higher   []string // the units that it declares better=higher
	warnings []string
}

// A failure is a benchmark that go test gave up on. Its name may end in a count of processors.
type failure struct{ pkg, name, reason string }

// parseOutput reads text in the Go benchmark format. A result that cannot be read costs a warning.
func parseOutput(label, text string) (*output, error) {
	const mostWarnings = 5
	o, p := &output{label: label}, patterns()
	lines := strings.Split(text, "\n")
	reader := benchfmt.NewReader(strings.NewReader(text), label)
	for reader.Scan() {
		_, number := reader.Result().Pos()
		switch record := reader.Result().(type) {
		case *benchfmt.SyntaxError:
			line := lines[number-1]
			if p.name.MatchString(line) && !p.failed.MatchString(line) && !p.crash.MatchString(line) {
				o.warn(number, "skipped a torn line: "+record.Msg)
			}
		case *benchfmt.UnitMetadata:
			if record.Key == "better" && record.Value == "higher" {
				o.higher = append(o.higher, record.OrigUnit)
			}
		case *benchfmt.Result:
			if isWhole(record) {
				o.results = append(o.results, record.Clone())
			} else {
				o.warn(number, "skipped a torn line: expected a time above zero in ns/op")
			}
		}
	}
	for i, line := range lines {
		isStray := strings.Contains(line, TimeUnit) && !strings.HasPrefix(line, "Benchmark")
		if isStray && p.figures.MatchString(line) && !p.logged.MatchString(line) {
			o.warn(i+1, "skipped figures that follow no benchmark's name")
		}
	}
	if len(o.warnings) > mostWarnings {
		more := fmt.Sprintf("%s: skipped %d more lines", label, len(o.warnings)-mostWarnings)
		o.warnings = append(o.warnings[:mostWarnings], more)
	}
	o.findFailures(lines)
	return o, reader.Err()
}

// isWhole allows a result that has no time, unless its line ends in the middle of "ns/op".
func isWhole(r *benchfmt.Result) bool {
	metrics := metricsOf(r)
	if seconds, isTimed := r.Value("sec/op"); isTimed {
		return seconds > 0 && slices.ContainsFunc(metrics, isTimeMetric)
	}
	return len(metrics) > 0 && !strings.HasPrefix(TimeUnit, metrics[0].Unit)
}

func (o *output) warn(line int, warning string) {
	o.warnings = append(o.warnings, fmt.Sprintf("%s:%d: %s", o.label, line, warning))
}

// findFailures reads what go test prints around the results. A package's first
// benchmark can fail before its "pkg:" line, so failures wait for the package's end.
func (o *output) findFailures(lines []string) {
	p := patterns()
	var pkg, crash string
	var waiting []failure
	endPackage := func(name string) {
		isParent := map[string]bool{} // go test names the parents of a failure too
		for _, failed := range waiting {
			isParent[failed.name[:max(0, strings.LastIndex(failed.name, "/"))]] = true
		}
		for _, failed := range waiting {
			if !isParent[failed.name] {
				o.failures = append(o.failures, failure{cmp.Or(pkg, name), failed.name, failed.reason})
			}
		}
		pkg, crash, waiting = "", "", nil
	}
	for i, line := range lines {
		line = strings.TrimRight(line, "\r")
		failed, crashed := p.failed.FindStringSubmatch(line), p.crash.FindStringSubmatch(line)
		done := p.done.FindStringSubmatch(line)
		switch {
		case strings.HasPrefix(line, "pkg:"):
			if pkg != "" {
				endPackage("")
			}
			pkg = strings.TrimSpace(line[len("pkg:"):])
		case failed != nil:
			waiting = append(waiting, failure{name: failed[1], reason: reasonAt(lines, i)})
		case crashed != nil && crashed[1] != "":
			waiting = append(waiting, failure{name: crashed[1], reason: crashed[2]})
		case crashed != nil:
			crash = crashed[2]
		case crash != "" && p.frame.MatchString(line):
			waiting = append(waiting, failure{name: p.frame.FindStringSubmatch(line)[1], reason: crash})
			crash = ""
		case done != nil:
			if done[1] == "FAIL" && len(waiting) == 0 {
				o.warn(i+1, strings.Join(strings.Fields(line), " "))
			}
			endPackage(done[2])
		}
	}
	endPackage("")
}

// reasonAt returns a line of the log that go test indents under a failure, or above it with -v.
func reasonAt(lines []string, failed int) string {
	for _, i := range []int{failed + 1, failed - 1} {
		isLog := 0 <= i && i < len(lines) && strings.HasPrefix(lines[i], "    ")
		if isLog && !patterns().failed.MatchString(lines[i]) {
			return strings.TrimSpace(lines[i])
		}
	}
	return "go test gave no reason"
}
