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

// Header returns the lines that open bench.txt.
func (e *Environment) Header() []byte {
	return fmt.Appendf(nil, "goos: %s\ngoarch: %s\npkg: github.com/boardbench/boardbench/bench\ncpu: %s\n", e.OS, e.Arch, e.CPU)
}

// Round returns the lines of bench.txt for one sample of every series.
func (m *Measurement) Round(samples []Sample) (text []byte) {
	for i, series := range m.Series {
		s := samples[i]
		text = fmt.Appendf(text, "BenchmarkPlay/game=%s/workload=%s/engine=%s %d %s ns/op %s ns/move",
			m.Game, escape(m.Name), escape(series.Engine), s.Ops, figure(s.NsPerOp), figure(s.NsPerMove))
		if !m.WholeProcess {
			text = fmt.Appendf(text, " %s B/op %s allocs/op", figure(s.BytesPerOp), figure(s.AllocsPerOp))
		}
		text = append(text, '\n')
	}
	return text
}

// figure keeps five significant digits, and writes no exponent.
func figure(v float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', 5, 64), 64) // it parses what was just formatted
	return strconv.FormatFloat(rounded, 'f', -1, 64)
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
		if plain, err := url.PathUnescape(value); err == nil && utf8.ValidString(plain) {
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
