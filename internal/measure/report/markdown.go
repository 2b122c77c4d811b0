package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/result"
)

// markdown returns the report for a pull request: the outcomes, and the rest folded away.
func (r *Report) markdown() string {
	var md strings.Builder
	block := func(format string, args ...any) { fmt.Fprintf(&md, format+"\n\n", args...) }
	block("## boardbench results")
	block("%s", inert(r.Setting()))
	for _, caution := range r.Cautions() {
		block("> **Caution.** %s", caution)
	}
	md.WriteString(r.Overview().Markdown())
	for _, g := range r.Games {
		block("### %s", inert(g.Name))
		if len(g.Workloads) > 0 {
			block("<details><summary>Every engine on every workload</summary>")
			for _, w := range g.Workloads {
				block("#### %s", inert(w.Name))
				block("%s", inert(strings.TrimSpace(strings.Join(append([]string{w.Why}, w.Warnings...), " "))))
				block("%s.", inert(w.Facts()))
				md.WriteString(w.Table().Markdown())
				for _, d := range w.Declined {
					block("- %s declined: %s", inert(d.Engine), inert(d.Reason))
				}
			}
			block("</details>")
		}
		worst := g.WorstCases()
		if len(worst.Rows) > 0 {
			block("#### Worst beside typical")
			md.WriteString(worst.Markdown())
		}
		for _, s := range g.Sweeps {
			block("#### Time of a move against the %s", inert(s.Title()))
			md.WriteString(s.Table().Markdown())
			block("%s", inert(strings.Join(s.Sentences(), " ")))
		}
		if len(g.Sweeps) > 0 {
			block("%s", g.Sweeps[0].GrowthLegend())
		}
		md.WriteString(g.profilesMarkdown())
	}
	return md.String() + r.Legend() + "\n"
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
	return md + "\n"
}

// inert keeps text from being read as Markdown or HTML.
func inert(text string) string {
	var escaped strings.Builder
	for _, r := range result.Printable(text) {
		if strings.ContainsRune("\\`*_[]<>|&~#$", r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}
