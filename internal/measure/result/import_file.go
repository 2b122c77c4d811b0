package result

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"
)

// An importedFile is one output of "go test -bench".
type importedFile struct {
	label    string
	results  []*benchfmt.Result
	failures []failure
	warnings []string
}

// A failure is a benchmark that go test gave up on. Its name may end in a count of processors.
type failure struct{ pkg, name, reason string }

// parseFiles returns the files that Import put into one text.
func parseFiles(name string, text []byte) (files []*importedFile, err error) {
	parts := []string{name + "\n" + string(text)}
	if bytes.HasPrefix(text, []byte(fileMark)) {
		parts = strings.Split("\n"+string(text), "\n"+fileMark)[1:]
	}
	for _, part := range parts {
		label, content, _ := strings.Cut(part, "\n")
		f := &importedFile{label: label}
		if err := f.parse(content); err != nil {
			return nil, err
		}
		files = append(files, f)
	}
	return files, nil
}

func (f *importedFile) parse(text string) error {
	const mostWarnings = 5
	lines := strings.Split(text, "\n")
	var skipped []string
	reader := benchfmt.NewReader(strings.NewReader(text), f.label)
	for reader.Scan() {
		switch record := reader.Result().(type) {
		case *benchfmt.SyntaxError:
			line := lines[record.Line-1]
			if !failedLine.MatchString(line) && !crashLine.MatchString(line) {
				skipped = append(skipped, f.at(record.Line, "skipped a torn line: "+record.Msg))
			}
		case *benchfmt.Result:
			_, number := record.Pos()
			if isWhole(record) {
				f.results = append(f.results, record.Clone())
			} else {
				skipped = append(skipped, f.at(number, "skipped a torn line: expected a time above zero in ns/op"))
			}
		}
	}
	if len(skipped) > mostWarnings {
		more := fmt.Sprintf("%s: skipped %d more lines", f.label, len(skipped)-mostWarnings)
		skipped = append(skipped[:mostWarnings], more)
	}
	f.warnings = skipped
	f.findFailures(lines)
	return reader.Err()
}

// isWhole allows a result that has no time, unless its line ends in the middle of "ns/op".
func isWhole(r *benchfmt.Result) bool {
	seconds, isTimed := r.Value("sec/op")
	if isTimed {
		return isTime(seconds)
	}
	return !strings.HasPrefix("ns/op", cmp.Or(r.Values[0].OrigUnit, r.Values[0].Unit))
}

func (f *importedFile) at(line int, warning string) string {
	return fmt.Sprintf("%s:%d: %s", f.label, line, warning)
}

var (
	failedLine  = regexp.MustCompile(`--- FAIL: Benchmark(\S+)`)
	crashLine   = regexp.MustCompile(`^(?:Benchmark(\S+)\s+)?((?:panic|fatal error|signal|SIGQUIT): .*)`)
	stackFrame  = regexp.MustCompile(`^\S+\.Benchmark(\w+)[.(]`)
	packageDone = regexp.MustCompile(`^(FAIL|ok)\s+(\S+)`)
)

// findFailures reads what go test prints around the results. A package's first
// benchmark can fail before its "pkg:" line, so failures wait for the package's end.
func (f *importedFile) findFailures(lines []string) {
	var pkg, crash string
	var waiting []failure
	endPackage := func(name string) {
		for _, failed := range waiting {
			isChild := func(other failure) bool { return strings.HasPrefix(other.name, failed.name+"/") }
			if !slices.ContainsFunc(waiting, isChild) { // go test names the parents too
				f.failures = append(f.failures, failure{cmp.Or(pkg, name), failed.name, failed.reason})
			}
		}
		pkg, crash, waiting = "", "", nil
	}
	for i, line := range lines {
		line = strings.TrimRight(line, "\r")
		failed, crashed := failedLine.FindStringSubmatch(line), crashLine.FindStringSubmatch(line)
		frame, done := stackFrame.FindStringSubmatch(line), packageDone.FindStringSubmatch(line)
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
		case frame != nil && crash != "":
			waiting, crash = append(waiting, failure{name: frame[1], reason: crash}), ""
		case done != nil:
			if done[1] == "FAIL" && len(waiting) == 0 {
				f.warnings = append(f.warnings, f.at(i+1, strings.Join(strings.Fields(line), " ")))
			}
			endPackage(done[2])
		}
	}
	endPackage("")
}

// reasonAt returns a line of the log that go test indents under a failure, or above it with -v.
func reasonAt(lines []string, failed int) string {
	for _, i := range []int{failed + 1, failed - 1} {
		if 0 <= i && i < len(lines) && strings.HasPrefix(lines[i], "    ") && !failedLine.MatchString(lines[i]) {
			return strings.TrimSpace(lines[i])
		}
	}
	return "go test gave no reason"
}
