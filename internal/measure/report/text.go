package report

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/boardbench/boardbench/internal/measure/result"
)

// Text returns the report for a terminal, with the winners last, where the eye lands.
func (r *Report) Text() string {
	var text strings.Builder
	line := func(format string, args ...any) {
		text.WriteString(result.Printable(fmt.Sprintf(format, args...)) + "\n")
	}
	heading := func(format string, args ...any) {
		line("")
		line(format, args...)
	}
	line("%s", r.Setting())
	for _, g := range r.Games {
		for _, w := range g.Workloads {
			heading("%s %s: %s", g.Name, w.Name, w.Facts())
			text.WriteString(w.Table().text())
			for _, d := range w.Declined {
				line("  %s declined: %s", d.Engine, d.Reason)
			}
		}
		worst := g.WorstCases()
		if len(worst.Rows) > 0 {
			heading("%s, worst beside typical", g.Name)
			text.WriteString(worst.text())
		}
		for _, s := range g.Sweeps {
			heading("%s, time of a move against the %s", g.Name, s.Title())
			text.WriteString(s.Table().text())
			for _, sentence := range s.Sentences() {
				line("  %s", sentence)
			}
		}
		if len(g.Sweeps) > 0 {
			line("  %s", g.Sweeps[0].GrowthLegend())
		}
	}
	overview := r.Overview().text()
	if overview != "" {
		text.WriteString("\n" + overview)
	}
	for _, caution := range r.Cautions() {
		heading("%s", caution)
	}
	return text.String()
}

func (t Table) text() string {
	if len(t.Rows) == 0 {
		return ""
	}
	rows, widths := append([][]string{t.Head}, t.Rows...), make([]int, len(t.Head))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(result.Printable(cell)))
		}
	}
	var text strings.Builder
	for _, row := range rows {
		line := ""
		for i, cell := range row {
			width := -widths[i]
			if t.IsFigure(i) {
				width = widths[i]
			}
			line += fmt.Sprintf("  %*s", width, result.Printable(cell))
		}
		text.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return text.String()
}
