package report

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/boardbench/boardbench/internal/ui"
)

const (
	// screenLines leaves room for a blank line, the page's path and an error, within a screen of 40.
	screenLines = 37
	// gateLines is the gate's most of those.
	gateLines = 11
)

// Text returns the answer for a terminal. Together with GateText it takes at most screenLines lines.
func (r *Report) Text() string {
	return r.Answer().text(screenLines - strings.Count(r.GateText(false), "\n"))
}

// VerboseText returns every table, and then the whole answer, where the eye lands.
func (r *Report) VerboseText() string {
	var text strings.Builder
	workloads := gather(r.Groups, func(g *Group) []*Workload { return g.Workloads })
	details := gather(workloads, func(w *Workload) []Detail { return []Detail{w.Detail()} })
	if unreached := r.Unreached(); len(unreached.Lines) > 0 {
		details = append(details, unreached)
	}
	for _, d := range append(details, r.sectionDetails()...) {
		text.WriteString(line(d.Title))
		for _, t := range d.Tables {
			text.WriteString(t.text())
		}
		text.WriteString(indented(d.Lines...) + ui.PrintableLines(d.Code) + "\n")
	}
	return text.String() + r.Answer().text(math.MaxInt)
}

// GateText returns the gate's outcome and what stands in its way, or "" without a gate.
// Unless isWhole is set, it takes at most gateLines lines.
func (r *Report) GateText(isWhole bool) string {
	if r.Gate == nil {
		return ""
	}
	text, sections, room := line(r.Gate.Sentence()), r.Gate.sections(), gateLines-1
	if isWhole {
		room = math.MaxInt
	}
	var lists []*fitted
	for _, s := range sections {
		lists = append(lists, &fitted{items: len(s.Lines), around: 1, weight: 1})
	}
	fit(lists, room)
	for i, s := range sections {
		text += s.text(lists[i].shown, "")
	}
	return text
}

func line(text string) string { return ui.Printable(text) + "\n" }

// indented leaves out the lines that are empty.
func indented(lines ...string) string {
	var text strings.Builder
	for _, l := range filter(lines, isGiven) {
		text.WriteString(line("  " + l))
	}
	return text.String()
}

func (a Answer) text(mostLines int) string {
	const headLines, findingsWeight, cautionWeight = 2, 5, 3
	// The findings have a blank line, a head and a note around them, and a section a blank line and a title.
	lists := []*fitted{{items: len(a.Findings), around: 3, weight: findingsWeight}}
	for _, s := range a.Sections {
		list := &fitted{items: len(s.Lines), around: 2, weight: 1}
		if s.IsCaution() {
			list.weight = cautionWeight
		}
		lists = append(lists, list)
	}
	fit(lists, mostLines-headLines)
	text := line(a.Headline) + line(a.report.Setting())
	if len(a.Findings) > 0 {
		kept, more := cut(a.Findings, lists[0].shown)
		a.Findings = kept
		text += "\n" + a.Table().text() + indented(more, a.Note())
	}
	for i, s := range a.Sections {
		text += s.text(lists[i+1].shown, "\n")
	}
	return text
}

// text gives the section's items so many lines. With none, the title and the first item share one line.
func (s Section) text(lines int, spacing string) string {
	if lines == 0 {
		text := s.Title + ": " + s.Lines[0].Text
		if len(s.Lines) > 1 {
			text += fmt.Sprintf(" (and %d more)", len(s.Lines)-1)
		}
		return line(text)
	}
	kept, more := cut(s.Lines, lines)
	return spacing + line(s.Title+":") + indented(append(texts(kept), more)...)
}

// A fitted is a list that shares a screen with others.
type fitted struct {
	items  int
	around int // the lines that the list takes beside those of its items
	weight int // its claim to room
	shown  int // the lines that its items get; with 0, the whole list takes one line
}

func (f *fitted) height() int {
	if f.shown == 0 {
		return min(1, f.items)
	}
	return f.around + f.shown
}

// fit shortens whichever list is longest for its weight, until all fit in the room or none can be shorter.
func fit(lists []*fitted, room int) {
	total := 0
	for _, f := range lists {
		f.shown = min(f.items, room)
		total += f.height()
	}
	for total > room {
		open := filter(lists, func(f *fitted) bool { return f.shown > 0 })
		if len(open) == 0 {
			return
		}
		longest := slices.MaxFunc(open, func(a, b *fitted) int { return a.height()*b.weight - b.height()*a.weight })
		total -= longest.height()
		longest.shown--
		if longest.shown == 1 { // a lone line could only count the items
			longest.shown = 0
		}
		total += longest.height()
	}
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
	return text.String() + indented(t.Note)
}
