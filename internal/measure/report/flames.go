package report

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/google/pprof/profile"

	"github.com/boardbench/boardbench/internal/measure/flame"
	"github.com/boardbench/boardbench/internal/measure/result"
)

// A Flame is one engine's profile, ready to show.
type Flame struct {
	result.Profile
	Graph flame.Graph
	Diff  *flame.Graph // against the baseline, if that was profiled on the same workload
	Lines Table
	Page  string // the path of pprof's own page from the folder, or "" if there is none

	parsed *profile.Profile // with the harness cut away
}

// readProfiles loads the run's profiles. It leaves out execution traces, which only "go tool trace" shows.
func (r *Report) readProfiles(dir string) error {
	for _, p := range r.Profiles {
		if path.Ext(p.File) != ".pprof" {
			continue
		}
		data, err := os.ReadFile(filepath.Join(dir, p.File))
		if err != nil {
			return fmt.Errorf("cannot read a profile that %s lists: %w", result.RunFile, err)
		}
		parsed, err := profile.ParseData(data)
		if err != nil || len(parsed.SampleType) == 0 {
			return fmt.Errorf("%s is not a whole profile", filepath.Join(dir, p.File))
		}
		flame.CutHarness(parsed, p.Harness)
		g := r.game(p.Game)
		g.Flames = append(g.Flames, g.newFlame(p, parsed))
	}
	for _, f := range r.flames() {
		for _, base := range r.game(f.Game).Flames {
			if base.Engine == f.Baseline && base.Workload == f.Workload {
				root := flame.Diff(base.parsed, base.Graph.Root.Width, f.parsed, f.Graph.Root.Width)
				f.Diff = &flame.Graph{Root: root, Unit: f.Graph.Unit, Differential: true}
			}
		}
	}
	return nil
}

func (r *Report) flames() (all []*Flame) {
	for _, g := range r.Games {
		all = append(all, g.Flames...)
	}
	return all
}

// newFlame scales a CPU profile to the time of a move: as the rounds measured it,
// or else as the profile did.
func (g *Game) newFlame(p result.Profile, parsed *profile.Profile) *Flame {
	total, unit := flame.Total(parsed), "bytes"
	if flame.IsCPU(parsed) {
		total, unit = total/float64(max(1, p.Moves)), "ns/move"
	}
	for _, w := range g.Workloads {
		row := w.Row(p.Engine)
		if row != nil && w.Name == p.Workload {
			total = row.NsPerMove
		}
	}
	f := &Flame{Profile: p, parsed: parsed, Graph: flame.Graph{Root: flame.Tree(parsed, total), Unit: unit}}
	f.Page = strings.TrimSuffix(p.File, ".pprof") + ".html"
	f.Lines = Table{Head: []string{"share", "line", "source"}, Figures: []int{0}}
	for _, line := range flame.HotLines(parsed) {
		source := cmp.Or(p.Source[line.Place], "in "+line.Function)
		f.Lines.Rows = append(f.Lines.Rows, []string{percent(line.Share), line.Place, source})
	}
	return f
}

// Facts says what the profile rests on.
func (f *Flame) Facts() string {
	count := flame.SampleCount(f.parsed)
	if flame.IsCPU(f.parsed) {
		return fmt.Sprintf("%s ns/move, %s", Number(f.Graph.Root.Width), plural(count, "sample"))
	}
	allocations := plural(count, "allocation")
	return fmt.Sprintf("%.0f bytes in %s, by a new engine in two passes", f.Graph.Root.Width, allocations)
}
