package report

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/boardbench/boardbench/internal/ui"
)

// summaryLines leaves room for a blank line and the page's path, within a screen of 40.
const summaryLines = 38

// Text returns the answer for a terminal, in at most summaryLines lines.
func (r *Report) Text() string { return r.Answer().text(summaryLines) }

// VerboseText returns every table, and then the whole answer, where the eye lands.
func (r *Report) VerboseText() string {
	var text strings.Builder
	for _, g := range r.Games {
		for _, d := range g.details() {
			text.WriteString(line(d.title))
			for _, t := range d.tables {
				text.WriteString(t.text())
			}
			text.WriteString(indented(d.lines) + "\n")
		}
	}
	return text.String() + r.Answer().text(math.MaxInt)
}

func line(text string) string { return ui.Printable(text) + "\n" }

func indented(lines []string) (text string) {
	for _, l := range lines {
		text += line("  " + l)
	}
	return text
}

func (a Answer) text(mostLines int) string {
	const headline, aroundFindings, aroundSection = 2, 3, 2 // lines that hold no item
	shown := a.fit(mostLines - headline - aroundFindings - aroundSection*len(a.Sections))
	text := line(a.Headline) + line(a.report.Setting())
	if len(a.Findings) > 0 {
		kept, more := cut(a.Findings, shown[0])
		a.Findings = kept
		text += "\n" + a.Table().text() + indented(filter([]string{more, a.Note()}, isGiven))
	}
	for i, s := range a.Sections {
		kept, more := cut(s.Lines, shown[i+1])
		text += "\n" + line(s.Title+":") + indented(kept) + indented(filter([]string{more}, isGiven))
	}
	return text
}

// fit shares lines among the findings and then each section, by shortening
// whichever is longest. The findings may be three times as long as a section.
func (a Answer) fit(room int) []int {
	shown, total := []int{len(a.Findings)}, len(a.Findings)
	for _, s := range a.Sections {
		shown, total = append(shown, len(s.Lines)), total+len(s.Lines)
	}
	for ; total > room; total-- {
		claims := slices.Clone(shown)
		claims[0] /= 3
		for i, s := range a.Sections {
			if s.IsCaution() {
				claims[i+1] = 0
			}
		}
		shown[slices.Index(claims, slices.Max(claims))]--
	}
	return shown
}

// cut keeps as many items as fit in the lines, along with a line that counts the rest.
func cut[T any](items []T, lines int) (kept []T, more string) {
	if len(items) <= lines {
		return items, ""
	}
	kept = items[:max(0, lines-1)]
	return kept, fmt.Sprintf("… and %d more: see the report, or add --verbose", len(items)-len(kept))
}

func (t Table) text() string {
	if len(t.Rows) == 0 {
		return ""
	}
	rows, widths := append([][]string{t.Head}, t.Rows...), make([]int, len(t.Head))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(ui.Printable(cell)))
		}
	}
	var text strings.Builder
	for _, row := range rows {
		var cells string
		for i, cell := range row {
			width := -widths[i]
			if t.IsFigure(i) {
				width = widths[i]
			}
			cells += fmt.Sprintf("  %*s", width, ui.Printable(cell))
		}
		text.WriteString(strings.TrimRight(cells, " ") + "\n")
	}
	return text.String() + indented(filter([]string{t.Note}, isGiven))
}
