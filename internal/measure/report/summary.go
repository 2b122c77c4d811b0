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
	Cautions    []string           `json:"cautions,omitempty"`
	Warnings    []string           `json:"warnings,omitempty"`

	Comparisons []Comparison  `json:"comparisons"`
	Workloads   []Standing    `json:"workloads"`
	StartUp     []StartUp     `json:"start_up,omitempty"`
	WorstCases  []WorstCase   `json:"worst_cases,omitempty"`
	Scaling     []*Sweep      `json:"scaling,omitempty"`
	History     *History      `json:"history,omitempty"`
	Why         []Explanation `json:"why,omitempty"`
}

// Precision is what --precision asked for, and whether every comparison got there.
type Precision struct {
	Asked   float64 `json:"asked"`
	Reached bool    `json:"reached"`
}

// A Place names a workload.
type Place struct {
	Game      string `json:"game"`
	Workload  string `json:"workload"`
	Package   string `json:"package,omitempty"`
	Benchmark string `json:"benchmark,omitempty"`
}

// An Estimate is a Pair for programs. Low and High are null if there were too few samples.
type Estimate struct {
	Engine         string        `json:"engine"`
	Baseline       string        `json:"baseline"`
	Ratio          float64       `json:"ratio"`
	Low            *float64      `json:"low"`
	High           *float64      `json:"high"`
	Verdict        stats.Verdict `json:"verdict"`
	MayBeLayout    bool          `json:"may_be_layout,omitempty"`
	SecondsToClear float64       `json:"seconds_to_clear,omitempty"`
}

// A Comparison is an engine's time over its baseline's.
type Comparison struct {
	Place
	Estimate
}

// A Standing is what holds for a workload as a whole. Its maps are by engine.
type Standing struct {
	Place
	Layouts    int                           `json:"layouts"`
	NoiseFloor *float64                      `json:"noise_floor"`
	Winners    []string                      `json:"winners"`
	Best       string                        `json:"best,omitempty"`
	Lead       *Estimate                     `json:"lead,omitempty"`
	Ranking    []Estimate                    `json:"ranking,omitempty"`
	NsPerMove  map[string]float64            `json:"ns_per_move,omitzero"`
	NsPerOp    map[string]float64            `json:"ns_per_op"`
	Metrics    map[string]map[string]float64 `json:"metrics,omitempty"`
	Declined   []result.Declined             `json:"declined,omitempty"`
}

// A StartUp is what a whole process takes for next to no work.
type StartUp struct {
	Engine  string  `json:"engine"`
	Seconds float64 `json:"seconds"`
}

// A History is a range of commits, and the changes in it.
type History struct {
	Commits []result.Commit `json:"commits"`
	Changes []Narrowed      `json:"changes"`
}

// Narrowed is a Change for programs. Commit and Subject are set if one commit is left.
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
		Why: r.Why,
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
	for _, g := range r.Games {
		s.Scaling = append(s.Scaling, g.Sweeps...)
		s.WorstCases = append(s.WorstCases, g.worstCases()...)
		for _, w := range g.Workloads {
			s.add(w)
		}
	}
	return s
}

func (s *Summary) add(w *Workload) {
	if w.Kind == result.StartUp {
		for _, row := range w.Rows {
			s.StartUp = append(s.StartUp, StartUp{row.Label, row.NsPerOp / 1e9})
		}
		return
	}
	for _, p := range w.pairs() {
		s.Comparisons = append(s.Comparisons, Comparison{w.place(), p.estimate()})
	}
	s.Workloads = append(s.Workloads, w.standing())
}

func (w *Workload) place() Place { return Place{w.Group, w.Name, w.Package, w.Benchmark} }

func (p Pair) estimate() Estimate {
	e := Estimate{
		Engine: p.Of.Label, Baseline: p.To.Label, Ratio: p.Ratio.Value, Verdict: p.Verdict,
		MayBeLayout: p.mayBeLayout(),
	}
	if p.Ratio.Bounded() {
		e.Low, e.High = &p.Ratio.Low, &p.Ratio.High
	}
	times := p.timesLonger()
	if times > 0 && !math.IsInf(times, 0) && p.Workload.report.Paired {
		e.SecondsToClear = math.Ceil(times * p.Workload.report.seconds())
	}
	return e
}

func (w *Workload) standing() Standing {
	s := Standing{
		Place: w.place(), Layouts: max(1, w.Layouts), Declined: w.Declined, Winners: []string{},
		NsPerMove: map[string]float64{}, NsPerOp: map[string]float64{}, Metrics: map[string]map[string]float64{},
	}
	if w.hasFloor() {
		s.NoiseFloor = &w.Floor
	}
	for _, row := range w.Winners {
		s.Winners, s.Best = append(s.Winners, row.Label), w.Best.Label
	}
	if w.Next != nil {
		s.Lead = new(w.Versus(w.Next, w.Best).estimate())
	}
	for i, row := range w.Ranking {
		if i > 0 && w.WholeProcess {
			s.Ranking = append(s.Ranking, w.Versus(row, w.Ranking[i-1]).estimate())
		}
		s.NsPerMove[row.Label], s.NsPerOp[row.Label] = row.NsPerUnit, row.NsPerOp
	}
	for _, row := range slices.Concat(w.Rows, w.Untimed) {
		figures := map[string]float64{}
		for _, m := range row.Metrics {
			figures[m.Unit] = m.median()
			s.Metrics[row.Label] = figures
		}
	}
	if w.Kind == result.Benchmark {
		s.NsPerMove = nil
	}
	return s
}

func (c Change) narrowed() Narrowed {
	commits, suspects := c.track.commits, c.suspects()
	n := Narrowed{Comparison: Comparison{c.track.Workload.place(), c.estimate()}}
	n.From, n.To, n.Suspects = commits[c.from].ID, commits[c.to].ID, len(suspects)
	if len(suspects) == 1 {
		n.Commit, n.Subject = suspects[0].ID, suspects[0].Subject
	}
	return n
}
