package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/stats"
	"github.com/boardbench/boardbench/internal/measure/why"
)

// An Explanation is what summary.json says of one profile beside its baseline's.
type Explanation struct {
	Game           string       `json:"game"`
	Workload       string       `json:"workload"`
	Engine         string       `json:"engine"`
	Baseline       string       `json:"baseline"`
	Blocks         float64      `json:"blocks_per_op,omitempty"`
	BaselineBlocks float64      `json:"baseline_blocks_per_op,omitempty"`
	Changes        []why.Change `json:"changes,omitempty"`
}

// A reason is a sentence for the summary, and what ranks it.
type reason struct {
	flame *Flame
	text  string
	rank  int
	share float64
}

// The ranks of reasons, best first.
const (
	firstOfItsKind = iota // so that many changes of one kind do not crowd out the others
	withTheVerdict
	counts
	againstTheVerdict
	ranks
)

// explain fills in Why and Reasons. A change that several profiles show is given once.
func (r *Report) explain() {
	var reasons []reason
	for _, f := range r.flames() {
		if f.Base == nil {
			continue
		}
		e := Explanation{
			Game: f.Group, Workload: f.Workload, Engine: f.Label, Baseline: f.Baseline,
			Blocks: f.Findings.Blocks, BaselineBlocks: f.Base.Findings.Blocks, Changes: f.Findings.Changes,
		}
		if e.Blocks > 0 || len(e.Changes) > 0 {
			r.Why = append(r.Why, e)
		}
		reasons = append(reasons, f.reasons()...)
	}
	slices.SortStableFunc(reasons, func(a, b reason) int {
		return cmp.Or(a.rank-b.rank, cmp.Compare(b.share, a.share))
	})
	given := map[string]bool{}
	for _, reason := range reasons {
		if !given[reason.text] || reason.rank == counts {
			r.Reasons = append(r.Reasons, Line{reason.flame.subject() + ": " + reason.text, reason.flame.ID()})
		}
		given[reason.text] = true
	}
}

// subject names the contender and its workload.
func (f *Flame) subject() string {
	if f.workload == nil {
		return f.Label
	} else if f.workload.Kind == result.Benchmark && f.Label == "work" {
		return f.workload.Title()
	}
	return f.workload.Title() + ", " + f.Label
}

func (f *Flame) reasons() (reasons []reason) {
	seen := map[why.Kind]bool{}
	for _, group := range f.ChangeGroups() {
		first := group[0]
		r := reason{flame: f, text: group.String(), rank: firstOfItsKind, share: first.Share}
		switch {
		case first.Gone != (f.verdict() == stats.Faster):
			r.rank = againstTheVerdict
		case seen[first.Kind]:
			r.rank = withTheVerdict
		default:
			seen[first.Kind] = true
		}
		if !f.differs() {
			r.rank += ranks
		}
		reasons = append(reasons, r)
	}
	work := f.Work()
	if work != "" && f.Findings.Compared && f.differs() {
		reasons = append(reasons, reason{flame: f, text: work, rank: counts})
	}
	return reasons
}

// A ChangeGroup is the same change on one or more lines of a function, the costliest first.
type ChangeGroup []why.Change

// ChangeGroups returns the decisions that differ from the baseline's.
func (f *Flame) ChangeGroups() (groups []ChangeGroup) {
	for _, c := range f.Findings.Changes {
		i := slices.IndexFunc(groups, func(g ChangeGroup) bool {
			sameFunction := g[0].File == c.File && g[0].Function == c.Function
			return sameFunction && g[0].Decision == c.Decision && g[0].Gone == c.Gone
		})
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], c)
	}
	return groups
}

// What names the change.
func (g ChangeGroup) What() string {
	switch c := g[0]; {
	case c.Kind == why.NotInlined && c.Gone:
		return "new inlining of " + c.Callee
	case c.Kind == why.NotInlined:
		return "lost inlining of " + c.Callee
	case c.Gone:
		return "removed " + string(c.Kind)
	default:
		return "new " + string(c.Kind)
	}
}

// String is the change in a line, such as "new bounds check at sum.go:12, 14".
func (g ChangeGroup) String() string {
	const mostLines = 4
	first := g[0]
	text := g.What() + " at " + first.String()
	for _, c := range g[1:min(mostLines, len(g))] {
		text += ", " + strconv.Itoa(c.Line)
	}
	if len(g) > mostLines {
		text += fmt.Sprintf(" and %d more", len(g)-mostLines)
	}
	switch {
	case first.Gone:
		text += " of the base"
	case first.Detail != "":
		text += " (" + strings.TrimPrefix(first.Detail, "function too complex: ") + ")"
	}
	return text
}
