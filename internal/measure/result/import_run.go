package result

// This file makes a run of outputs: it decides which results are of the same benchmark, and so are compared.

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/perf/benchproc"
)

// A Describer says what a workload is for. The output of "go test" gives only its name.
type Describer func(group, workload string) Info

// Undescribed is the Describer that knows no workload.
func Undescribed(_, workload string) Info { return Info{Name: workload, Kind: Input} }

// An importer makes a run of outputs.
type importer struct {
	*Run
	outputs  []*output
	describe Describer
	ignored  []string

	dividing     []string                   // see findDividingKeys
	counts       map[*output]processorCount // see findProcessorCounts
	packages     map[string][]string        // the packages that have a benchmark, by its name
	poolParts    *benchproc.Projection
	poolPackages map[*Measurement]string
	measurements map[[2]string]*Measurement // by group and name
	cautions     []string
}

// parseImported reads what Import saved. Of several files, the first that has a benchmark is its baseline.
// Within one file, only the contenders on a pool of cases are compared, each with the first.
func parseImported(name, text string, describe Describer) (*Run, error) {
	env := Environment{Go: "unknown", Commit: "unknown", Clock: "wall", Seeds: []uint64{DefaultSeed}}
	im := importer{
		Run: &Run{Format: Format, Complete: true, Environment: env}, describe: describe,
		poolPackages: map[*Measurement]string{}, measurements: map[[2]string]*Measurement{},
	}
	im.poolParts, _ = new(benchproc.ProjectionParser).Parse(poolKeys+",/gomaxprocs", nil) // the keys are valid
	if err := im.parseOutputs(name, text); err != nil {
		return nil, err
	}
	im.findDividingKeys()
	im.findProcessorCounts()
	im.findPackages()
	for _, o := range im.outputs {
		im.Warnings = append(im.Warnings, o.warnings...)
		im.HigherIsBetter = append(im.HigherIsBetter, o.higher...)
		for _, r := range o.results {
			im.addResult(o, r)
		}
	}
	im.addAbsences()
	im.findLackingKeys()
	for _, m := range im.Measurements {
		m.Warnings = im.cautions
	}
	return im.Run, nil
}

func (im *importer) parseOutputs(name, text string) error {
	if rest, found := strings.CutPrefix(text, ignoreMark); found {
		var keys string
		keys, text, _ = strings.Cut(rest, "\n")
		im.ignored = strings.Split(keys, ",")
	}
	parts := []string{name + "\n" + text}
	if strings.HasPrefix(text, fileMark) {
		parts = strings.Split("\n"+text, "\n"+fileMark)[1:]
	}
	for _, part := range parts {
		label, content, _ := strings.Cut(part, "\n")
		o, err := parseOutput(label, content)
		if err == nil {
			err = o.checkResults(content)
		}
		if err != nil {
			return err
		}
		im.outputs = append(im.outputs, o)
	}
	if len(im.outputs) == 1 {
		im.outputs[0].label = "go test" // a lone file's name is not kept in the folder
	} else {
		im.BaseLabel = im.outputs[0].label
	}
	return nil
}

func isMachineKey(key string) bool { return key == "cpu" || key == "goos" || key == "goarch" }

// findDividingKeys finds the keys of configuration across which results must not be pooled: those of
// the machine if they vary at all, and any other that varies within one package of one file.
// Between files, a key such as "commit" only says what is being compared.
func (im *importer) findDividingKeys() {
	type scope struct{ file, pkg, key string }
	first := map[scope]string{}
	varies := map[string]bool{}
	for _, o := range im.outputs {
		for _, r := range o.results {
			for _, c := range r.Config {
				s := scope{o.label, r.GetConfig("pkg"), c.Key}
				if isMachineKey(c.Key) {
					s = scope{key: c.Key}
				}
				first[s] = cmp.Or(first[s], string(c.Value))
				if first[s] != string(c.Value) && !varies[c.Key] {
					varies[c.Key] = true
					im.divideBy(c.Key, first[s], string(c.Value))
				}
			}
		}
	}
}

func (im *importer) divideBy(key, one, other string) {
	difference := fmt.Sprintf("differ in %s (%q and %q)", key, one, other)
	if slices.Contains(im.ignored, key) {
		im.cautions = append(im.cautions, "The results "+difference+", which may be what the verdicts show.")
		return
	}
	im.dividing = append(im.dividing, key)
	im.Warnings = append(im.Warnings,
		fmt.Sprintf("results that %s are kept apart; to compare them all the same, add --ignore %s", difference, key))
}

// findLackingKeys adds a caution for each file that says less about its results than another does.
func (im *importer) findLackingKeys() {
	has := func(o *output, key string) bool {
		return slices.ContainsFunc(o.results, func(r *benchfmt.Result) bool { return r.GetConfig(key) != "" })
	}
	for _, o := range im.outputs {
		var lacking []string
		for _, key := range []string{"goos", "goarch", "pkg", "cpu"} {
			if !has(o, key) && slices.ContainsFunc(im.outputs, func(other *output) bool { return has(other, key) }) {
				lacking = append(lacking, key)
			}
		}
		if len(lacking) > 0 && len(o.results) > 0 {
			im.cautions = append(im.cautions, fmt.Sprintf("%s does not give its %s. That is taken to be no difference.",
				o.label, strings.Join(lacking, ", ")))
		}
	}
}

// findPackages prepares for results that name no package.
func (im *importer) findPackages() {
	im.packages = map[string][]string{}
	for _, o := range im.outputs {
		for _, r := range o.results {
			name, pkg := im.counts[o].benchmarkName(r.Name.String()), r.GetConfig("pkg")
			if pkg != "" && !slices.Contains(im.packages[name], pkg) {
				im.packages[name] = append(im.packages[name], pkg)
			}
		}
	}
}

// packageOf returns the package that a result names, or else the only one that has such a benchmark.
func (im *importer) packageOf(pkg, benchmark string) string {
	candidates := im.packages[benchmark]
	switch {
	case slices.Contains(im.ignored, "pkg"):
		return ""
	case pkg != "" || len(candidates) == 0:
		return pkg
	case len(candidates) == 1:
		return candidates[0]
	}
	if im.measurements[[2]string{unnamedPackage, benchmark}] == nil {
		im.Warnings = append(im.Warnings, fmt.Sprintf("%s is in %s, so a result of it without a pkg line is kept apart",
			benchmark, strings.Join(candidates, " and ")))
	}
	return ""
}

const unnamedPackage = "benchmarks"

func isTimeMetric(m Metric) bool { return m.Unit == TimeUnit || m.Unit == "sec/op" }

func (im *importer) addResult(o *output, r *benchfmt.Result) {
	env := &im.Environment
	for key, field := range map[string]*string{"cpu": &env.CPU, "goos": &env.OS, "goarch": &env.Arch} {
		if !slices.Contains(im.dividing, key) {
			*field = cmp.Or(r.GetConfig(key), *field)
		}
	}
	if name, ok := im.poolResult(r); ok {
		im.addPoolResult(name, im.counts[o], r)
		return
	}
	// Even allocations stay custom figures here: go test gives them only if it is asked to.
	seconds, _ := r.Value("sec/op")
	sample := Sample{Ops: r.Iters, NsPerOp: cmp.Or(SampleOf(r).NsPerOp, seconds*1e9)}
	sample.NsPerUnit = sample.NsPerOp
	sample.Custom = slices.DeleteFunc(metricsOf(r), isTimeMetric)
	m := im.benchmark(r.GetConfig("pkg"), im.variant(r), im.counts[o].benchmarkName(r.Name.String()))
	m.NoTime = m.NoTime || !sample.isTimed()
	m.addSample(o.label, sample)
}

// variant tells a result from those with other values of the dividing keys, as in " (cpu: M1)".
func (im *importer) variant(r *benchfmt.Result) string {
	var parts []string
	for _, c := range r.Config {
		if slices.Contains(im.dividing, c.Key) {
			parts = append(parts, c.Key+": "+string(c.Value))
		}
	}
	if len(parts) == 0 {
		return ""
	}
	slices.Sort(parts)
	return " (" + strings.Join(parts, ", ") + ")"
}

// A poolResultName is the parts of a name in the form of poolName, and its final number, such as "-8".
type poolResultName struct{ group, workload, contender, suffix string }

// poolResult reports whether a result is compared with others of its own file.
func (im *importer) poolResult(r *benchfmt.Result) (name poolResultName, ok bool) {
	if len(im.outputs) > 1 || !poolSampleOf(r).isTimed() {
		return name, false
	}
	key, fields := im.poolParts.Project(r), im.poolParts.Fields()
	part := func(i int) string {
		if plain, err := url.PathUnescape(key.Get(fields[i])); err == nil && utf8.ValidString(plain) {
			return plain
		}
		return key.Get(fields[i])
	}
	name = poolResultName{group: part(0), workload: part(1), contender: part(2)}
	if part(3) != "" {
		name.suffix = "-" + part(3)
	}
	return name, name.group != "" && name.workload != "" && name.contender != ""
}

func (im *importer) addPoolResult(name poolResultName, count processorCount, r *benchfmt.Result) {
	info := im.describe(name.group, name.workload)
	if !slices.Contains(count.suffixes, name.suffix) {
		name.contender += name.suffix
	} else if count.varies {
		info.Name += name.suffix
	}
	pkg := r.GetConfig("pkg")
	m := im.measurement(name.group+im.variant(r), info)
	if im.poolPackages[m] != pkg && len(m.Series) > 0 { // the same workload, in another package
		m = im.measurement(m.Group+" (pkg: "+pkg+")", info)
	}
	im.poolPackages[m] = pkg
	m.addSample(name.contender, poolSampleOf(r))
}

func (im *importer) benchmark(pkg, variant, name string) *Measurement {
	pkg = im.packageOf(pkg, name)
	m := im.measurement(cmp.Or(pkg, unnamedPackage)+variant, Info{Name: name, Kind: Benchmark})
	m.Package = pkg
	m.Benchmark = name
	return m
}

// measurement returns the one with this group and name, which it adds if it is new.
func (im *importer) measurement(group string, info Info) *Measurement {
	key := [2]string{group, info.Name}
	if im.measurements[key] == nil {
		im.measurements[key] = &Measurement{Group: group, Info: info, PerProcess: 1}
		im.Measurements = append(im.Measurements, im.measurements[key])
	}
	return im.measurements[key]
}

// addSample makes the first series the baseline of all later ones.
func (m *Measurement) addSample(label string, sample Sample) {
	series := m.Find(label)
	if series == nil {
		series = &Series{Label: label}
		if len(m.Series) > 0 {
			series.Baseline = m.Series[0].Label
		}
		m.Series = append(m.Series, series)
	}
	series.Samples = append(series.Samples, sample)
}

// addAbsences notes for each benchmark the files in which it failed, or that lack it.
func (im *importer) addAbsences() {
	decline := func(m *Measurement, d Declined) {
		if !slices.ContainsFunc(m.Declined, func(earlier Declined) bool { return earlier.Label == d.Label }) {
			m.Declined = append(m.Declined, d)
		}
	}
	for _, o := range im.outputs {
		for _, failed := range o.failures {
			m := im.benchmark(failed.pkg, "", im.counts[o].benchmarkName(failed.name))
			decline(m, Declined{Label: o.label, Reason: failed.reason, Failed: true})
		}
	}
	for _, m := range im.Measurements {
		for _, o := range im.outputs {
			if !m.isPool() && m.Find(o.label) == nil {
				decline(m, Declined{Label: o.label, Reason: "the file has no such result", Missing: true})
			}
		}
	}
}
