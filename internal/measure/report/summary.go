package report

import (
	"math"
	"slices"

	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/stats"
)

// A Summary is summary.json. docs/results.md describes its fields, which keep their meaning.
type Summary struct {
	Format      int                `json:"format"`
	Headline    string             `json:"headline"`
	Complete    bool               `json:"complete"`
	Paired      bool               `json:"paired"`
	Environment result.Environment `json:"environment"`
	Layouts     int                `json:"layouts"`
	Confidence  float64            `json:"confidence"`
	Margin      float64            `json:"margin"`
	Precision   *Precision         `json:"precision,omitempty"`
	Settings    []string           `json:"settings,omitempty"`
	Cautions    []string           `json:"cautions,omitempty"`
	Warnings    []string           `json:"warnings,omitempty"`

	Comparisons []Comparison     `json:"comparisons"`
	Units       []UnitComparison `json:"units"`
	Workloads   []Standing       `json:"workloads"`
	NotReached  []Place          `json:"not_reached,omitempty"`
	Unexecuted  []string         `json:"unexecuted,omitempty"`
	StartUp     []StartUp        `json:"start_up,omitempty"`
	WorstCases  []WorstCase      `json:"worst_cases,omitempty"`
	Scaling     []*Sweep         `json:"scaling,omitempty"`
	History     *History         `json:"history,omitempty"`
	Why         []Explanation    `json:"why,omitempty"`
	Hot         []HotSpots       `json:"hot,omitempty"`

	Growth   []GrowthFinding `json:"growth,omitzero"`
	Searches []result.Search `json:"searches,omitempty"`
}

// Precision is what --precision asked for, and whether every comparison got there.
type Precision struct {
	Asked   float64 `json:"asked"`
	Reached bool    `json:"reached"`
}

// A Place names a workload.
type Place struct {
	Group     string `json:"game"`
	Workload  string `json:"workload"`
	Package   string `json:"package,omitempty"`
	Benchmark string `json:"benchmark,omitempty"`
}

// An Estimate is a Pair for programs. Low and High are null if there were too few samples.
type Estimate struct {
	Label          string        `json:"engine"`
	Baseline       string        `json:"baseline"`
	Ratio          float64       `json:"ratio"`
	Low            *float64      `json:"low"`
	High           *float64      `json:"high"`
	Verdict        stats.Verdict `json:"verdict"`
	MayBeLayout    bool          `json:"may_be_layout,omitempty"`
	SecondsToClear float64       `json:"seconds_to_clear,omitempty"`
}

// A Comparison is a contender's time over its baseline's.
type Comparison struct {
	Place
	Estimate
}

// A UnitComparison is a Comparison in a unit other than time. The verdict "slower" means worse.
type UnitComparison struct {
	Comparison
	Ratio         *float64 `json:"ratio"` // hides the Comparison's, to be null if only the baseline's value is 0
	Unit          string   `json:"unit"`
	Value         float64  `json:"value"`
	BaselineValue float64  `json:"baseline_value"`
}

// A Standing is what holds for a workload as a whole. Its maps are by label.
type Standing struct {
	Place
	Layouts    int                           `json:"layouts"`
	Clock      string                        `json:"clock,omitempty"`
	NoiseFloor *float64                      `json:"noise_floor"`
	Winners    []string                      `json:"winners"`
	Best       string                        `json:"best,omitempty"`
	Lead       *Estimate                     `json:"lead,omitempty"`
	Ranking    []Estimate                    `json:"ranking,omitempty"`
	NsPerUnit  map[string]float64            `json:"ns_per_move,omitzero"`
	NsPerOp    map[string]float64            `json:"ns_per_op"`
	Metrics    map[string]map[string]float64 `json:"metrics,omitempty"`
	PeakBytes  map[string]int64              `json:"peak_bytes,omitempty"`
	Declined   []result.Declined             `json:"declined,omitempty"`
}

// A StartUp is what a whole process takes for next to no work.
type StartUp struct {
	Label   string  `json:"engine"`
	Seconds float64 `json:"seconds"`
}

// A WorstCase is where a contender's time for a unit of work is highest, of all that it played in the run.
type WorstCase struct {
	Group     string  `json:"game"`
	Label     string  `json:"engine"`
	Workload  string  `json:"workload"`
	NsPerUnit float64 `json:"ns_per_move"`
	Declined  int     `json:"declined,omitempty"` // how many workloads it did not play
	Command   string  `json:"command,omitempty"`  // that writes the workload's cases
}

// A History is a range of commits, and the changes in it.
type History struct {
	Commits []result.Commit `json:"commits"`
	Changes []Narrowed      `json:"changes"`
}

// Narrowed is a change for programs. Commit and Subject are set if one commit is left.
type Narrowed struct {
	Comparison
	From     string `json:"from"`
	To       string `json:"to"`
	Suspects int    `json:"suspects"`
	Commit   string `json:"commit,omitempty"`
	Subject  string `json:"subject,omitempty"`
}

// Summary returns the report for programs to read.
func (r *Report) Summary() Summary {
	s := Summary{
		Format: result.Format, Headline: r.headline(), Complete: r.Complete, Paired: r.Paired,
		Environment: r.Environment, Layouts: max(1, r.Layouts), Confidence: stats.Confidence, Margin: r.Margin(),
		Cautions: r.Cautions(), Warnings: r.Warnings, Comparisons: []Comparison{}, Workloads: []Standing{},
		Units: []UnitComparison{}, Settings: shownArguments(r.Settings), Unexecuted: r.Unexecuted, Why: r.Why,
	}
	s.Environment.Arguments = r.Arguments()
	for _, p := range r.NotReached {
		s.NotReached = append(s.NotReached, Place{p.Package, p.Benchmark, p.Package, p.Benchmark})
	}
	if r.Precision > 0 {
		s.Precision = &Precision{r.Precision, len(r.imprecise()) == 0}
	}
	if len(r.History) > 0 {
		s.History = &History{r.History, []Narrowed{}}
		for _, c := range r.changes() {
			s.History.Changes = append(s.History.Changes, c.narrowed())
		}
	}
	for _, g := range r.Groups {
		for _, w := range g.Workloads {
			s.add(w)
		}
	}
	for _, section := range r.sections {
		if section.Summarize != nil {
			section.Summarize(&s)
		}
	}
	return s
}

func (s *Summary) add(w *Workload) {
	for _, p := range w.pairs() {
		s.Comparisons = append(s.Comparisons, Comparison{w.place(), p.estimate()})
	}
	for _, p := range w.Units {
		c := UnitComparison{Comparison{w.place(), p.estimate()}, nil, p.Unit, p.Value, p.BaselineValue}
		if !math.IsInf(p.Ratio.Value, 0) {
			c.Ratio = &p.Ratio.Value
		}
		s.Units = append(s.Units, c)
	}
	s.Workloads = append(s.Workloads, w.standing())
}

func (w *Workload) place() Place { return Place{w.Group, w.Name, w.Package, w.Benchmark} }

func (p Pair) estimate() Estimate {
	e := Estimate{
		Label: p.Of.Label, Baseline: p.To.Label, Ratio: p.Ratio.Value, Verdict: p.Verdict, MayBeLayout: p.MayBeLayout,
	}
	if p.Ratio.Bounded() {
		e.Low, e.High = &p.Ratio.Low, &p.Ratio.High
	}
	if seconds := p.secondsToClear(); !math.IsInf(seconds, 0) {
		e.SecondsToClear = math.Ceil(seconds)
	}
	return e
}

func (w *Workload) standing() Standing {
	s := Standing{
		Place: w.place(), Layouts: max(1, w.Layouts), Clock: w.Clock, Declined: w.Declined, Winners: []string{},
		NsPerUnit: map[string]float64{}, NsPerOp: map[string]float64{},
		Metrics: map[string]map[string]float64{}, PeakBytes: map[string]int64{},
	}
	if w.hasFloor() {
		s.NoiseFloor = &w.Floor
	}
	for _, row := range w.Winners {
		s.Winners = append(s.Winners, row.Label)
		s.Best = w.Best.Label
	}
	if w.Next != nil {
		s.Lead = new(w.Versus(w.Next, w.Best).estimate())
	}
	for i, row := range w.Ranking {
		if i > 0 && (w.Terms.Ladder || w.hasPeaks() && !w.report.OfChanges()) {
			s.Ranking = append(s.Ranking, w.Versus(row, w.Ranking[i-1]).estimate())
		}
		s.NsPerUnit[row.Label] = row.NsPerUnit
		s.NsPerOp[row.Label] = row.NsPerOp
	}
	for _, row := range slices.Concat(w.Rows, w.Untimed) {
		figures := map[string]float64{}
		for _, m := range row.Metrics {
			figures[m.Unit] = m.Value
			s.Metrics[row.Label] = figures
		}
		if row.PeakBytes > 0 {
			s.PeakBytes[row.Label] = row.PeakBytes
		}
	}
	if w.Terms.Unit == w.Terms.Op {
		s.NsPerUnit = nil
	}
	return s
}

func (c Step) narrowed() Narrowed {
	commits, suspects := c.track.commits, c.suspects()
	n := Narrowed{Comparison: Comparison{c.track.Workload.place(), c.estimate()}}
	n.From, n.To, n.Suspects = commits[c.from].ID, commits[c.to].ID, len(suspects)
	if len(suspects) == 1 {
		n.Commit, n.Subject = suspects[0].ID, suspects[0].Subject
	}
	return n
}
