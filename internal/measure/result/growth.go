package result

// GrowthDir is the folder, in a result folder, that holds the inputs and benchmarks of findings.
const GrowthDir = "growth"

// A Search is what "boardbench growth" did with one fuzz target.
type Search struct {
	Package string `json:"package"`
	Target  string `json:"target"`
	// NotSearched says why the target could not be searched. Broken says that the reason is an error.
	NotSearched string `json:"not_searched,omitempty"`
	Broken      bool   `json:"broken,omitempty"`

	Seconds  float64 `json:"seconds"`
	Patterns int     `json:"patterns"` // that were run at a small size
	Curves   int     `json:"curves"`   // patterns that were followed to large sizes, and were no findings
	Largest  int     `json:"largest"`  // of their inputs, in bytes
	Dearest  Dearest `json:"dearest,omitzero"`

	// Cap is the size past which no input made the target do more work, or 0. Skips says that the target
	// skips larger inputs, and Flat that no size made a difference.
	Cap   int  `json:"cap,omitempty"`
	Skips bool `json:"skips,omitempty"`
	Flat  bool `json:"flat,omitempty"`

	Findings []*Finding `json:"findings,omitempty"`
}

// Dearest is the pattern that took the most time for a byte, of those that are no findings.
type Dearest struct {
	Pattern   string  `json:"pattern"`
	NsPerByte float64 `json:"ns_per_byte"`
	Size      int     `json:"size"`
}

// A FindingKind says what is wrong with an input.
type FindingKind string

// The kinds of finding.
const (
	Growth        FindingKind = "growth" // its cost grows faster than its size
	Panic         FindingKind = "panic"
	Failure       FindingKind = "failure" // the target's own check failed
	Hang          FindingKind = "hang"
	StackOverflow FindingKind = "stack overflow"
	OutOfMemory   FindingKind = "out of memory"
	Crash         FindingKind = "crash" // the process ended in any other way
)

// A Finding is a pattern of inputs, or one input, that a fuzz target handles badly.
type Finding struct {
	Kind    FindingKind `json:"kind"`
	Pattern string      `json:"pattern"`
	Message string      `json:"message,omitempty"`
	Lines   []string    `json:"lines"` // each file:line, the most guilty first
	Input   string      `json:"input"` // a file of the folder, in Go's corpus format
	N       int         `json:"n,omitempty"`
	Size    int         `json:"size"` // of that input, which has N repeats

	// The rest is of kind Growth.
	Unit        string  `json:"unit,omitempty"` // in which the cost grows: ns/op, or else B/op
	Exponent    float64 `json:"exponent,omitempty"`
	Exponential bool    `json:"exponential,omitempty"` // the exponent keeps rising with n
	Measurement string  `json:"measurement,omitempty"` // the name of the one that confirmed the finding
	Curve       []Point `json:"curve,omitempty"`
	// Ordinary is a seed that was stretched to the same sizes, if one could be.
	Ordinary      string  `json:"ordinary,omitempty"`
	OrdinaryCurve []Point `json:"ordinary_curve,omitempty"`
	Profile       string  `json:"profile,omitempty"`        // a file of the folder
	Benchmark     string  `json:"benchmark,omitempty"`      // Go source
	BenchmarkFile string  `json:"benchmark_file,omitempty"` // a file of the folder, with that source
}

// A Point is a size at which a pattern was measured.
type Point struct {
	Label string `json:"label"` // of its series
	N     int    `json:"n"`
	Size  int    `json:"size"`
}

// GrowthHarness is the function that calls a fuzz target, in the profile of a finding.
const GrowthHarness = "testing.growthCall"
