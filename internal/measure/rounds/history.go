package rounds

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/measure/builds"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/stats"
)

// A history first examines commits, which is cheap, to learn which of them change the code of each
// place. Such a commit starts a version of the place. Only versions are built and measured, so a commit
// that leaves the code as it was cannot be blamed, and a change that a later commit undoes is still seen.
const (
	// mostExamined commits of a range are examined, evenly spaced. A part that shows a change is examined again.
	mostExamined = 100
	// mostTogether versions play in one trial. Those between them play in later trials.
	mostTogether = 8
	// A place has all its versions measured if there are no more than mostVersions. If there are
	// more, only the parts of the range that show a change are looked into, by halves.
	mostVersions, mostVersionsIfQuick = 36, 15
)

// A history measures a range of commits. They are known by their index in Run.History.
type history struct {
	*Session
	checkout *builds.Checkout
	source   Source
	digests  map[int]Digests // of each commit that was examined; nil if it does not build
	built    map[int]Revision
	places   map[*Trial]result.Place
}

// A span is a part of the range in which one place is to be measured.
type span struct {
	place    result.Place
	from, to int
	within   *Trial // that it narrows, or nil for the whole range
}

func (s *Session) measureHistory(ctx context.Context, checkout *builds.Checkout, from, to string, source Source,
) error {
	commits, err := checkout.Range(ctx, from, to)
	if err != nil {
		return fmt.Errorf("--base: %w", err)
	}
	last := len(commits) - 1
	s.Record.History = commits
	s.Record.Environment.BaseCommit = commits[0].ID
	s.Record.Environment.Commit = commits[last].ID
	s.NoProfile = true
	h := &history{s, checkout, source, map[int]Digests{}, map[int]Revision{}, map[*Trial]result.Place{}}
	if _, err := h.build(ctx, last); err != nil {
		return err
	}
	if err := h.examine(ctx, 0, last); err != nil {
		return err
	}
	var spans []span
	for _, place := range h.placesAtEnds() {
		spans = append(spans, span{place: place, to: last})
	}
	if len(spans) == 0 { // the source knows how to say that it has nothing to measure
		_, err := source.Trials(ctx, []Revision{h.built[last]})
		return err
	}
	for left := s.Budget; len(spans) > 0; {
		if spans, err = h.measureSpans(ctx, spans, &left); err != nil {
			return err
		}
	}
	h.noteUnseen()
	return nil
}

func (h *history) label(index int) string { return h.Record.History[index].ID[:10] }

func (h *history) exportCommit(ctx context.Context, index int) (Revision, error) {
	return h.export(ctx, h.checkout, h.label(index), builds.Export{Commit: h.Record.History[index].ID})
}

// build returns a commit as a revision that the source has built.
func (h *history) build(ctx context.Context, index int) (Revision, error) {
	if r, isBuilt := h.built[index]; isBuilt {
		return r, nil
	}
	h.Describe("building commit " + h.label(index))
	r, err := h.exportCommit(ctx, index)
	if err == nil {
		h.trees = append(h.trees, r.Tree)
		err = h.source.Build(ctx, r)
	}
	if err != nil {
		return r, fmt.Errorf("commit %s: %w", h.label(index), err)
	}
	h.built[index] = r
	return r, nil
}

// examine learns the digests of the commits from one index to another, or of as many as it may.
func (h *history) examine(ctx context.Context, from, to int) error {
	for _, offset := range spread(to-from+1, mostExamined) {
		index := from + offset
		if _, isExamined := h.digests[index]; isExamined {
			continue
		}
		h.Describe(fmt.Sprintf("examining commit %d of %d", index+1, len(h.Record.History)))
		digests, err := h.digestsOf(ctx, index)
		if err != nil && (ctx.Err() != nil || index == len(h.Record.History)-1) {
			return fmt.Errorf("commit %s: %w", h.label(index), err)
		}
		h.digests[index] = digests
		if err != nil {
			h.passOver(index)
		}
	}
	return nil
}

func (h *history) digestsOf(ctx context.Context, index int) (Digests, error) {
	r, isBuilt := h.built[index]
	if !isBuilt {
		var err error
		if r, err = h.exportCommit(ctx, index); err != nil {
			return nil, err
		}
		defer r.Tree.Close()
	}
	return h.source.Examine(ctx, r)
}

func (h *history) passOver(index int) {
	h.digests[index] = nil
	h.Caution("Commit " + h.label(index) + " does not build, and was passed over.")
}

// spread returns up to count evenly spaced indexes below length, both ends included.
func spread(length, count int) (indexes []int) {
	count = min(count, length)
	for i := range count {
		indexes = append(indexes, i*(length-1)/max(1, count-1))
	}
	return indexes
}

// placesAtEnds returns the places that the first or the last commit has.
func (h *history) placesAtEnds() []result.Place {
	all := Digests{}
	maps.Copy(all, h.digests[0])
	maps.Copy(all, h.digests[len(h.Record.History)-1])
	return slices.SortedFunc(maps.Keys(all), func(a, b result.Place) int {
		return cmp.Or(cmp.Compare(a.Package, b.Package), cmp.Compare(a.Benchmark, b.Benchmark))
	})
}

// versions returns the first commit of each version of a place that is known between two commits.
func (h *history) versions(place result.Place, from, to int) (starts []int) {
	previous := ""
	for index := from; index <= to; index++ {
		if digest := h.digests[index][place]; digest != "" && digest != previous {
			starts = append(starts, index)
			previous = digest
		}
	}
	return starts
}

// reaching returns the commits that have changed a place's code, or are not known to have left it alone.
func (h *history) reaching(place result.Place) (commits []string) {
	for index := 1; index < len(h.Record.History); index++ {
		if digest := h.digests[index][place]; digest == "" || digest != h.digests[index-1][place] {
			commits = append(commits, h.Record.History[index].ID)
		}
	}
	return commits
}

// measuresAll reports whether a place has few enough versions for all to be measured.
func (h *history) measuresAll(place result.Place) bool {
	most := mostVersions
	if h.Quick {
		most = mostVersionsIfQuick
	}
	return len(h.versions(place, 0, len(h.Record.History)-1)) <= most
}

// pick returns the commits that are to play in a span.
func (h *history) pick(s span) (picks []int) {
	versions := h.versions(s.place, s.from, s.to)
	count := mostTogether
	if s.within != nil && !h.measuresAll(s.place) {
		count = 3
	}
	digestOf := func(index int) string { return h.digests[index][s.place] }
	previous := -1
	for _, i := range spread(len(versions), count) {
		if previous >= 0 && digestOf(versions[i]) == digestOf(versions[previous]) {
			picks = append(picks, versions[previous+1]) // a change was undone, and code is not compared with itself
		}
		picks = append(picks, versions[i])
		previous = i
	}
	// An end of the range that lacks the place must be named for it, unless later commits can be compared anyway.
	if s.within == nil && digestOf(s.from) == "" && len(picks) < 2 {
		picks = slices.Insert(picks, 0, s.from)
	}
	if s.within == nil && digestOf(s.to) == "" {
		picks = append(picks, s.to)
	}
	return picks
}

// revisionsOf builds the commits that are to play in a span. It passes over inner ones that do not build.
func (h *history) revisionsOf(ctx context.Context, s span) (revisions []Revision, err error) {
	for _, index := range h.pick(s) {
		r, err := h.build(ctx, index)
		if err != nil && (index == s.from || index == s.to || ctx.Err() != nil) {
			return nil, err
		}
		if err != nil {
			h.passOver(index)
			return h.revisionsOf(ctx, s)
		}
		revisions = append(revisions, r)
	}
	return revisions, nil
}

// trialsOf returns the trials of a span: none if its place is not reached, or if there is nothing to narrow.
func (h *history) trialsOf(ctx context.Context, s span) ([]*Trial, error) {
	if err := h.examine(ctx, s.from, s.to); err != nil {
		return nil, err
	}
	if len(h.pick(s)) < 2 && s.within == nil {
		h.Record.NotReached = append(h.Record.NotReached, s.place)
		return nil, nil
	}
	revisions, err := h.revisionsOf(ctx, s)
	if err != nil || s.within != nil && len(revisions) <= 2 {
		return nil, err
	}
	trials, err := h.source.Trials(ctx, revisions, s.place)
	if err != nil {
		return nil, err
	}
	if s.within != nil {
		workload := h.widest(s.within).Name
		isOther := func(t *Trial) bool { return t.Group != s.within.Group || t.Name != workload }
		trials = slices.DeleteFunc(trials, isOther)
		for _, t := range trials {
			t.Name += "@" + h.label(s.from) + ".." + h.label(s.to)
			t.Narrows = s.within.Name
		}
	}
	for _, t := range trials {
		h.places[t] = s.place
		t.Reaching = h.reaching(s.place)
	}
	return trials, nil
}

// widest returns the trial over the whole range that a trial narrows, directly or not.
func (h *history) widest(t *Trial) *Trial {
	for _, wider := range slices.Backward(h.Trials) {
		if wider.Group == t.Group && wider.Name == t.Narrows {
			t = wider
		}
	}
	return t
}

// measureSpans measures spans together, takes the time from what is left, and returns the spans to look into next.
func (h *history) measureSpans(ctx context.Context, spans []span, left *time.Duration) (next []span, err error) {
	var trials []*Trial
	isLastStage := true
	for _, s := range spans {
		more, err := h.trialsOf(ctx, s)
		if err != nil {
			return nil, err
		}
		trials = append(trials, more...)
		hasAllVersions := s.to-s.from < mostExamined && len(h.versions(s.place, s.from, s.to)) <= len(h.pick(s))
		isLastStage = isLastStage && hasAllVersions
	}
	budget := *left
	if !isLastStage {
		budget /= 3
	}
	h.noteToolchains(trials)
	if err := h.MeasureWithin(ctx, trials, budget); err != nil {
		return nil, err
	}
	for _, t := range trials {
		*left = max(0, *left-time.Duration(t.Seconds*float64(time.Second)))
		next = append(next, h.openSpans(t)...)
	}
	return next, nil
}

// openSpans returns the steps of a measured trial that have commits between their ends worth a closer look.
func (h *history) openSpans(t *Trial) (spans []span) {
	if t.Processes > 0 { // a worst case or a sweep
		return nil
	}
	place := h.places[t]
	var steps []span
	for _, c := range t.Contenders {
		if c.Baseline == "" || c.Control {
			continue
		}
		baseline := t.Find(c.Baseline)
		step := span{place, h.indexOf(baseline.Commit), h.indexOf(c.Commit), t}
		steps = append(steps, step)
		verdict := h.Record.Compare(t.Measurement, &c.Series, baseline).Verdict
		hasVersions := len(h.versions(place, step.from, step.to)) > 2
		isOpen := verdict == stats.Faster || verdict == stats.Slower || hasVersions && h.measuresAll(place)
		if isOpen && !slices.Contains(spans, step) {
			spans = append(spans, step)
		}
	}
	if t.Narrows != "" && len(slices.Compact(steps)) == 1 {
		return nil // no commit between its ends could play, and another try would go the same way
	}
	return spans
}

func (h *history) indexOf(commit string) int {
	return slices.IndexFunc(h.Record.History, func(c result.Commit) bool { return c.ID == commit })
}

// noteUnseen brings each trial's Reaching up to date, and warns if a change and its undoing could lie
// among the commits that were not measured.
func (h *history) noteUnseen() {
	last := len(h.Record.History) - 1
	unseen := map[int]bool{}
	for index := range last {
		if _, isExamined := h.digests[index]; !isExamined {
			unseen[index] = true
		}
	}
	measured := map[result.Place][]int{}
	for t, place := range h.places {
		t.Reaching = h.reaching(place)
		for _, series := range t.Series {
			measured[place] = append(measured[place], h.indexOf(series.Commit))
		}
	}
	for place, indexes := range measured {
		for _, index := range h.versions(place, 0, last) {
			if !slices.Contains(indexes, index) {
				unseen[index] = true
			}
		}
	}
	if len(unseen) > 0 {
		h.Caution(fmt.Sprintf("%d of the %d commits may change the measured code but were not measured, so a change "+
			"that is undone among them is not seen. A shorter range has all its commits measured.", len(unseen), last))
	}
}
