package result

// Info describes a workload in a result folder.
type Info struct {
	Name string `json:"workload"`
	Kind Kind   `json:"kind"`
	Why  string `json:"why,omitempty"`

	// Command writes the workload's inputs for the default seed, if some command does.
	Command string `json:"command,omitempty"`

	Against string `json:"against,omitempty"` // the contender whose worst case this is
	Axis    string `json:"axis,omitempty"`    // the size that a sweep varies, or the key of bench --by
	X       int    `json:"x,omitempty"`       // the value of Axis at this point of a sweep

	Role  Role  `json:"role,omitempty"`
	Terms Terms `json:"terms,omitzero"` // the zero value stands for BenchmarkTerms
}

// A Role says which conclusions a measurement counts for.
type Role string

// The roles.
const (
	// A Contest counts for the headline and for the gate.
	Contest Role = ""
	// An Extra counts for the gate, but the headline names its winner only in a run without contests.
	Extra Role = "extra"
	// An Aside counts for neither. It is material for a section of the report, such as a sweep.
	Aside Role = "aside"
)

// Terms are the words in which a report speaks of a measurement. The source of the contenders states them.
type Terms struct {
	Group     string `json:"group"`     // what Measurement.Group names
	Workload  string `json:"workload"`  // what Info.Name names
	Contender string `json:"contender"` // what Series.Label names
	Op        string `json:"op"`        // what Sample.NsPerOp is the time of
	Unit      string `json:"unit"`      // what Sample.NsPerUnit is the time of
	Shown     string `json:"shown"`     // Op or Unit: the one whose time is shown
	Command   string `json:"command"`   // the boardbench command that makes such measurements

	// Qualified says that the same workload names occur in every group, so a name always follows its group's.
	Qualified bool `json:"qualified,omitempty"`
	// Ladder says to compare each contender with the one just ahead of it, and not only with the winner.
	Ladder bool `json:"ladder,omitempty"`
}

// BenchmarkTerms are the terms of an ordinary Go benchmark.
func BenchmarkTerms() Terms {
	return Terms{
		Group: "package", Workload: "benchmark", Contender: "variant",
		Op: "op", Unit: "op", Shown: "op", Command: "bench",
	}
}
