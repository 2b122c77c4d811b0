// Package result is the raw data of a comparison, in memory and in a folder.
// docs/results.md describes the files.
package result

import (
	"cmp"
	"os"
	"runtime"
	"strings"
	"time"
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

	Searches []*Search `json:"searches,omitempty"` // of the command growth

	// NotReached holds the benchmarks that were not measured, because they execute nothing that changed.
	NotReached []Place `json:"not_reached,omitempty"`
	// Unexecuted holds the changed functions that no benchmark executes. The verdicts say nothing about them.
	Unexecuted []string `json:"unexecuted,omitempty"`
	// Settings holds what was in force, of the environment and the build flags that change a Go program's speed.
	Settings []string `json:"settings,omitempty"`
	// HigherIsBetter holds the units that a benchmark has declared so. Rates such as MB/s need no declaring.
	HigherIsBetter []string `json:"higher_is_better,omitempty"`
	// BaseLabel is the label of the first of several imported files.
	BaseLabel string `json:"-"`
}

// A Place names a benchmark.
type Place struct {
	Package   string `json:"package"`
	Benchmark string `json:"benchmark"`
}

// A Commit is one step of a history.
type Commit struct {
	ID      string `json:"id"`
	Subject string `json:"subject"`
}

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

// A Measurement is the contenders on one workload.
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

	// Layouts is how many code layouts it was measured in; 0 is one.
	Layouts int `json:"layouts,omitempty"`
	// ProcessLayouts is the layout of each process. Where a folder lacks it, process p ran layout p mod Layouts.
	ProcessLayouts []int `json:"process_layouts,omitempty"`
	// Risk is the chance of a false difference that each comparison is allowed, as its share of the run's.
	// With 0, the measurement's own intervals decide.
	Risk float64 `json:"risk,omitempty"`
	// Clock is "cpu" or "wall", if it is not the environment's.
	Clock string `json:"clock,omitempty"`
	// NoTime says that the benchmark withholds its ns/op, so only its other units count.
	NoTime bool `json:"no_time,omitempty"`

	Seconds float64 `json:"seconds,omitempty"` // spent on its rounds
	Narrows string  `json:"narrows,omitempty"` // the measurement in whose range of commits it looks closer
	// Reaching holds, in a history, the commits after the first that may have changed what the measurement
	// executes, oldest first. If it is empty, any commit may have.
	Reaching []string `json:"reaching,omitempty"`

	// Of kind Benchmark. Group is then the package too, and the unit of work is an op.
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
	Delegates bool   `json:"auto,omitempty"`     // it hands each case to one of the other contenders
	Featured  bool   `json:"outside,omitempty"`  // it came from --package
	Idea      string `json:"idea,omitempty"`
	Commit    string `json:"commit,omitempty"` // if it was built from one
	// PeakBytes is the most memory that one of its processes held, where the system tells.
	PeakBytes int64 `json:"peak_bytes,omitempty"`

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

// Declined says why a contender did not play a workload.
type Declined struct {
	Label   string `json:"engine"`
	Reason  string `json:"reason"`
	Failed  bool   `json:"failed,omitempty"`  // a benchmark that failed or hung
	Skipped bool   `json:"skipped,omitempty"` // a benchmark that called Skip
	Missing bool   `json:"missing,omitempty"` // this side has no such benchmark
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
func (m *Measurement) Find(label string) *Series {
	for _, s := range m.Series {
		if s.Label == label {
			return s
		}
	}
	return nil
}

// Times returns the nanoseconds per unit of work of each sample.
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
