package main

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/hunt/growth"
	reports "github.com/boardbench/boardbench/internal/measure/report"
	"github.com/boardbench/boardbench/internal/measure/result"
)

type growthCommand struct {
	Packages []string `arg:"" optional:"" name:"package" help:"Packages, as go test takes them (default: .)."`

	Fuzz  string        `default:"." placeholder:"REGEX" help:"Only the fuzz targets that match."`
	Time  time.Duration `default:"1m" placeholder:"D" help:"How long to search each target (default: 1m)."`
	First bool          `help:"End the search of a target at its first finding."`
	Limit time.Duration `default:"5s" placeholder:"D" help:"A small input that takes longer is a hang (default: 5s)."`
	Seed  uint64        `default:"1" placeholder:"S" help:"Seeds the search's random choices (default: 1)."`
	Tags  string        `placeholder:"A,B" help:"Build tags."`
	Out   string        `placeholder:"DIR" help:"The result folder, new or empty (default: a new one)."`
}

func (*growthCommand) Help() string {
	return `Runs each func FuzzXxx(f *testing.F), unchanged, on patterns made from its seeds and from the literals
in the source. The exit status is 1 if some input's cost grows faster than its size, or if one ends in a
panic, a failure, a hang or a stack overflow.

Examples:

	boardbench growth
	boardbench growth ./... --time 20s
	boardbench growth ./parser --fuzz Decode --first`
}

func (c *growthCommand) Run(e *env) error {
	fuzz, err := regexp.Compile(c.Fuzz)
	switch {
	case err != nil:
		return fmt.Errorf("--fuzz: %w", err)
	case c.Time <= 0:
		return fmt.Errorf("expected --time to be above zero, found %v", c.Time)
	case c.Limit <= 0:
		return fmt.Errorf("expected --limit to be above zero, found %v", c.Limit)
	case len(c.Packages) == 0:
		c.Packages = []string{"."}
	}
	o := growth.Options{
		Options: runOptions(e, c.Out, c.Seed, true), Packages: c.Packages, Fuzz: fuzz, Tags: c.Tags,
		Limit: c.Limit, First: c.First,
	}
	o.Time = c.Time
	dir, err := growth.Run(e.ctx, o)
	if err != nil {
		if dir != "" {
			e.notef("the finished searches are kept; to see them: boardbench report %s", asArgument(dir))
		}
		return err
	}
	r, err := readReport(e, dir)
	if err != nil {
		return withSamplesKept(err, dir)
	}
	if err := conclude(e, r, dir, reports.Policy{}, false); err != nil {
		return err
	}
	return outcomeOf(r.Searches)
}

// outcomeOf keeps a run that searched nothing, or that could not start a target, from passing for a clean one.
func outcomeOf(searches []*result.Search) error {
	if slices.ContainsFunc(searches, func(s *result.Search) bool { return len(s.Findings) > 0 }) {
		return finding("")
	}
	if i := slices.IndexFunc(searches, func(s *result.Search) bool { return s.Broken }); i >= 0 {
		return fmt.Errorf("%s could not be searched", searches[i].Target)
	}
	if !slices.ContainsFunc(searches, func(s *result.Search) bool { return s.NotSearched == "" }) {
		return errors.New("no target could be searched")
	}
	return nil
}
