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
	line("%s", r.Setting())
	for _, g := range r.Games {
		for _, w := range g.Workloads {
			line("")
			line("%s %s: %s", g.Name, w.Name, w.Facts())
			text.WriteString(w.Table().text())
			for _, d := range w.Declined {
				line("  %s declined: %s", d.Engine, d.Reason)
			}
		}
		if worst := g.WorstCases(); len(worst.Rows) > 0 {
			line("")
			line("%s, worst beside typical", g.Name)
			text.WriteString(worst.text())
		}
		for _, s := range g.Sweeps {
			line("")
			line("%s, time of a move against the %s", g.Name, s.Title())
			text.WriteString(s.Table().text())
			for _, sentence := range s.Sentences() {
				line("  %s", sentence)
			}
		}
		if len(g.Sweeps) > 0 {
			line("  %s", g.Sweeps[0].GrowthLegend())
		}
	}
	if overview := r.Overview(); len(overview.Rows) > 0 {
		line("")
		text.WriteString(overview.text())
	}
	for _, caution := range r.Cautions() {
		line("")
		line("%s", caution)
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

// Text returns the hottest lines of a profile, for a terminal.
func (f *Flame) Text() string {
	heading := result.Printable(fmt.Sprintf("%s %s, %s: %s", f.Game, f.Workload, f.Engine, f.Facts()))
	return heading + "\n" + f.Lines.text()
}
