package report

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/ui"
)

const (
	// mostMarkdown keeps report.md within the 65,536 characters of a comment on GitHub,
	// with room for the tags that close it and for a line that a workflow adds.
	mostMarkdown = 62_000
	// openingLines is the most that stands above the first fold.
	openingLines = 15
	// longestText is the most bytes of one cell or sentence.
	longestText = 500
)

// markdown returns the report for a pull request: a short opening, and the rest folded away.
// What does not fit is left out, the least important first.
func (r *Report) markdown() string {
	const mostFindings, mostLines = 100, 20
	a := r.Answer()
	md := document{}
	md.WriteString(a.opening())

	summary := []string{paragraph("boardbench on " + r.Setting())}
	var more string
	a.Findings, more = cutMarkdown(a.Findings, mostFindings)
	summary = append(summary, a.Table().Markdown()+paragraph(more)+paragraph(a.Note()))
	sections := append(a.Sections, Section{Title: "Warnings", Lines: plainLines(r.Warnings...)})
	if r.Gate != nil {
		sections = append(r.Gate.sections(), sections...)
	}
	for _, s := range withLines(sections) {
		lines, more := cutMarkdown(texts(s.Lines), mostLines)
		summary = append(summary, "**"+inert(s.Title)+"**\n\n"+list(lines)+paragraph(more))
	}
	md.fold("The whole summary", append(summary, r.Legend()+"\n\n"))

	for _, s := range r.sections {
		md.fold(s.Title, gather(s.Details, Detail.markdown))
	}
	workloads := gather(r.Groups, func(g *Group) []*Workload { return g.Workloads })
	slices.SortStableFunc(workloads, func(a, b *Workload) int { return a.concern() - b.concern() })
	md.fold("Every table", gather(workloads, func(w *Workload) []string { return w.Detail().markdown() }))
	for _, g := range r.Groups {
		ideas := gather(g.Ideas(), func(idea Idea) []string { return []string{idea.Label + ": " + idea.Text} })
		md.fold(g.Name+": what is compared", filter([]string{list(ideas)}, isGiven))
		md.add(g.profilesMarkdown())
	}
	if md.leftOut > 0 {
		fmt.Fprintf(&md, "To fit a comment, this leaves out %s. %s has them all.\n",
			plural(md.leftOut, "part"), PageFile)
	}
	return md.String()
}

// concern orders the tables: those of a change come first, and then the contests.
func (w *Workload) concern() int {
	switch {
	case w.report.OfChanges() && slices.ContainsFunc(slices.Concat(w.pairs(), w.Units), Pair.differs):
		return 0
	case w.Role == result.Contest:
		return 1
	}
	return 2
}

// opening returns at most openingLines lines: the verdict, what changed, what to blame, and counts of the rest.
func (a Answer) opening() string {
	const mostLeads = 3
	const aroundLeads, aroundTable = 4, 3 // the headline, the counts and blank lines; the head and a blank line
	r := a.report
	var leads, counts []string
	if r.Gate != nil {
		leads = append(leads, r.Gate.Sentence())
		if len(r.Gate.Missing) > 0 { // no line of the table would name it
			leads = append(leads, "Skipped or missing: "+r.Gate.Missing[0].line().Text)
		}
	}
	for _, s := range a.Sections {
		shown := 0
		if s.Title == failedTitle || s.Title == whyTitle {
			leads, shown = append(leads, s.Title+": "+s.Lines[0].Text), 1
		} else if s.Headline == a.Headline {
			shown = min(len(s.Lines), mostLeads)
			leads = append(leads, texts(s.Lines[:shown])...)
		}
		if len(s.Lines) > shown {
			counts = append(counts, fmt.Sprintf("%s (%d)", strings.ToLower(s.Title), len(s.Lines)-shown))
		}
	}
	all := len(a.Findings)
	if r.OfChanges() {
		a.Findings = filter(a.Findings, func(f Finding) bool { return f.Pair.differs() })
	}
	a.Findings = a.Findings[:min(len(a.Findings), max(0, openingLines-aroundLeads-aroundTable-len(leads)))]
	if all > len(a.Findings) {
		counts = slices.Insert(counts, 0, plural(all-len(a.Findings), "more result"))
	}
	if len(counts) > 0 {
		leads = append(leads, "Folded below: "+strings.Join(counts, ", ")+".")
	}
	return "## " + paragraph(a.Headline) + a.Table().Markdown() + list(leads)
}

// A document is Markdown that never grows past mostMarkdown.
type document struct {
	strings.Builder
	leftOut int
}

// add appends a block, wholly or not at all.
func (d *document) add(block string) {
	if d.Len()+len(block) > mostMarkdown {
		d.leftOut++
		return
	}
	d.WriteString(block)
}

// fold appends the blocks that fit, folded away under a title.
func (d *document) fold(title string, blocks []string) {
	const end = "</details>\n\n"
	start := "<details><summary>" + html.EscapeString(shortened(ui.Printable(title), longestText)) + "</summary>\n\n"
	for _, block := range blocks {
		before := d.Len()
		if d.add(start + block); d.Len() > before {
			start = ""
		}
	}
	if start == "" {
		d.WriteString(end)
	}
}

func cutMarkdown[T any](items []T, most int) (kept []T, more string) {
	if len(items) <= most {
		return items, ""
	}
	return items[:most], fmt.Sprintf("… and %d more in %s.", len(items)-most, PageFile)
}

func (d Detail) markdown() []string {
	md := "#### " + paragraph(d.Title) + paragraph(d.About)
	for _, t := range d.Tables {
		md += t.Markdown()
	}
	md += list(d.Lines)
	if d.Code != "" {
		fence := "```"
		for strings.Contains(d.Code, fence) {
			fence += "`"
		}
		md += fence + "\n" + strings.TrimRight(ui.PrintableLines(d.Code), "\n") + "\n" + fence + "\n\n"
	}
	return []string{md}
}

func paragraph(text string) string {
	if text == "" {
		return ""
	}
	return inert(text) + "\n\n"
}

func list(items []string) (md string) {
	if len(items) == 0 {
		return ""
	}
	for _, item := range items {
		md += "- " + inert(item) + "\n"
	}
	return md + "\n"
}

// Markdown returns the table and a blank line, or "" if it has no rows.
func (t Table) Markdown() string {
	if len(t.Rows) == 0 {
		return ""
	}
	line := func(cells []string) (text string) {
		for _, cell := range cells {
			text += "| " + inert(cell) + " "
		}
		return text + "|\n"
	}
	rule := slices.Repeat([]string{"|---"}, len(t.Head))
	for _, column := range t.Figures {
		rule[column] = "|--:"
	}
	md := line(t.Head) + strings.Join(rule, "") + "|\n"
	for _, row := range t.Rows {
		md += line(row)
	}
	return md + "\n" + paragraph(t.Note)
}

// inert keeps text from being read as Markdown or HTML, and shortens it to longestText.
func inert(text string) string {
	var escaped strings.Builder
	for _, r := range shortened(ui.Printable(text), longestText) {
		if strings.ContainsRune("\\`*_[]<>|&~#$", r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}
