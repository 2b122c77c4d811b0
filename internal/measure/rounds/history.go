package rounds

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/measure/builds"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/stats"
)

// How many commits play together: over the whole range, and in each step of narrowing it down.
const (
	overviewCommits  = 6
	narrowingCommits = 3
)

// A history measures a range of commits. They are known by their index in Run.History.
type history struct {
	*Session
	repository builds.Repository
	source     Source
	built      map[int]Revision
	broken     map[int]bool
}

// A change is a difference that was shown between two commits.
type change struct {
	trial     *Trial
	contender string // by its Name
	from, to  int
}

func (s *Session) measureHistory(ctx context.Context, repository builds.Repository, from, to string, source Source,
) error {
	first, firstErr := repository.Commit(ctx, from)
	last, lastErr := repository.Commit(ctx, to)
	if err := cmp.Or(firstErr, lastErr); err != nil {
		return fmt.Errorf("--base: %w", err)
	}
	commits, err := repository.Range(ctx, first, last)
	if err != nil {
		return err
	}
	if len(commits) < 2 {
		return fmt.Errorf("--base: the range %s..%s holds no commit; the older revision comes first", from, to)
	}
	s.Record.History, s.Record.Environment.BaseCommit, s.Record.Environment.Commit = commits, first, last
	s.NoProfile = true
	h := &history{s, repository, source, map[int]Revision{}, map[int]bool{}}
	revisions, err := h.pick(ctx, 0, len(commits)-1, overviewCommits)
	if err != nil {
		return err
	}
	trials, err := source.Trials(ctx, revisions)
	if err != nil {
		return err
	}
	if err := s.Measure(ctx, trials); err != nil {
		return err
	}
	share := s.Budget / time.Duration(len(trials))
	for _, t := range trials {
		for _, c := range h.changes(t) {
			if err := h.narrow(ctx, c, t.Name, share); err != nil {
				return err
			}
		}
	}
	return nil
}

// pick builds up to count evenly spaced commits, both ends included. It passes over inner ones that do not build.
func (h *history) pick(ctx context.Context, from, to, count int) (revisions []Revision, err error) {
	var candidates []int
	for index := from; index <= to; index++ {
		if !h.broken[index] {
			candidates = append(candidates, index)
		}
	}
	picks := min(count, len(candidates))
	for i := range picks {
		index := candidates[i*(len(candidates)-1)/(picks-1)]
		commit := h.Record.History[index].ID
		label := commit[:10]
		if _, isBuilt := h.built[index]; !isBuilt {
			revision, err := h.buildCommit(ctx, h.repository, label, commit, h.source)
			if err != nil && (index == from || index == to || ctx.Err() != nil) {
				return nil, fmt.Errorf("commit %s: %w", label, err)
			}
			if err != nil {
				h.broken[index] = true
				h.Record.Warnings = append(h.Record.Warnings, "Commit "+label+" does not build, and was passed over.")
				return h.pick(ctx, from, to, count)
			}
			h.built[index] = revision
		}
		revisions = append(revisions, h.built[index])
	}
	return revisions, nil
}

// changes returns the differences that a measured trial shows between one commit and the one before.
func (h *history) changes(t *Trial) (changes []change) {
	if len(t.Contenders) == 0 || t.Processes > 0 {
		return nil
	}
	indexOf := func(c *Contender) int {
		return slices.IndexFunc(h.Record.History, func(commit result.Commit) bool { return commit.ID == c.Commit })
	}
	for _, c := range t.Contenders {
		if c.Baseline == "" || c.Control {
			continue
		}
		verdict := h.Record.Compare(t.Measurement, &c.Series, t.Find(c.Baseline)).Verdict
		if verdict == stats.Faster || verdict == stats.Slower {
			changes = append(changes, change{t, c.Name, indexOf(t.Contender(c.Baseline)), indexOf(c)})
		}
	}
	return changes
}

// narrow measures a change's two commits again with one between them, and so on, for as long as a part shows a change.
func (h *history) narrow(ctx context.Context, c change, workload string, share time.Duration) error {
	revisions, err := h.pick(ctx, c.from, c.to, narrowingCommits)
	if err != nil || len(revisions) == 2 {
		return err
	}
	trials, err := h.source.Trials(ctx, revisions)
	if err != nil {
		return err
	}
	t := trials[slices.IndexFunc(trials, func(t *Trial) bool { return t.Group == c.trial.Group && t.Name == workload })]
	t.Contenders = slices.DeleteFunc(t.Contenders, func(other *Contender) bool { return other.Name != c.contender })
	t.Name, t.Narrows = workload+"@"+h.built[c.from].Label+".."+h.built[c.to].Label, c.trial.Name
	if t.Kind != result.Benchmark { // another engine may have changed in the same range
		t.Name += "," + c.contender
	}
	if err := h.MeasureWithin(ctx, []*Trial{t}, share); err != nil {
		return err
	}
	for _, part := range h.changes(t) {
		if part.to-part.from == c.to-c.from {
			continue // the commit between them could not play
		}
		if err := h.narrow(ctx, part, workload, share); err != nil {
			return err
		}
	}
	return nil
}
