package result

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"
)

// A Describer says what a workload is for. The output of "go test" gives only its name.
type Describer func(game, workload string) Info

// Undescribed is the Describer that knows no workload.
func Undescribed(_, workload string) Info { return Info{Name: workload, Kind: Input} }

// An importer makes a run of files that go test wrote.
type importer struct {
	*Run
	files         []*importedFile
	describe      Describer
	keys          []string                   // see dividingKeys
	suffixes      []string                   // see processorSuffixes
	severalCounts bool                       // of processors
	measurements  map[[2]string]*Measurement // by game and name
	packages      map[*Measurement]string    // of engines
}

// parseUnpaired reads what Import saved. Of several files, the first that has a
// benchmark is its baseline. Within one file, only engines are compared, each
// with the first of its workload.
func parseUnpaired(name string, text []byte, describe Describer) (*Run, error) {
	files, err := parseFiles(name, text)
	if err != nil {
		return nil, err
	}
	env := Environment{Go: "unknown", Commit: "unknown", Clock: "wall", Seeds: []uint64{DefaultSeed}}
	im := importer{
		Run:   &Run{Format: Format, Complete: true, Environment: env},
		files: files, describe: describe, keys: dividingKeys(files),
		measurements: map[[2]string]*Measurement{}, packages: map[*Measurement]string{},
	}
	im.findSuffixes()
	for _, f := range files {
		im.Warnings = append(im.Warnings, f.warnings...)
		for _, r := range f.results {
			im.addResult(f, r)
		}
	}
	im.addAbsences()
	if len(im.Measurements) == 0 {
		return nil, fmt.Errorf("%s has no result such as %q: expected the output of go test -bench%s", name,
			"BenchmarkName 1000 123 ns/op", strings.Join(slices.Insert(im.Warnings, 0, ""), "\n  "))
	}
	if len(im.keys) > 0 {
		im.Warnings = append(im.Warnings, "results that differ in "+strings.Join(im.keys, " or ")+
			" are kept apart: they are neither pooled nor compared")
	}
	return im.Run, nil
}

// nsPerMove returns the figure as it was written, or 0.
func nsPerMove(s Sample) float64 {
	for _, metric := range s.Custom {
		if metric.Unit == "ns/move" {
			return metric.Value
		}
	}
	return 0
}

// isEngine reports whether a result is compared with others of its own file.
func (im *importer) isEngine(r *benchfmt.Result) bool {
	name, sample := parseEngineName(r), SampleOf(r)
	isNamed := name.game != "" && name.workload != "" && name.engine != ""
	return len(im.files) == 1 && isNamed && isTime(sample.NsPerOp) && isTime(nsPerMove(sample))
}

func (im *importer) findSuffixes() {
	var all []*benchfmt.Result
	for _, f := range im.files {
		all = append(all, f.results...)
	}
	names := namesOf(all)
	im.suffixes = processorSuffixes(names)
	// In doubt a name stays whole, which never pools. A lone engine's is cut, to be the name that it has elsewhere.
	isLoneEngine := len(im.suffixes) == 1 && im.isEngine(all[0]) && !hasBare(names, im.suffixes)
	if couldBeSizes(names) && !isLoneEngine {
		im.suffixes = nil
	}
	im.severalCounts = len(im.suffixes) > 1 || hasBare(names, im.suffixes)
}

// hasBare reports whether some name has none of the suffixes.
func hasBare(names, suffixes []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return !slices.Contains(suffixes, finalNumber.FindString(name))
	})
}

// benchmarkName keeps the count of processors only where it tells results apart, as after "go test -cpu 1,2".
func (im *importer) benchmarkName(full string) string {
	suffix := finalNumber.FindString(full)
	if im.severalCounts || !slices.Contains(im.suffixes, suffix) {
		suffix = ""
	}
	return "Benchmark" + strings.TrimSuffix(full, suffix)
}

func (im *importer) addResult(f *importedFile, r *benchfmt.Result) {
	env := &im.Environment
	env.CPU, env.OS, env.Arch = im.shared(r, "cpu"), im.shared(r, "goos"), im.shared(r, "goarch")
	if im.isEngine(r) {
		im.addEngine(r)
		return
	}
	seconds, _ := r.Value("sec/op")
	sample := Sample{Ops: r.Iters, NsPerOp: seconds * 1e9}
	for _, v := range r.Values {
		unit, value := cmp.Or(v.OrigUnit, v.Unit), cmp.Or(v.OrigValue, v.Value)
		if unit == "ns/op" {
			sample.NsPerOp = value // as written, with no rounding
		} else if v.Unit != "sec/op" {
			sample.Custom = append(sample.Custom, Metric{Unit: unit, Value: value})
		}
	}
	sample.NsPerUnit = sample.NsPerOp
	m := im.benchmark(r.GetConfig("pkg"), variant(r, im.keys), im.benchmarkName(r.Name.String()))
	m.addSample(im.side(f), sample)
}

// side names a file's series. A lone file's name is not kept in the folder.
func (im *importer) side(f *importedFile) string {
	if len(im.files) == 1 {
		return "go test"
	}
	return f.label
}

// shared returns the value of a key, unless the results differ in it.
func (im *importer) shared(r *benchfmt.Result, key string) string {
	if slices.Contains(im.keys, key) {
		return ""
	}
	return r.GetConfig(key)
}

func (im *importer) addEngine(r *benchfmt.Result) {
	name, sample := parseEngineName(r), SampleOf(r)
	sample.NsPerUnit, sample.Custom = nsPerMove(sample), nil
	info := im.describe(name.game, name.workload)
	if !slices.Contains(im.suffixes, name.suffix) {
		name.engine += name.suffix
	} else if im.severalCounts {
		info.Name += name.suffix
	}
	pkg := r.GetConfig("pkg")
	m := im.measurement(name.game+variant(r, im.keys), info)
	if im.packages[m] != pkg && len(m.Series) > 0 { // the same workload, in another package
		m = im.measurement(m.Group+" (pkg: "+pkg+")", info)
	}
	im.packages[m] = pkg
	m.addSample(name.engine, sample)
	m.Find(name.engine).Delegates = name.engine == "auto" // go test gives only the name
}

func (im *importer) benchmark(pkg, variant, name string) *Measurement {
	m := im.measurement(cmp.Or(pkg, "benchmarks")+variant, Info{Name: name, Kind: Benchmark})
	m.Package, m.Benchmark = pkg, name
	return m
}

// measurement returns the one with this game and name, which it adds if it is new.
func (im *importer) measurement(game string, info Info) *Measurement {
	key := [2]string{game, info.Name}
	if im.measurements[key] == nil {
		im.measurements[key] = &Measurement{Group: game, Info: info, PerProcess: 1}
		im.Measurements = append(im.Measurements, im.measurements[key])
	}
	return im.measurements[key]
}

// addSample makes the first series the baseline of all later ones.
func (m *Measurement) addSample(engine string, sample Sample) {
	series := m.Find(engine)
	if series == nil {
		series = &Series{Label: engine}
		if len(m.Series) > 0 {
			series.Baseline = m.Series[0].Label
		}
		m.Series = append(m.Series, series)
	}
	series.Samples = append(series.Samples, sample)
}

// addAbsences notes for each benchmark the files in which it failed, or that lack it.
func (im *importer) addAbsences() {
	declined := func(m *Measurement, side string) bool {
		return slices.ContainsFunc(m.Declined, func(d Declined) bool { return d.Label == side })
	}
	for _, f := range im.files {
		for _, failed := range f.failures {
			m := im.benchmark(failed.pkg, "", im.benchmarkName(failed.name))
			if !declined(m, im.side(f)) {
				m.Declined = append(m.Declined, Declined{Label: im.side(f), Reason: failed.reason, Failed: true})
			}
		}
	}
	for _, m := range im.Measurements {
		for _, f := range im.files {
			if m.Kind == Benchmark && m.Find(im.side(f)) == nil && !declined(m, im.side(f)) {
				m.Declined = append(m.Declined, Declined{Label: im.side(f), Reason: "the file has no such result"})
			}
		}
	}
}
