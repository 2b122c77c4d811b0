package result

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/perf/benchfmt"
)

// The significant digits of bench.txt. A count needs more than a time: one more allocation
// in 100 ops must still show beside a million allocations an op.
const (
	timeDigits  = 6
	countDigits = 12
)

// rounded returns the sample as bench.txt stores it, so that the measuring and the report judge the same figures.
func (s Sample) rounded() Sample {
	round := func(value float64, digits int) float64 {
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', digits, 64), 64) // it was just formatted
		return rounded
	}
	s.NsPerOp = round(s.NsPerOp, timeDigits)
	s.NsPerUnit = round(s.NsPerUnit, timeDigits)
	s.BytesPerOp = round(s.BytesPerOp, countDigits)
	s.AllocsPerOp = round(s.AllocsPerOp, countDigits)
	return s
}

// lineOf returns a sample as a line of bench.txt.
func lineOf(e *Environment, m *Measurement, series *Series, s Sample) *benchfmt.Result {
	name := m.lineName(series)
	line := &benchfmt.Result{Name: benchfmt.Name(name.name), Iters: s.Ops}
	for _, pair := range [][2]string{{"goos", e.OS}, {"goarch", e.Arch}, {"pkg", name.pkg}, {"cpu", e.CPU}} {
		line.Config = append(line.Config, benchfmt.Config{Key: pair[0], Value: []byte(pair[1]), File: true})
	}
	add := func(value float64, unit string) {
		line.Values = append(line.Values, benchfmt.Value{Value: value, Unit: unit})
	}
	if !m.NoTime {
		add(s.NsPerOp, TimeUnit)
	}
	if m.isPool() {
		add(s.NsPerUnit, PoolUnit)
	}
	if !m.WholeProcess {
		add(s.BytesPerOp, BytesUnit)
		add(s.AllocsPerOp, AllocsUnit)
	}
	for _, metric := range s.Custom {
		add(metric.Value, metric.Unit)
	}
	return line
}

// metricsOf returns the figures of a line in the units in which they were written.
// It leaves out those that are not finite, which JSON cannot hold.
func metricsOf(line *benchfmt.Result) (metrics []Metric) {
	for _, v := range line.Values {
		metric := Metric{v.Unit, v.Value}
		if v.OrigUnit != "" {
			metric = Metric{v.OrigUnit, v.OrigValue}
		}
		if !math.IsNaN(metric.Value) && !math.IsInf(metric.Value, 0) {
			metrics = append(metrics, metric)
		}
	}
	return metrics
}

// SampleOf returns a line of a benchmark's output as a sample whose unit of work is an op.
func SampleOf(line *benchfmt.Result) Sample {
	s := Sample{Ops: line.Iters}
	for _, metric := range metricsOf(line) {
		switch metric.Unit {
		case TimeUnit:
			s.NsPerOp = metric.Value
			s.NsPerUnit = metric.Value
		case BytesUnit:
			s.BytesPerOp = metric.Value
		case AllocsUnit:
			s.AllocsPerOp = metric.Value
		default:
			s.Custom = append(s.Custom, metric)
		}
	}
	return s
}

// poolSampleOf is SampleOf for a pool of cases. NsPerUnit is 0 if the line lacks that figure.
func poolSampleOf(line *benchfmt.Result) Sample {
	s := SampleOf(line)
	s.NsPerUnit = 0
	for _, metric := range s.Custom {
		if metric.Unit == PoolUnit {
			s.NsPerUnit = metric.Value
		}
	}
	s.Custom = nil
	return s
}

func (s Sample) isTimed() bool { return s.NsPerOp > 0 && s.NsPerUnit > 0 }

// readSamples adds each line of bench.txt to its series. A last line with no newline was torn, and is dropped.
func (run *Run) readSamples(file string, text []byte) error {
	type owner struct {
		*Measurement
		series *Series
	}
	owners := map[lineName]owner{}
	for _, m := range run.Measurements {
		for _, series := range m.Series {
			owners[m.lineName(series)] = owner{m, series}
		}
	}
	reader := benchfmt.NewReader(bytes.NewReader(text[:bytes.LastIndexByte(text, '\n')+1]), file)
	for reader.Scan() {
		switch line := reader.Result().(type) {
		case *benchfmt.SyntaxError:
			return line
		case *benchfmt.Result:
			_, number := line.Pos()
			o, found := owners[lineName{line.GetConfig("pkg"), line.Name.String()}]
			if !found { // the first release named another package
				o, found = owners[lineName{poolPackage, line.Name.String()}]
			}
			if !found {
				return fmt.Errorf("%s:%d: has samples of %q that %s does not list: are they from another run?",
					file, number, line.Name, RunFile)
			}
			sample := SampleOf(line)
			if o.isPool() {
				sample = poolSampleOf(line)
			}
			if !o.NoTime && !sample.isTimed() {
				return fmt.Errorf("%s:%d: expected times above zero", file, number)
			}
			o.series.Samples = append(o.series.Samples, sample)
		}
	}
	return reader.Err()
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
