package report

import (
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/stats"
)

// A Summary is summary.json.
type Summary struct {
	Format      int                `json:"format"`
	Complete    bool               `json:"complete"`
	Paired      bool               `json:"paired"`
	Environment result.Environment `json:"environment"`
	Confidence  float64            `json:"confidence"`
	Margin      float64            `json:"margin"`

	Comparisons []Comparison `json:"comparisons"`
	Workloads   []Standing   `json:"workloads"`
	StartUp     []StartUp    `json:"start_up,omitempty"`
	Scaling     []*Sweep     `json:"scaling,omitempty"`
}

// A Comparison is an engine's time over its baseline's. Low and High are null
// if there were too few samples.
type Comparison struct {
	Game     string        `json:"game"`
	Workload string        `json:"workload"`
	Engine   string        `json:"engine"`
	Baseline string        `json:"baseline"`
	Ratio    float64       `json:"ratio"`
	Low      *float64      `json:"low"`
	High     *float64      `json:"high"`
	Verdict  stats.Verdict `json:"verdict"`
}

// A Standing is what holds for a workload as a whole.
type Standing struct {
	Game       string             `json:"game"`
	Workload   string             `json:"workload"`
	NoiseFloor *float64           `json:"noise_floor"`
	Winners    []string           `json:"winners"`
	NsPerMove  map[string]float64 `json:"ns_per_move"`
	Declined   []result.Declined  `json:"declined,omitempty"`
}

// A StartUp is what a whole process takes for next to no work.
type StartUp struct {
	Engine  string  `json:"engine"`
	Seconds float64 `json:"seconds"`
}

// Summary returns the report for programs to read.
func (r *Report) Summary() Summary {
	s := Summary{
		Format: result.Format, Complete: r.Complete, Paired: r.Paired, Environment: r.Environment,
		Confidence: stats.Confidence, Margin: stats.Margin, Comparisons: []Comparison{}, Workloads: []Standing{},
	}
	for _, g := range r.Games {
		s.Scaling = append(s.Scaling, g.Sweeps...)
		for _, w := range g.Workloads {
			if w.Kind != result.StartUp {
				s.add(w)
				continue
			}
			for _, row := range w.Rows {
				s.StartUp = append(s.StartUp, StartUp{row.Engine, row.NsPerOp / 1e9})
			}
		}
	}
	return s
}

func (s *Summary) add(w *Workload) {
	standing := Standing{Game: w.Game, Workload: w.Name, Declined: w.Declined}
	standing.Winners, standing.NsPerMove = []string{}, map[string]float64{} // never null
	if w.Control != nil && w.Control.Ratio.Bounded() {
		standing.NoiseFloor = &w.Floor
	}
	for _, row := range w.Winners {
		standing.Winners = append(standing.Winners, row.Engine)
	}
	for _, row := range w.Rows {
		standing.NsPerMove[row.Engine] = row.NsPerMove
		if row.Baseline == "" {
			continue
		}
		c := Comparison{Game: w.Game, Workload: w.Name, Engine: row.Engine, Baseline: row.Baseline}
		c.Ratio, c.Verdict = row.Ratio.Value, row.Verdict
		if row.Ratio.Bounded() {
			c.Low, c.High = &row.Ratio.Low, &row.Ratio.High
		}
		s.Comparisons = append(s.Comparisons, c)
	}
	s.Workloads = append(s.Workloads, standing)
}
