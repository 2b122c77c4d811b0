package result

import (
	"bytes"
	"fmt"
	"math"
	"net/url"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/perf/benchfmt"
)

// benchPackage is where "go test" runs the same engines on the same workloads.
const benchPackage = "github.com/boardbench/boardbench/bench"

// lineOf returns a sample as a line of bench.txt.
func lineOf(e *Environment, m *Measurement, series *Series, s Sample) *benchfmt.Result {
	name := fmt.Sprintf("Play/game=%s/workload=%s/engine=%s", m.Game, escape(m.Name), escape(series.Engine))
	line := &benchfmt.Result{Name: benchfmt.Name(name), Iters: s.Ops}
	for _, pair := range [][2]string{{"goos", e.OS}, {"goarch", e.Arch}, {"pkg", benchPackage}, {"cpu", e.CPU}} {
		line.Config = append(line.Config, benchfmt.Config{Key: pair[0], Value: []byte(pair[1]), File: true})
	}
	line.Values = []benchfmt.Value{figure(s.NsPerOp, "ns/op"), figure(s.NsPerMove, "ns/move")}
	if !m.WholeProcess {
		line.Values = append(line.Values, figure(s.BytesPerOp, "B/op"), figure(s.AllocsPerOp, "allocs/op"))
	}
	return line
}

// figure keeps five significant digits.
func figure(v float64, unit string) benchfmt.Value {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', 5, 64), 64) // it parses what was just formatted
	return benchfmt.Value{Value: rounded, Unit: unit}
}

// escape percent-encodes what would break a benchmark's name: a blank, a slash,
// and a final "-2", which benchstat reads as GOMAXPROCS.
func escape(name string) string {
	var escaped strings.Builder
	digitsFrom := len(strings.TrimRight(name, "0123456789"))
	for i, r := range name {
		procs := r == '-' && i+1 == digitsFrom && digitsFrom < len(name)
		if procs || r == '/' || r == '%' || r == ' ' || !unicode.IsPrint(r) {
			for _, b := range []byte(string(r)) {
				fmt.Fprintf(&escaped, "%%%02X", b)
			}
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

// A line is one result in the Go benchmark format.
type line struct {
	game, workload, engine string
	procs                  string // such as "-2"
	Sample
}

// parseLines returns the results that are named as ours are, and the machine
// that the file describes. A last line with no newline was torn, and is dropped.
func parseLines(name string, text []byte) (lines []line, env Environment, err error) {
	reader := benchfmt.NewReader(bytes.NewReader(text[:bytes.LastIndexByte(text, '\n')+1]), name)
	for reader.Scan() {
		switch record := reader.Result().(type) {
		case *benchfmt.SyntaxError:
			return nil, env, record
		case *benchfmt.Result:
			l := parseLine(record)
			if l.game == "" || l.workload == "" || l.engine == "" {
				continue
			}
			if !isTime(l.NsPerMove) || !isTime(l.NsPerOp) {
				_, number := record.Pos()
				return nil, env, fmt.Errorf("%s:%d: expected times above zero in ns/op and ns/move", name, number)
			}
			env.CPU, env.OS, env.Arch = record.GetConfig("cpu"), record.GetConfig("goos"), record.GetConfig("goarch")
			lines = append(lines, l)
		}
	}
	return lines, env, reader.Err()
}

func isTime(v float64) bool { return v > 0 && !math.IsInf(v, 0) }

func parseLine(record *benchfmt.Result) line {
	_, parts := record.Name.Parts()
	l := line{Sample: Sample{Ops: record.Iters}}
	for _, part := range parts {
		key, value, _ := strings.Cut(string(part), "=")
		plain, err := url.PathUnescape(value)
		if err == nil && utf8.ValidString(plain) {
			value = plain
		}
		switch {
		case key == "/game":
			l.game = value
		case key == "/workload":
			l.workload = value
		case key == "/engine":
			l.engine = value
		case strings.HasPrefix(key, "-"):
			l.procs = key
		}
	}
	for _, v := range record.Values {
		if v.OrigUnit != "" {
			v.Unit, v.Value = v.OrigUnit, v.OrigValue
		}
		switch v.Unit {
		case "ns/op":
			l.NsPerOp = v.Value
		case "ns/move":
			l.NsPerMove = v.Value
		case "B/op":
			l.BytesPerOp = v.Value
		case "allocs/op":
			l.AllocsPerOp = v.Value
		}
	}
	return l
}

// Printable returns a user's text with whatever could steer a terminal or break
// a line written as an escape.
func Printable(text string) string {
	var plain strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			plain.WriteRune(r)
		} else {
			plain.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return plain.String()
}
