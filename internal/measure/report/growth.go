package report

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/flame"
	"github.com/boardbench/boardbench/internal/measure/result"
)

// A GrowthFinding is a finding of "boardbench growth", as summary.json has it.
type GrowthFinding struct {
	Package string             `json:"package"`
	Target  string             `json:"target"`
	Kind    result.FindingKind `json:"kind"`
	Pattern string             `json:"pattern"`
	// Unit and Exponent say that the cost in that unit goes as n^Exponent. A fault has neither.
	Unit        string   `json:"unit"`
	Exponent    float64  `json:"exponent"`
	Exponential bool     `json:"exponential,omitempty"`
	Lines       []string `json:"lines"`
	Input       string   `json:"input"` // a file of the result folder, as is Benchmark
	Benchmark   string   `json:"benchmark,omitempty"`
	Size        int      `json:"size"`
	Cost        float64  `json:"cost,omitempty"`       // of that input, in Unit
	TimesSeed   float64  `json:"times_seed,omitempty"` // its time over an ordinary input's of the same size
	Message     string   `json:"message,omitempty"`
	Sentence    string   `json:"sentence"`
}

// longestPattern is the most bytes of a pattern that a sentence shows.
const longestPattern = 160

// addGrowth adds the sections on a run's searches of fuzz targets, whose profiles are in dir.
func (r *Report) addGrowth(dir string) {
	if len(r.Searches) == 0 {
		return
	}
	found, tried := Section{Title: "Findings"}, Section{Title: "Searched"}
	findings, searches := []GrowthFinding{}, []result.Search{}
	searched := 0
	for _, search := range r.Searches {
		name := search.Target
		if slices.ContainsFunc(r.Searches, func(other *result.Search) bool { return other.Package != search.Package }) {
			name = search.Package + " " + name
		}
		for _, f := range search.Findings {
			g := r.newGrowth(search, f)
			id := fmt.Sprint("growth", len(findings)+1)
			findings = append(findings, g.summary())
			found.Lines = append(found.Lines, Line{Text: name + ": " + g.sentence(), Link: id})
			found.Details = append(found.Details, g.detail(id, name, dir))
		}
		if search.NotSearched == "" {
			searched++
		}
		tried.Lines = append(tried.Lines, searchLines(name, search)...)
		searches = append(searches, *search)
		searches[len(searches)-1].Findings = nil
	}
	tried.Headline = fmt.Sprintf("No finding in %s.", plural(searched, "fuzz target"))
	tried.Summarize = func(s *Summary) { s.Growth, s.Searches = findings, searches }
	if len(findings) > 0 {
		tried.Headline = ""
		found.Headline = fmt.Sprintf("%s in %s.", plural(len(findings), "finding"), plural(searched, "fuzz target"))
		found.Lines = append(found.Lines, Line{Text: "Their files are in " + result.GrowthDir + "/, beside the page."})
		r.Add(found)
	}
	r.Add(tried)
}

// searchLines says how much was tried on a target, and what limits that.
func searchLines(name string, s *result.Search) (lines []Line) {
	add := func(format string, args ...any) {
		lines = append(lines, Line{Text: name + ": " + fmt.Sprintf(format, args...)})
	}
	if s.NotSearched != "" {
		add("not searched: %s", shortened(strings.Join(strings.Fields(s.NotSearched), " "), 400))
		return lines
	}
	effort := fmt.Sprintf("%s in %.0f s", plural(s.Patterns, "pattern"), s.Seconds)
	if d := s.Dearest; len(s.Findings) == 0 && d.Size > 0 {
		add("%s, %d followed to as much as %s; the dearest takes %s a byte: %s", effort, s.Curves,
			inputSize(s.Largest), duration(d.NsPerByte), shortened(d.Pattern, longestPattern/2))
	} else {
		add("%s", effort)
	}
	switch {
	case s.Skips:
		add("it skips inputs over about %s, so its growth past that is unknown", inputSize(s.Cap))
	case s.Cap > 0:
		add("it caps its input: none over about %s made more work, so its growth past that is unknown",
			inputSize(s.Cap))
	case s.Flat && len(s.Findings) == 0:
		add("no larger input made more work, so its growth is unknown: it may cap its input, or need other seeds")
	}
	return lines
}

func inputSize(bytes int) string {
	if bytes < 1000 {
		return plural(bytes, "byte")
	}
	return scaled(float64(bytes), "B", "KB", "MB", "GB")
}

// A growth is a finding with its curves, which are empty for a fault.
type growth struct {
	*result.Finding
	search          *result.Search
	curve, ordinary Points

	// Of the largest input: its cost in the unit, its time, and its time for a byte over the ordinary input's.
	cost, time, timesSeed float64
}

func (r *Report) newGrowth(search *result.Search, f *result.Finding) growth {
	m := find(r.Measurements, func(m *result.Measurement) bool { return m.Name == f.Measurement })
	curveOf := func(label string, points []result.Point, unit string) Points {
		curve := Points{Label: label}
		for _, point := range points {
			if m == nil || m.Find(point.Label) == nil || point.Size < 1 { // the folder was damaged
				continue
			}
			curve.X = append(curve.X, float64(point.Size))
			curve.Y = append(curve.Y, max(1, m.Typical(m.Find(point.Label), unit)))
		}
		return curve
	}
	g := growth{Finding: f, search: search}
	g.curve = curveOf("the pattern", f.Curve, f.Unit)
	g.ordinary = curveOf("a seed, stretched", f.OrdinaryCurve, f.Unit)
	times, ordinaryTimes := curveOf("", f.Curve, result.TimeUnit), curveOf("", f.OrdinaryCurve, result.TimeUnit)
	if len(times.Y) > 0 {
		g.cost, g.time = g.curve.Y[len(g.curve.Y)-1], times.Y[len(times.Y)-1]
		if last := len(ordinaryTimes.Y) - 1; last >= 0 {
			g.timesSeed = g.time / float64(f.Size) / (ordinaryTimes.Y[last] / ordinaryTimes.X[last])
		}
	}
	return g
}

func (g growth) costText(cost float64) string {
	if g.Unit == result.BytesUnit {
		return inputSize(int(cost))
	}
	return duration(cost)
}

func (g growth) sentence() string {
	var what, size, against, where string
	switch g.Kind {
	case result.Growth:
		what = fmt.Sprintf("takes time n^%.1f", g.Exponent)
		if g.Unit == result.BytesUnit {
			what = fmt.Sprintf("allocates n^%.1f bytes", g.Exponent)
		} else if g.Exponential {
			what = "takes exponential time"
		}
	case result.Panic:
		what = "panics"
	case result.Failure:
		what = "fails"
	case result.Hang:
		what = "hangs"
	case result.StackOverflow:
		what = "overflows the stack"
	case result.OutOfMemory:
		what = "runs out of memory"
	default:
		what = "crashes"
	}
	if g.Message != "" {
		what += " (" + shortened(firstLine(g.Message), longestPattern) + ")"
	}
	if g.cost > 0 {
		size = duration(g.time) + " at " + inputSize(g.Size)
		if g.Unit == result.BytesUnit {
			size = g.costText(g.cost) + " and " + size
		}
		if g.timesSeed >= 2 {
			against = roughly(g.timesSeed) + " times a seed of that size"
		}
	} else if g.N > 0 {
		size = fmt.Sprintf("with n = %d (%s)", g.N, inputSize(g.Size))
	}
	if len(g.Lines) > 0 {
		where = "at " + g.Lines[0]
	}
	return join(", ", shortened(g.Pattern, longestPattern)+" "+what, size, against, where)
}

func (g growth) summary() GrowthFinding {
	return GrowthFinding{
		Package: g.search.Package, Target: g.search.Target, Kind: g.Kind, Pattern: g.Pattern,
		Unit: g.Unit, Exponent: g.Exponent, Exponential: g.Exponential,
		Lines: g.Lines, Input: g.Input, Benchmark: g.BenchmarkFile,
		Size: g.Size, Cost: g.cost, TimesSeed: g.timesSeed, Message: g.Message, Sentence: g.sentence(),
	}
}

func (g growth) detail(id, name, dir string) Detail {
	d := Detail{ID: id, About: g.sentence() + ".", Code: g.Benchmark}
	d.Title = name + ": " + shortened(g.Pattern, longestPattern)
	if len(g.Lines) > 0 {
		d.Lines = append(d.Lines, "The lines, the most guilty first: "+strings.Join(g.Lines, ", ")+".")
	}
	d.Lines = append(d.Lines, fmt.Sprintf("The input is %s. Copy it to testdata/fuzz/%s/, and go test runs it.",
		g.Input, g.search.Target))
	if len(g.curve.X) == 0 {
		return d
	}
	title, others := g.Unit+" against the input's bytes, on log axes", []Points(nil)
	table := Table{Head: []string{"n", "input", "cost"}, Figures: []int{0, 1, 2}}
	if len(g.ordinary.X) > 0 {
		title, others = title+"; a seed is in grey", []Points{g.ordinary}
		table.Head, table.Figures = append(table.Head, "a seed's"), append(table.Figures, 3)
		table.Note = "The seed was stretched to about the same sizes: " + shortened(g.Ordinary, longestPattern) + "."
	}
	for i, size := range g.curve.X {
		row := []string{fmt.Sprint(g.Curve[i].N), inputSize(int(size)), g.costText(g.curve.Y[i])}
		if len(others) > 0 {
			nearest, _ := slices.BinarySearch(g.ordinary.X, size+1)
			row = append(row, g.costText(g.ordinary.Y[max(0, nearest-1)]))
		}
		table.add(row...)
	}
	d.Charts, d.Tables = []Chart{{Title: title, SVG: curvesChart(title, g.curve, others...)}}, []Table{table}
	if graph, err := g.flame(dir); err == nil {
		d.Charts = append(d.Charts, Chart{Title: "Where the largest input's cost goes", SVG: flameChart(graph)})
	} else {
		d.Lines = append(d.Lines, "There is no flame graph: its profile is missing or damaged.")
	}
	if g.Benchmark != "" {
		d.Lines = append(d.Lines, "This benchmark is also "+g.BenchmarkFile+". "+
			"Commit it as a test file of the package, and boardbench bench --base HEAD shows what a fix gains.")
	}
	return d
}

func (g growth) flame(dir string) (flame.Graph, error) {
	data, err := os.ReadFile(filepath.Join(dir, result.ProfileDir, filepath.Base(g.Profile)))
	if err != nil {
		return flame.Graph{}, err
	}
	recorded, err := flame.Parse(data)
	if err != nil {
		return flame.Graph{}, err
	}
	total, unit := g.time, "ms"
	if !flame.IsCPU(recorded) {
		total, unit = g.cost, "MB"
	}
	measured := flame.Scaled{Profile: flame.Measured(recorded, result.GrowthHarness), Total: total / 1e6}
	return flame.Graph{Root: flame.Tree(measured), Unit: unit}, nil
}
