package result

// A Kind says what a workload is for.
type Kind string

// The kinds. Only Scale and StartUp are not ranked in a report.
const (
	Typical   Kind = "typical"
	Worst     Kind = "worst"     // some engine's worst known input
	Input     Kind = "input"     // the user's file
	Scale     Kind = "scale"     // one point of a sweep
	Benchmark Kind = "benchmark" // of any Go package
	StartUp   Kind = "start-up"  // next to no work, for whole processes
)

// Info describes a workload in a result folder.
type Info struct {
	Name string `json:"workload"`
	Kind Kind   `json:"kind"`
	Why  string `json:"why,omitempty"`

	Against string `json:"against,omitempty"` // of Worst: the engine
	Axis    string `json:"axis,omitempty"`    // of Scale: what is swept
	X       int    `json:"x,omitempty"`       // of Scale: how far
}
