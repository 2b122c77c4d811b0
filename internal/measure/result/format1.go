package result

// This file holds what format 1 fixed before a measurement could describe itself: the kinds, the names
// in bench.txt, and the values that the first releases left unsaid. Stored folders depend on every string here.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Kind says what a workload is for. It decides the names in bench.txt; reports go by Role and Terms.
type Kind string

// The kinds. All but Benchmark are pools of cases.
const (
	Typical   Kind = "typical"
	Worst     Kind = "worst"     // some contender's worst known input
	Input     Kind = "input"     // the user's file
	Scale     Kind = "scale"     // one point of a sweep
	Benchmark Kind = "benchmark" // of any Go package
	StartUp   Kind = "start-up"  // next to no work, for whole processes
)

// PoolUnit is the unit of Sample.NsPerUnit for a pool of cases.
const PoolUnit = "ns/move"

// The lines of a pool of cases in bench.txt are those that "go test" prints for the project's own benchmarks.
const (
	poolPackage = "github.com/boardbench/boardbench/bench"
	poolName    = "Play/game=%s/workload=%s/engine=%s"
	poolKeys    = "/game,/workload,/engine" // the parts of poolName, as benchproc projects them
)

// FirstHarness is the Profile.Harness of the first release, which did not record it.
const FirstHarness = "github.com/boardbench/boardbench/internal/worker."

// A lineName is the package and the name under which a series stands in bench.txt.
type lineName struct{ pkg, name string }

func (m *Measurement) isPool() bool { return m.Kind != Benchmark }

// countsAllocations reports whether Sample.BytesPerOp and Sample.AllocsPerOp were measured. In an imported
// benchmark they are custom figures, since go test gives them only if it is asked to.
func (run *Run) countsAllocations(m *Measurement) bool {
	return !m.WholeProcess && (run.Paired || m.isPool())
}

func (m *Measurement) lineName(series *Series) lineName {
	if m.isPool() {
		return lineName{poolPackage, fmt.Sprintf(poolName, m.Group, escape(m.Name), escape(series.Label))}
	}
	return lineName{m.Package, strings.TrimPrefix(m.Name, "Benchmark") + "/side=" + escape(series.Label)}
}

// FillIn supplies what the run leaves unsaid, because an early release or "go test" wrote it.
// Read calls FillIn, so only a run that was made in memory needs the call.
func (run *Run) FillIn() {
	for i := range run.Profiles {
		run.Profiles[i].Harness = cmp.Or(run.Profiles[i].Harness, FirstHarness)
	}
	for _, m := range run.Measurements {
		m.Clock = cmp.Or(m.Clock, run.Environment.Clock)
		switch {
		case m.Terms != Terms{}:
		case m.isPool():
			m.fillInPool()
		default:
			m.fillInBenchmark(run.Environment.Arguments)
		}
	}
}

func (m *Measurement) fillInPool() {
	m.Terms = Terms{
		Group: "game", Workload: "workload", Contender: "engine",
		Op: "case", Unit: "move", Shown: "move", Command: "compare", Qualified: true,
	}
	if m.WholeProcess {
		m.Terms.Contender = "program"
		m.Terms.Shown = m.Terms.Op
		m.Terms.Ladder = true
	}
	switch m.Kind {
	case Worst:
		m.Role = Extra
	case Scale, StartUp:
		m.Role = Aside
	}
	for _, s := range m.Series {
		s.Delegates = s.Delegates || s.Label == "auto" && !m.WholeProcess
	}
}

func (m *Measurement) fillInBenchmark(arguments []string) {
	m.Terms = BenchmarkTerms()
	for i := range m.Declined {
		d := &m.Declined[i]
		d.Skipped = d.Skipped || strings.HasPrefix(d.Reason, "skipped")
		d.Missing = d.Missing || d.Reason == "it has no such benchmark"
	}
	var words []string
	for _, argument := range arguments {
		words = append(words, strings.SplitN(argument, "=", 2)...)
	}
	if i := slices.Index(words, "--by"); i >= 0 && i+1 < len(words) {
		m.Axis = cmp.Or(m.Axis, words[i+1])
	}
}
