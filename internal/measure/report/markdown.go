package report

import (
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/ui"
)

// markdown returns the report for a pull request: the answer, and the rest folded away.
func (r *Report) markdown() string {
	a := r.Answer()
	md := "## " + paragraph(a.Headline) + paragraph("boardbench on "+r.Setting())
	md += a.Table().Markdown() + paragraph(a.Note())
	for _, s := range append(a.Sections, Section{"Warnings", r.Warnings}) {
		if len(s.Lines) > 0 {
			md += "**" + s.Title + "**\n\n" + list(s.Lines)
		}
	}
	for _, g := range r.Games {
		md += g.markdown()
	}
	return md + r.Legend() + "\n"
}

func (g *Game) markdown() string {
	var ideas []string
	for _, idea := range g.Ideas() {
		ideas = append(ideas, idea.Engine+": "+idea.Text)
	}
	var md strings.Builder
	md.WriteString("### " + paragraph(g.Name) + list(ideas))
	if len(g.measured) > 0 {
		md.WriteString("<details><summary>Every table</summary>\n\n")
		for _, d := range g.details() {
			md.WriteString("#### " + paragraph(d.title) + paragraph(d.about))
			for _, t := range d.tables {
				md.WriteString(t.Markdown())
			}
			md.WriteString(list(d.lines))
		}
		md.WriteString("</details>\n\n")
	}
	return md.String() + g.profilesMarkdown()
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

// inert keeps text from being read as Markdown or HTML.
func inert(text string) string {
	var escaped strings.Builder
	for _, r := range ui.Printable(text) {
		if strings.ContainsRune("\\`*_[]<>|&~#$", r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}
