package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/boardbench/boardbench/internal/measure/result"
)

// A Track is the time of one engine or benchmark along a range of commits.
type Track struct {
	Workload *Workload
	Engine   string // "" for a benchmark
	Changes  []Change

	commits []result.Commit
	steps   []Change // every comparison, the wide ones before those that narrow them
}

// A Change is a comparison of two commits. Those that a track reports are the narrowest that show a difference.
type Change struct {
	Pair
	track    *Track
	from, to int // in the run's history
}

// trace gives each workload of a history its tracks.
func (g *Game) trace(commits []result.Commit) {
	place := func(row *Row) int {
		return slices.IndexFunc(commits, func(c result.Commit) bool { return c.ID == row.Commit })
	}
	widest := map[string]*Workload{} // by the name of any workload: the one whose range it is part of
	for _, w := range g.Workloads {
		whole := cmp.Or(widest[w.Narrows], w)
		widest[w.Name] = whole
		for _, p := range w.pairs() {
			from, to := place(p.To), place(p.Of)
			if from >= 0 && to > from {
				t := whole.track(p.Of.withoutRevision(), commits)
				t.steps = append(t.steps, Change{p, t, from, to})
			}
		}
	}
	for _, w := range g.Workloads {
		for _, t := range w.Tracks {
			t.narrow()
		}
	}
}

// track returns the engine's track, which it adds if it is new.
func (w *Workload) track(engine string, commits []result.Commit) *Track {
	t := find(w.Tracks, func(t *Track) bool { return t.Engine == engine })
	if t == nil {
		t = &Track{Workload: w, Engine: engine, commits: commits}
		w.Tracks = append(w.Tracks, t)
	}
	return t
}

// narrow keeps each difference that no later step shows again within its commits.
// It starts from the whole range, since steps too small to show can add up.
func (t *Track) narrow() {
	own := filter(t.steps, func(step Change) bool { return step.Workload == t.steps[0].Workload })
	first, last := own[0], own[len(own)-1]
	whole := Change{first.Workload.Versus(last.Of, first.To), t, first.from, last.to}
	steps := append([]Change{whole}, t.steps...)
	for i, step := range steps {
		narrows := func(later Change) bool {
			return later.Verdict == step.Verdict && step.from <= later.from && later.to <= step.to
		}
		if step.differs() && !slices.ContainsFunc(steps[i+1:], narrows) {
			t.Changes = append(t.Changes, step)
		}
	}
	slices.SortStableFunc(t.Changes, func(a, b Change) int { return a.from - b.from })
}

// levels returns the places of the measured commits in order, and the time of
// each over that of the first. It chains the paired ratios, since the raw times
// of different measurements drift apart.
func (t *Track) levels() (places []int, level map[int]float64) {
	level = map[int]float64{}
	for _, step := range t.steps {
		level[step.from] = cmp.Or(level[step.from], 1)
		level[step.to] = cmp.Or(level[step.to], level[step.from]*step.Ratio.Value)
	}
	return slices.Sorted(maps.Keys(level)), level
}

// Title names the track within the whole run.
func (t *Track) Title() string { return join(": ", t.Workload.Title(), t.Engine) }

// suspects returns the commits that may have made the change.
func (c Change) suspects() []result.Commit { return c.track.commits[c.from+1 : c.to+1] }

// Where names the commit that made the change, or the range that is left.
func (c Change) Where() string {
	suspects := c.suspects()
	last := suspects[len(suspects)-1]
	if len(suspects) == 1 {
		return fmt.Sprintf("in commit %s: %s", shortCommit(last.ID), last.Subject)
	}
	before := c.track.commits[c.from]
	return fmt.Sprintf("among the %d commits %s..%s", len(suspects), shortCommit(before.ID), shortCommit(last.ID))
}

func (r *Report) tracks() (all []*Track) {
	for _, w := range r.ranked() {
		all = append(all, w.Tracks...)
	}
	return all
}

// changes returns those of all tracks, the worst first.
func (r *Report) changes() (all []Change) {
	for _, t := range r.tracks() {
		all = append(all, t.Changes...)
	}
	slices.SortStableFunc(all, func(a, b Change) int { return byConcern(a.Pair, b.Pair) })
	return all
}

// MainTracks returns the few tracks that open the page: those that changed, if any did.
func (r *Report) MainTracks() []*Track {
	tracks := filter(r.tracks(), func(t *Track) bool { return len(t.Changes) > 0 })
	if len(tracks) == 0 {
		tracks = r.tracks()
	}
	return tracks[:min(len(tracks), 6)]
}
