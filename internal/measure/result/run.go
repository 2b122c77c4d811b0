// Package result is the raw data of a comparison, in memory and in a folder.
// docs/results.md describes the files.
package result

import (
	"cmp"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/boardbench/boardbench/internal/measure/stats"
)

// Format is the version of the folder that this build writes, and the newest it reads.
const Format = 1

// DefaultSeed is the seed of every workload, unless the user names another.
const DefaultSeed = 1

// A Run is everything that one command measured. All but the samples is in run.json.
type Run struct {
	Format       int            `json:"format"`
	Complete     bool           `json:"complete"`
	Paired       bool           `json:"paired"`
	Environment  Environment    `json:"environment"`
	Measurements []*Measurement `json:"measurements"`
	Profiles     []Profile      `json:"profiles"`
	Warnings     []string       `json:"warnings,omitempty"`

	Layouts   int      `json:"layouts,omitempty"`   // the most that any measurement used; 0 is one
	Precision float64  `json:"precision,omitempty"` // the half-width of an interval that was asked for
	History   []Commit `json:"history,omitempty"`   // of --base A..B, oldest first
}

// A Commit is one step of a history.
type Commit struct {
	ID      string `json:"id"`
	Subject string `json:"subject"`
}

// Margin returns the difference within which two contenders are the same. Whoever asks for a finer
// precision than the usual margin cares about finer differences.
func (run *Run) Margin() float64 { return min(stats.Margin, cmp.Or(run.Precision, stats.Margin)) }

// An Environment is where and how a run was made.
type Environment struct {
	CPU        string   `json:"cpu"`
	Cores      int      `json:"cores,omitempty"`
	OS         string   `json:"os"`
	Arch       string   `json:"arch"`
	Go         string   `json:"go"`
	Commit     string   `json:"commit"`
	BaseCommit string   `json:"base_commit,omitempty"`
	Seeds      []uint64 `json:"seeds"`
	Clock      string   `json:"clock,omitempty"`
	ClockStep  float64  `json:"clock_step,omitempty"` // in nanoseconds
	Started    string   `json:"started,omitempty"`
	Arguments  []string `json:"arguments,omitempty"`
}

// A Measurement is the engines on one workload.
type Measurement struct {
	Group string `json:"game"`
	Info
	Cases        int      `json:"cases,omitempty"`
	Work         int64    `json:"moves,omitempty"`
	Slice        int      `json:"slice,omitempty"` // cases in a sample
	Rounds       int      `json:"rounds"`          // as planned
	PerProcess   int      `json:"rounds_per_process"`
	WholeProcess bool     `json:"whole_process,omitempty"`
	Warnings     []string `json:"warnings,omitempty"`

	Layouts int     `json:"layouts,omitempty"` // process p ran layout p mod Layouts; 0 is one
	Seconds float64 `json:"seconds,omitempty"` // spent on its rounds
	Narrows string  `json:"narrows,omitempty"` // the measurement in whose range of commits it looks closer

	// Of kind Benchmark. Game is then the package too, and a move is an op.
	Package   string `json:"package,omitempty"`
	Benchmark string `json:"benchmark,omitempty"`

	Series   []*Series  `json:"series"`
	Declined []Declined `json:"declined,omitempty"`
}

// A Series is one contender's samples, in the order of the rounds.
type Series struct {
	Label     string `json:"engine"`
	Baseline  string `json:"baseline,omitempty"` // what it is compared with, if anything
	Control   bool   `json:"control,omitempty"`  // it is its baseline over again
	Delegates bool   `json:"auto,omitempty"`     // it hands each case to one of the other engines
	Featured  bool   `json:"outside,omitempty"`  // it came from --package
	Idea      string `json:"idea,omitempty"`
	Commit    string `json:"commit,omitempty"` // if it was built from one

	Samples []Sample `json:"-"`
}

// A Sample is one timing. An op is one case.
type Sample struct {
	Ops                     int
	NsPerOp, NsPerUnit      float64
	BytesPerOp, AllocsPerOp float64
	Custom                  []Metric
}

// A Metric is a figure in a benchmark's own unit.
type Metric struct {
	Unit  string
	Value float64
}

// Declined says why an engine did not play a workload.
type Declined struct {
	Label  string `json:"engine"`
	Reason string `json:"reason"`
	Failed bool   `json:"failed,omitempty"` // a benchmark that failed or hung
}

// A Profile is a file under profiles/.
type Profile struct {
	Group    string `json:"game"`
	Workload string `json:"workload"`
	Label    string `json:"engine"`
	Baseline string `json:"baseline,omitempty"`
	File     string `json:"file"`
	Work     int64  `json:"moves"` // played while it was recorded
	// Harness starts the names of the functions that call the measured code.
	Harness string `json:"harness,omitempty"`
	// Source maps "file:line" to the text of the hottest lines, where it could be read.
	Source map[string]string `json:"source,omitempty"`
}

// Find returns the named contender's series, or nil.
func (m *Measurement) Find(engine string) *Series {
	for _, s := range m.Series {
		if s.Label == engine {
			return s
		}
	}
	return nil
}

// Ratio returns the time of one series over another's, as one of so many comparisons that are to hold together.
func (m *Measurement) Ratio(of, to *Series, comparisons int) stats.Ratio {
	return stats.ByLayout(of.Times(), to.Times(), m.PerProcess, m.Layouts, comparisons)
}

// ToBaseline returns the ratio of a series to its baseline.
func (m *Measurement) ToBaseline(of *Series) stats.Ratio {
	comparisons := 0
	for _, s := range m.Series {
		if s.Baseline != "" {
			comparisons++
		}
	}
	return m.Ratio(of, m.Find(of.Baseline), comparisons)
}

// Times returns the nanoseconds per move of each sample.
func (s *Series) Times() []float64 { return s.Values(func(s Sample) float64 { return s.NsPerUnit }) }

// Values returns one figure of each sample.
func (s *Series) Values(figure func(Sample) float64) []float64 {
	values := make([]float64, len(s.Samples))
	for i, sample := range s.Samples {
		values[i] = figure(sample)
	}
	return values
}

// Here describes this machine and this build.
func Here(seed uint64) Environment {
	return Environment{
		CPU: cpuName(), Cores: runtime.NumCPU(), OS: runtime.GOOS, Arch: runtime.GOARCH,
		Go: runtime.Version(), Commit: commit(), Seeds: []uint64{seed},
		Started: time.Now().UTC().Format(time.RFC3339),
	}
}

func cpuName() string {
	text, _ := os.ReadFile("/proc/cpuinfo") // where there is none, the architecture must do
	for line := range strings.Lines(string(text)) {
		key, value, _ := strings.Cut(line, ":")
		if strings.TrimSpace(key) == "model name" {
			return strings.TrimSpace(value)
		}
	}
	return cmp.Or(systemCPUName(), "unknown "+runtime.GOARCH+" processor")
}
