package result

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/perf/benchfmt"
)

// benchPackage is where "go test" runs the same engines on the same workloads.
const benchPackage = "github.com/boardbench/boardbench/bench"

// nameOf returns the package and the name under which a series stands in bench.txt.
func nameOf(m *Measurement, series *Series) (pkg, name string) {
	if m.Kind == Benchmark {
		return m.Package, strings.TrimPrefix(m.Name, "Benchmark") + "/side=" + escape(series.Label)
	}
	name = fmt.Sprintf("Play/game=%s/workload=%s/engine=%s", m.Group, escape(m.Name), escape(series.Label))
	return benchPackage, name
}

// lineOf returns a sample as a line of bench.txt.
func lineOf(e *Environment, m *Measurement, series *Series, s Sample) *benchfmt.Result {
	pkg, name := nameOf(m, series)
	line := &benchfmt.Result{Name: benchfmt.Name(name), Iters: s.Ops}
	for _, pair := range [][2]string{{"goos", e.OS}, {"goarch", e.Arch}, {"pkg", pkg}, {"cpu", e.CPU}} {
		line.Config = append(line.Config, benchfmt.Config{Key: pair[0], Value: []byte(pair[1]), File: true})
	}
	line.Values = []benchfmt.Value{figure(s.NsPerOp, "ns/op")}
	if m.Kind != Benchmark {
		line.Values = append(line.Values, figure(s.NsPerUnit, "ns/move"))
	}
	if !m.WholeProcess {
		line.Values = append(line.Values, figure(s.BytesPerOp, "B/op"), figure(s.AllocsPerOp, "allocs/op"))
	}
	for _, metric := range s.Custom {
		line.Values = append(line.Values, benchfmt.Value{Value: metric.Value, Unit: metric.Unit})
	}
	return line
}

// SampleOf returns a line of a benchmark's output as a sample, with a move for an op.
func SampleOf(line *benchfmt.Result) Sample {
	s := Sample{Ops: line.Iters}
	for _, v := range line.Values {
		if v.OrigUnit != "" {
			v.Unit, v.Value = v.OrigUnit, v.OrigValue
		}
		switch v.Unit {
		case "ns/op":
			s.NsPerOp, s.NsPerUnit = v.Value, v.Value
		case "B/op":
			s.BytesPerOp = v.Value
		case "allocs/op":
			s.AllocsPerOp = v.Value
		default:
			if !math.IsNaN(v.Value) && !math.IsInf(v.Value, 0) { // JSON has neither
				s.Custom = append(s.Custom, Metric{v.Unit, v.Value})
			}
		}
	}
	return s
}

// readSamples adds each line of bench.txt to its series. A last line with no newline was torn, and is dropped.
func (run *Run) readSamples(file string, text []byte) error {
	type key struct{ pkg, name string }
	all := map[key]*Series{}
	for _, m := range run.Measurements {
		for _, series := range m.Series {
			pkg, name := nameOf(m, series)
			all[key{pkg, name}] = series
		}
	}
	ofGames := !slices.ContainsFunc(run.Measurements, func(m *Measurement) bool { return m.Kind == Benchmark })
	reader := benchfmt.NewReader(bytes.NewReader(text[:bytes.LastIndexByte(text, '\n')+1]), file)
	for reader.Scan() {
		switch line := reader.Result().(type) {
		case *benchfmt.SyntaxError:
			return line
		case *benchfmt.Result:
			pkg, sample := line.GetConfig("pkg"), SampleOf(line)
			if ofGames {
				pkg, sample.NsPerUnit = benchPackage, 0
				if len(sample.Custom) == 1 && sample.Custom[0].Unit == "ns/move" {
					sample.NsPerUnit, sample.Custom = sample.Custom[0].Value, nil
				}
			}
			series := all[key{pkg, line.Name.String()}]
			_, number := line.Pos()
			switch {
			case series == nil:
				return fmt.Errorf("%s:%d: has samples of %q that %s does not list: are they from another run?",
					file, number, line.Name, RunFile)
			case !isTime(sample.NsPerUnit) || !isTime(sample.NsPerOp):
				return fmt.Errorf("%s:%d: expected times above zero in ns/op and ns/move", file, number)
			}
			series.Samples = append(series.Samples, sample)
		}
	}
	return reader.Err()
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

func isTime(v float64) bool { return v > 0 && !math.IsInf(v, 0) }
