// Package report draws conclusions from a run's raw data, and writes them for a terminal,
// as Markdown, as JSON and as one offline page.
//
// The package has three layers, and each uses only those before it:
//
//   - The model (report.go, workload.go, history.go, sweep.go) works out every figure once, and the
//     gate (gate.go) holds those figures to limits. Every verdict comes from package result.
//   - The wording (words.go, answer.go, remarks.go, gate_words.go, tables.go) turns the model into
//     plain sentences and tables.
//   - The outputs (text.go, markdown.go, page.go, charts.go, summary.go) arrange and escape them,
//     and private.go hides the folders of the machine.
//
// So a sentence, its table and its chart cannot disagree. What only one kind of run has to say is a Section.
package report

import (
	"cmp"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/result"
)

// A Report is a run and what follows from it.
type Report struct {
	*result.Run
	Terms  result.Terms // those of the first measurement
	Groups []*Group
	// Glossary explains the terms, for a reader of the page.
	Glossary string
	// Gate is nil unless Hold was called.
	Gate *Gate

	// Reasons are sentences on why the times differ, the most important first.
	Reasons []Line
	Why     []Explanation

	sections     []Section
	sharedFolder string // with which the names of all groups start
	isOfChanges  bool
	forecast     *result.Forecast
	private      privacy
}

// A Group is the part of a report that is about one package of benchmarks, or one family of workloads.
type Group struct {
	Name      string
	All       []*Workload // in the order measured
	Workloads []*Workload // those of All that are not asides
	Flames    []*Flame
}

// A Section is a part of a report beyond the comparisons. Its text is plain: each output escapes it.
type Section struct {
	Title string
	// Headline, if not empty, opens a report that has no comparisons to speak of.
	Headline string
	// Lines go in the summary, the most important first.
	Lines []Line
	// Details go on the page, in report.md and in the terminal's long form.
	Details []Detail
	// Summarize, if not nil, adds the section's figures to summary.json.
	Summarize func(*Summary)
}

// A Line is a sentence of the summary. Link, if not empty, is the id of its evidence on the page.
type Line struct{ Text, Link string }

// A Detail is one item of evidence.
type Detail struct {
	ID     string // for links; it may be empty
	Title  string
	About  string  // prose that the terminal leaves out
	Charts []Chart // only for the page
	Tables []Table
	Lines  []string
	Code   string // a block to paste
}

// A Chart is a drawing under a title.
type Chart struct {
	Title string
	SVG   template.HTML
}

// Read analyses the run in a result folder, with its profiles.
func Read(dir string, describe result.Describer) (*Report, error) {
	run, err := result.Read(dir, describe)
	if err != nil {
		return nil, err
	}
	r := New(run)
	r.readProfiles(dir)
	r.addGrowth(dir)
	return r, nil
}

// New analyses a run.
func New(run *result.Run) *Report {
	run.FillIn()
	r := &Report{Run: run, Terms: result.BenchmarkTerms(), forecast: run.Forecast(), private: privacyHere()}
	if len(run.Measurements) > 0 {
		r.Terms = run.Measurements[0].Terms
	}
	r.isOfChanges = run.BaseLabel != "" || run.Environment.BaseCommit != "" || len(run.History) > 0
	for i, m := range run.Measurements {
		w, g := r.analyse(m), r.group(m.Group)
		w.ID = fmt.Sprintf("w%d", i)
		g.All = append(g.All, w)
		if m.Role != result.Aside {
			g.Workloads = append(g.Workloads, w)
		}
	}
	for _, g := range r.Groups {
		g.trace(run.History)
	}
	r.addSizeSweeps()
	return r
}

// Add appends a section to the report.
func (r *Report) Add(s Section) { r.sections = append(r.sections, s) }

// Sections returns those that were added.
func (r *Report) Sections() []Section { return r.sections }

// OfChanges reports whether the run asks what changed between versions, and not who is fastest.
func (r *Report) OfChanges() bool { return r.isOfChanges }

// group returns the named group, which it adds if it is new.
func (r *Report) group(name string) *Group {
	if g := find(r.Groups, func(g *Group) bool { return g.Name == name }); g != nil {
		return g
	}
	if len(r.Groups) == 0 {
		r.sharedFolder = name[:strings.LastIndex(name, "/")+1]
	}
	for !strings.HasPrefix(name, r.sharedFolder) {
		parent := strings.TrimSuffix(r.sharedFolder, "/")
		r.sharedFolder = parent[:strings.LastIndex(parent, "/")+1]
	}
	g := &Group{Name: name}
	r.Groups = append(r.Groups, g)
	return g
}

// shortName leaves out the folders that all the groups of the run share.
func (r *Report) shortName(group string) string { return strings.TrimPrefix(group, r.sharedFolder) }

// soleGroup returns the name of the run's only group, if the headline may give it once for all workloads.
func (r *Report) soleGroup() string {
	if len(r.Groups) != 1 || r.Terms.Qualified {
		return ""
	}
	return r.Groups[0].Name
}

// Ranked returns the workloads that count for the outcome. A closer look at some commits of another does not.
func (g *Group) Ranked() []*Workload {
	return filter(g.Workloads, func(w *Workload) bool { return w.Narrows == "" })
}

func (r *Report) ranked() []*Workload { return gather(r.Groups, (*Group).Ranked) }

func (r *Report) all() []*Workload {
	return gather(r.Groups, func(g *Group) []*Workload { return g.All })
}

// contests returns the workloads whose winners the answer names.
func (r *Report) contests() []*Workload {
	timed := filter(r.ranked(), func(w *Workload) bool { return len(w.Rows) > 0 && w.Sweep == nil })
	if usual := filter(timed, func(w *Workload) bool { return w.Role == result.Contest }); len(usual) > 0 {
		return usual
	}
	return timed
}

// pairs returns each contender's time against its baseline's. In a history, those are the finest steps.
func (r *Report) pairs() []Pair {
	if len(r.History) > 0 {
		return gather(r.tracks(), (*Track).pairs)
	}
	return gather(r.ranked(), (*Workload).pairs)
}

// unitPairs is pairs for the units other than time.
func (r *Report) unitPairs() []Pair {
	return gather(r.ranked(), func(w *Workload) []Pair { return w.Units })
}

// Contenders returns one row for each contender of the group, in the order in which they first played.
func (g *Group) Contenders() (rows []*Row) {
	for _, w := range g.All {
		for _, row := range w.Rows {
			if find(rows, func(known *Row) bool { return known.Label == row.Label }) == nil {
				rows = append(rows, row)
			}
		}
	}
	return rows
}

// An Idea says in a line how a contender works.
type Idea struct{ Label, Text string }

// Ideas returns those of the group's contenders, each once however many revisions of it played.
func (g *Group) Ideas() (ideas []Idea) {
	for _, row := range slices.Backward(g.Contenders()) { // the newest revision speaks
		name := cmp.Or(row.withoutRevision(), row.Label)
		if row.Idea != "" && !slices.ContainsFunc(ideas, func(idea Idea) bool { return idea.Label == name }) {
			ideas = append(ideas, Idea{name, discreet(row.Idea)})
		}
	}
	slices.Reverse(ideas)
	return ideas
}

// find returns the first item that matches, or nil.
func find[T any](items []*T, match func(*T) bool) *T {
	if i := slices.IndexFunc(items, match); i >= 0 {
		return items[i]
	}
	return nil
}

// filter returns the items that match, in a new slice.
func filter[T any](items []T, match func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !match(item) })
}

// gather returns the parts of all the items, in order.
func gather[T, P any](items []T, parts func(T) []P) (all []P) {
	for _, item := range items {
		all = append(all, parts(item)...)
	}
	return all
}
