package gobench

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/measure/result"
)

// An outcome is what became of one benchmark in a run: a sample, or the reason why there is none.
type outcome struct {
	name     string
	sample   result.Sample
	declined *result.Declined
}

// A transcript is what a test binary printed under -test.v=test2json, which marks testing's
// own lines, so that nothing a benchmark prints is taken for one.
type transcript struct {
	outcomes []outcome
	finished bool   // it got as far as PASS or FAIL
	hungIn   string // the benchmark in which the process was killed
	crash    string // how the process died, if it did so by itself

	started []string
	running string
	printed []string // the first lines since running began
}

const frameMark = "\x16"

// readTranscript reads to the end, and calls progress whenever a benchmark starts or ends.
func readTranscript(output io.Reader, procs int, progress func()) *transcript {
	t, lines := new(transcript), bufio.NewReader(output)
	for {
		line, err := lines.ReadString('\n')
		printed, framed, isFramed := strings.Cut(strings.TrimRight(line, "\r\n"), frameMark)
		if isFramed {
			t.frame(framed)
			progress()
		} else if t.result(printed, procs) {
			progress()
		} else if len(t.printed) < 100 && printed != t.running && !configLine.MatchString(printed) {
			t.printed = append(t.printed, printed)
		}
		if err != nil {
			return t
		}
	}
}

var configLine = regexp.MustCompile(`^(goos|goarch|pkg|cpu): `)

func (t *transcript) frame(line string) {
	words := strings.Fields(line)
	switch {
	case line == "PASS" || line == "FAIL":
		t.finished = true
	case len(words) < 3:
	case words[1] == "RUN":
		t.running, t.printed, t.started = words[2], nil, append(t.started, words[2])
	case words[1] == "FAIL:" && !t.hasFailedPart(words[2]):
		t.decline(words[2], cmp.Or(t.complaint(), "it failed"), true)
	case words[1] == "SKIP:":
		t.decline(words[2], strings.TrimSpace("skipped: "+t.complaint()), false)
	}
}

// hasFailedPart is true of a benchmark that fails only because a sub-benchmark has.
func (t *transcript) hasFailedPart(name string) bool {
	return slices.ContainsFunc(t.outcomes, func(o outcome) bool {
		return strings.HasPrefix(o.name+"/", name+"/") && o.declined != nil && o.declined.Failed
	})
}

// result takes the line if it holds the running benchmark's figures, perhaps after something that it printed.
func (t *transcript) result(line string, procs int) bool {
	start := strings.LastIndex(line, t.running)
	if t.running == "" || start < 0 {
		return false
	}
	reader := benchfmt.NewReader(strings.NewReader(line[start:]), "")
	reader.Scan()
	figures, isResult := reader.Result().(*benchfmt.Result)
	if !isResult {
		return false
	}
	name := "Benchmark" + figures.Name.String()
	if name != t.running && name != fmt.Sprint(t.running, "-", procs) {
		return false
	}
	t.outcomes = append(t.outcomes, outcome{name: t.running, sample: result.SampleOf(figures)})
	// What goes wrong from here on is the parent's doing.
	t.running = t.running[:max(0, strings.LastIndex(t.running, "/"))]
	return true
}

func (t *transcript) decline(name, reason string, failed bool) {
	t.outcomes = append(t.outcomes, outcome{name: name, declined: &result.Declined{Reason: reason, Failed: failed}})
}

// complaint returns the line that best says what went wrong.
func (t *transcript) complaint() (line string) {
	for _, printed := range t.printed {
		if strings.HasPrefix(printed, "panic: ") || strings.HasPrefix(printed, "fatal error: ") {
			line = printed
			break
		}
		line = cmp.Or(strings.TrimSpace(printed), line)
	}
	return strings.ToValidUTF8(fmt.Sprintf("%.300s", line), "\uFFFD")
}

// end blames the running benchmark for the end of the process, or returns an error if none was running.
func (t *transcript) end(reason string) error {
	switch {
	case t.running == "" && len(t.outcomes) > 0:
		return nil // as when TestMain hangs in clearing up
	case t.running == "":
		return fmt.Errorf("before any benchmark: %s", reason)
	}
	t.hungIn = t.running
	t.decline(t.running, reason, true)
	return nil
}

// suspects returns the benchmarks that may have ended the process early. While one panics,
// package testing may already print its result and start the next.
func (t *transcript) suspects() (names []string) {
	if t.hungIn != "" {
		return []string{t.hungIn}
	}
	if t.crash == "" {
		return nil
	}
	for i, name := range t.started {
		isParent := i+1 < len(t.started) && strings.HasPrefix(t.started[i+1], name+"/")
		if !isParent {
			names = append(names, name)
		}
	}
	return names[max(0, len(names)-2):]
}
