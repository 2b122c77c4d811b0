package report

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/result"
)

// A Track is the time of one contender along a range of commits.
type Track struct {
	Workload *Workload // the measurement of the whole range
	Label    string    // "" for a benchmark

	// Steps lead from the first measured commit to the last, each by the latest measurement of its commits.
	Steps []Step
	// Changes are the steps that show a difference, or else the whole range if only their sum shows one.
	Changes []Step
	// Unrepeated are differences that showed once, and not when their commits were measured again.
	Unrepeated []Step

	commits []result.Commit
	looks   [][]Step // the steps of each measurement, in the order measured
}

// A Step is a comparison of two commits.
type Step struct {
	Pair
	track    *Track
	from, to int // in the run's history
}

// trace gives each workload of a history its tracks.
func (g *Group) trace(commits []result.Commit) {
	widest := map[string]*Workload{} // by the name of any workload: the one whose range it is part of
	for _, w := range g.Workloads {
		whole := cmp.Or(widest[w.Narrows], w)
		widest[w.Name] = whole
		for _, p := range w.pairs() {
			from, to := placeOf(commits, p.To.Commit), placeOf(commits, p.Of.Commit)
			if from >= 0 && to > from {
				t := whole.track(p.Of.withoutRevision(), commits)
				t.add(Step{p, t, from, to})
			}
		}
	}
	for _, w := range g.Workloads {
		for _, t := range w.Tracks {
			t.findChanges()
		}
	}
}

// placeOf returns the index of the commit whose id starts with the text, or -1.
func placeOf(commits []result.Commit, id string) int {
	return slices.IndexFunc(commits, func(c result.Commit) bool { return id != "" && strings.HasPrefix(c.ID, id) })
}

// track returns the contender's track, which it adds if it is new.
func (w *Workload) track(label string, commits []result.Commit) *Track {
	t := find(w.Tracks, func(t *Track) bool { return t.Label == label })
	if t == nil {
		t = &Track{Workload: w, Label: label, commits: commits}
		w.Tracks = append(w.Tracks, t)
	}
	return t
}

func (t *Track) add(step Step) {
	last := len(t.looks) - 1
	if last >= 0 && t.looks[last][0].Workload == step.Workload {
		t.looks[last] = append(t.looks[last], step)
	} else {
		t.looks = append(t.looks, []Step{step})
	}
}

// span compares the first commit of one measurement's steps with the last.
func span(steps []Step) Step {
	first, last := steps[0], steps[len(steps)-1]
	return Step{first.Workload.Versus(last.Of, first.To), first.track, first.from, last.to}
}

// repeats reports whether any of the steps has the verdict of s.
func (s Step) repeats(steps ...Step) bool {
	return slices.ContainsFunc(steps, func(other Step) bool { return other.Verdict == s.Verdict })
}

func (t *Track) findChanges() {
	t.Steps = gather(t.looks[0], func(s Step) []Step { return t.refine(s, 1) })
	t.Changes = filter(t.Steps, Step.differs)
	// Steps that are too small to show can add up.
	if whole := span(t.looks[0]); whole.differs() && !whole.repeats(t.looks[0]...) && !whole.repeats(t.Steps...) {
		t.Changes = append(t.Changes, whole)
	}
}

// refine replaces a step by the steps of the next measurement of the same commits, from the given look on.
// A difference was picked for a closer look because it was large, perhaps by chance, so only the later figures count.
func (t *Track) refine(s Step, firstLook int) []Step {
	for i := firstLook; i < len(t.looks); i++ {
		closer := t.looks[i]
		if closer[0].from != s.from || closer[len(closer)-1].to != s.to {
			continue
		}
		finer := gather(closer, func(part Step) []Step { return t.refine(part, i+1) })
		if !s.differs() || s.repeats(closer...) || s.repeats(finer...) {
			return finer
		}
		if again := span(closer); s.repeats(again) {
			return []Step{again} // it shows across the commits, though in no one of them
		}
		t.Unrepeated = append(t.Unrepeated, s)
		return finer
	}
	return []Step{s}
}

// pairs returns the comparisons that the track stands by.
func (t *Track) pairs() (pairs []Pair) {
	for _, s := range slices.Concat(t.Steps, t.sums()) {
		pairs = append(pairs, s.Pair)
	}
	return pairs
}

// sums returns the changes that are no single step.
func (t *Track) sums() []Step {
	return filter(t.Changes, func(c Step) bool { return !slices.Contains(t.Steps, c) })
}

// levels returns the time after each step over that of the first commit. It chains the steps' ratios,
// since the raw times of different measurements drift apart.
func (t *Track) levels() (levels []float64) {
	level := 1.0
	for _, s := range t.Steps {
		level *= s.Ratio.Value
		levels = append(levels, level)
	}
	if sums := t.sums(); len(sums) == len(t.Changes) && len(sums) > 0 { // the line must end at the sum's own ratio
		for i := range levels {
			levels[i] *= math.Pow(sums[0].Ratio.Value/level, float64(i+1)/float64(len(levels)))
		}
	}
	return levels
}

// suspects returns the commits that may have made the step's difference.
func (s Step) suspects() []result.Commit {
	all := s.track.commits[s.from+1 : s.to+1]
	reaching := filter(all, func(c result.Commit) bool { return slices.Contains(s.Workload.Reaching, c.ID) })
	if len(reaching) == 0 {
		return all
	}
	return reaching
}

func (r *Report) tracks() []*Track {
	return gather(r.ranked(), func(w *Workload) []*Track { return w.Tracks })
}

// changes returns those of all tracks, the worst first.
func (r *Report) changes() []Step {
	all := gather(r.tracks(), func(t *Track) []Step { return t.Changes })
	slices.SortStableFunc(all, func(a, b Step) int { return byConcern(a.Pair, b.Pair) })
	return all
}

// unseenCommits counts the commits that could have made a change which a later one undid unnoticed:
// they lie inside a step of some track.
func (r *Report) unseenCommits() int {
	unseen := map[string]bool{}
	for _, s := range gather(r.tracks(), func(t *Track) []Step { return t.Steps }) {
		suspects := s.suspects()
		for _, commit := range suspects[:len(suspects)-1] {
			unseen[commit.ID] = true
		}
	}
	return len(unseen)
}

// MainTracks returns the few tracks that open the page: those that changed, if any did.
func (r *Report) MainTracks() []*Track {
	const most = 6
	tracks := filter(r.tracks(), func(t *Track) bool { return len(t.Changes) > 0 })
	if len(tracks) == 0 {
		tracks = r.tracks()
	}
	return tracks[:min(len(tracks), most)]
}
