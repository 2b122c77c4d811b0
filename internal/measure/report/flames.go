package report

import (
	"fmt"
	"math"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/google/pprof/profile"

	"github.com/boardbench/boardbench/internal/measure/flame"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/stats"
	"github.com/boardbench/boardbench/internal/measure/why"
)

// A Flame is one contender's profile, ready to show.
type Flame struct {
	result.Profile
	Graph    flame.Graph
	Base     *Flame       // its baseline's, if that was profiled on the same workload
	Diff     *flame.Graph // against Base
	Findings why.Findings
	Page     string // the path of pprof's own page from the folder, or "" if there is none
	// Allocations is the allocation profile that goes with a CPU profile, if there is one.
	Allocations *Flame

	blamed   string               // the id of the listed line to which the first reason links
	anchors  map[*why.Line]string // the ids of its own listed lines
	parsed   *profile.Profile     // only the measured code
	workload *Workload            // nil, as is row, if it was profiled without being timed
	row      *Row
}

// readProfiles loads the run's profiles. A file that cannot be read costs only what it held,
// and a warning. Execution traces are left out: only "go tool trace" shows them.
func (r *Report) readProfiles(dir string) {
	for _, p := range r.Profiles {
		if path.Ext(p.File) != ".pprof" {
			continue
		}
		file := filepath.Join(dir, p.File)
		parsed, err := readProfile(file)
		if err != nil {
			r.Warnings = append(r.Warnings, fmt.Sprintf("%s has no flame graph: %v.", p.File, err))
			continue
		}
		g := r.group(p.Group)
		f := g.newFlame(p, flame.Measured(parsed, p.Harness))
		f.Findings, err = why.Read(file)
		if err != nil {
			r.Warnings = append(r.Warnings, fmt.Sprintf("%s has no listing: %v.", p.File, err))
		}
		timed := find(g.Flames, func(other *Flame) bool { return other.row == f.row })
		if f.row != nil && timed != nil && !flame.IsCPU(parsed) {
			timed.Allocations = f
		} else {
			g.Flames = append(g.Flames, f)
		}
	}
	for _, f := range r.flames() {
		for _, base := range r.group(f.Group).Flames {
			if base.Label == f.Baseline && base.Workload == f.Workload && base.Graph.Unit == f.Graph.Unit {
				root := flame.Diff(base.scaled(), f.scaled(), f.margin(base))
				f.Base, f.Diff = base, &flame.Graph{Root: root, Unit: f.Graph.Unit, Differential: true}
			}
		}
	}
	r.explain()
	r.addHotSpots()
}

func readProfile(file string) (*profile.Profile, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	parsed, err := flame.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("it is damaged (%w)", err)
	}
	return parsed, nil
}

func (r *Report) flames() (all []*Flame) {
	for _, g := range r.Groups {
		all = append(all, g.Flames...)
	}
	return all
}

func (f *Flame) withAllocations() []*Flame {
	if f.Allocations == nil {
		return []*Flame{f}
	}
	return []*Flame{f, f.Allocations}
}

// newFlame scales a profile to the time of a unit of work, or to the bytes of an op, as the rounds measured those.
// A profile of what was not timed keeps its own scale.
func (g *Group) newFlame(p result.Profile, parsed *profile.Profile) *Flame {
	f := &Flame{Profile: p, parsed: parsed, Page: strings.TrimSuffix(p.File, ".pprof") + ".html"}
	f.anchors = map[*why.Line]string{}
	total, unit := flame.Total(parsed), "bytes"
	if flame.IsCPU(parsed) {
		total, unit = total/float64(max(1, p.Work)), result.PoolUnit
		if len(g.All) > 0 {
			unit = g.All[0].Unit()
		}
	}
	for _, w := range g.Workloads {
		row := w.Row(p.Label)
		if row != nil && w.Name == p.Workload {
			f.workload, f.row, total, unit = w, row, row.NsPerUnit, w.Unit()
		}
	}
	if f.row != nil && !flame.IsCPU(parsed) {
		total, unit = f.row.BytesPerOp, "B/"+f.workload.Terms.Op
	}
	f.Graph = flame.Graph{Root: flame.Tree(flame.Scaled{Profile: parsed, Total: total}), Unit: unit}
	return f
}

func (f *Flame) scaled() flame.Scaled {
	return flame.Scaled{Profile: f.parsed, Total: f.Graph.Root.Width}
}

// verdict returns what the rounds made of the contender, or "" if there were none.
func (f *Flame) verdict() stats.Verdict {
	if f.row == nil {
		return ""
	}
	return f.row.Verdict
}

func (f *Flame) differs() bool { return f.verdict() == stats.Slower || f.verdict() == stats.Faster }

// untimedMargin is how far apart the speeds of two single runs may be by chance.
const untimedMargin = 0.1

// margin returns how far the totals of two graphs may differ by chance. The verdict
// has the last word, so the whole graph is grey just when the verdict shows no difference.
func (f *Flame) margin(base *Flame) float64 {
	if f.row == nil {
		return untimedMargin
	}
	difference := math.Abs(f.Graph.Root.Width/base.Graph.Root.Width - 1)
	if f.differs() {
		return min(f.workload.Floor, difference/2)
	}
	return 1.01 * max(f.workload.Floor, difference)
}

// Facts says what the profile rests on.
func (f *Flame) Facts() string {
	count := flame.SampleCount(f.parsed)
	if f.row != nil && !flame.IsCPU(f.parsed) {
		return fmt.Sprintf("%s %s, from %s", countText(f.row.BytesPerOp), f.Graph.Unit, plural(count, "allocation"))
	} else if f.row != nil {
		return f.workload.Time(f.row) + ", " + plural(count, "sample")
	} else if flame.IsCPU(f.parsed) {
		return fmt.Sprintf("%s %s, %s", Number(f.Graph.Root.Width), f.Graph.Unit, plural(count, "sample"))
	}
	allocations := plural(count, "allocation")
	return fmt.Sprintf("%.0f bytes in %s, in the first two passes", f.Graph.Root.Width, allocations)
}
