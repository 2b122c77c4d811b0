package result

// A Kind says what a workload is for.
type Kind string

// The kinds. The first three are ranked against each other in a report.
const (
	Typical Kind = "typical"
	Worst   Kind = "worst"    // some engine's worst known input
	Input   Kind = "input"    // the user's file
	Scale   Kind = "scale"    // one point of a sweep
	StartUp Kind = "start-up" // next to no work, for whole processes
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
