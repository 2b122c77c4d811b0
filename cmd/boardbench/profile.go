package main

import (
	"errors"
	"path/filepath"
	"time"

	"github.com/boardbench/boardbench/internal/compare"
	"github.com/boardbench/boardbench/internal/measure/profiling"
)

type profileCommand struct {
	Game     string         `arg:"" help:"newgame (17780), newgame2 (17837) or king (1063)."`
	Engine   string         `placeholder:"NAME" help:"The engine to profile (default: that of --package)."`
	Packages []string       `name:"package" sep:"none" placeholder:"PATH" help:"Add the engine of this Go package."`
	Workload string         `placeholder:"NAME" help:"The workload (default: endless, or random for the king)."`
	Input    string         `placeholder:"FILE" help:"Use the cases in this file as the workload."`
	Mode     profiling.Mode `default:"cpu" enum:"cpu,alloc,trace" help:"What to record: cpu, alloc or trace."`
	Quick    bool           `help:"Take a short CPU profile."`
	Seed     uint64         `default:"1" placeholder:"S" help:"The seed of the workload (default: 1)."`
	Out      string         `placeholder:"DIR" help:"The result folder, new or empty (default: a new one)."`
}

func (*profileCommand) Help() string {
	return `Examples:

	boardbench profile newgame2 --engine tree --workload towers
	boardbench profile newgame2 --engine queue --mode alloc`
}

func (c *profileCommand) Run(e *env) error {
	if c.Input != "" && c.Workload != "" {
		return errors.New("give --workload or --input, not both")
	}
	if c.Engine == "" && len(c.Packages) == 0 {
		return errors.New("say what to profile: give --engine or --package")
	}
	subjects, err := compare.Subjects(e.games, []string{c.Game})
	if err != nil {
		return err
	}
	o := compare.Options{Subjects: subjects, Packages: c.Packages, Input: c.Input, Limit: time.Minute}
	o.Options = runOptions(e, c.Out, c.Seed, c.Quick)
	if c.Engine != "" {
		o.Engines = []string{c.Engine}
	}
	dir, err := compare.Profile(e.ctx, o, c.Workload, c.Mode)
	if err != nil {
		return asFinding(err)
	}
	r, err := writeReports(e, dir)
	if err == nil {
		printProfile(e, r, dir)
	}
	return err
}

// printProfile shows the last profile: the one before it is the reference's.
func printProfile(e *env, r *analysis, dir string) {
	file := asArgument(filepath.Join(dir, r.Profiles[len(r.Profiles)-1].File))
	if len(r.Groups) == 0 {
		e.printf("To see the trace: go tool trace %s\n", file)
		return
	}
	flames := r.Groups[0].Flames
	e.printf("%s\nFlame graphs: %s\n", flames[len(flames)-1].Text(), pageIn(dir))
	e.printf("In pprof: go tool pprof -http=localhost: %s\n", file)
}
