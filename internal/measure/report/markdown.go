package report

import (
	"fmt"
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
		if worst := g.WorstCases(); len(worst.Rows) > 0 {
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
		if len(g.Flames) > 0 {
			block("<details><summary>Hottest lines</summary>")
			for _, f := range g.Flames {
				block("#### %s on %s", inert(f.Engine), inert(f.Workload))
				block("%s.", f.Facts())
				md.WriteString(Table{Head: f.Lines.Head, Rows: f.Lines.Rows[:min(3, len(f.Lines.Rows))], Figures: f.Lines.Figures}.Markdown())
			}
			block("</details>")
		}
	}
	return md.String() + r.Legend() + "\n"
}

// Markdown returns the table and a blank line, or "" if it has no rows.
func (t Table) Markdown() string {
	if len(t.Rows) == 0 {
		return ""
	}
	var md strings.Builder
	for i, row := range append([][]string{t.Head}, t.Rows...) {
		for _, cell := range row {
			md.WriteString("| " + inert(cell) + " ")
		}
		md.WriteString("|\n")
		if i > 0 {
			continue
		}
		for column := range row {
			if t.IsFigure(column) {
				md.WriteString("|--:")
			} else {
				md.WriteString("|---")
			}
		}
		md.WriteString("|\n")
	}
	return md.String() + "\n"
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
