package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/measure/why"
)

// A ListedLine is a line of a hot function, as the page shows it.
type ListedLine struct {
	why.Line
	Heading string // the function and its file, on the first line of each
	Tags    []Tag
}

// A Tag is a decision of the compiler, in words.
type Tag struct {
	Text string
	New  bool // the baseline does not have it
}

// Listing returns the lines of one of the profile's hot functions.
func (f *Flame) Listing(function why.Function) (lines []ListedLine) {
	heading := ""
	for _, line := range function.Lines {
		listed := ListedLine{Line: line, Tags: f.tags(line)}
		listed.Source = strings.TrimSpace(line.Source)
		h := strings.TrimSuffix(line.File+" · "+line.Function, " · ")
		if h != heading {
			listed.Heading, heading = h, h
		}
		lines = append(lines, listed)
	}
	return lines
}

func (f *Flame) tags(line why.Line) (tags []Tag) {
	for i, d := range line.Decisions {
		if slices.Index(line.Decisions, d) < i {
			continue
		}
		text := strings.TrimSuffix(fmt.Sprintf("%s: %s", d.Kind, d.Callee), ": ")
		if d.Detail != "" {
			text += " (" + d.Detail + ")"
		}
		others := slices.DeleteFunc(slices.Clone(line.Decisions), func(other why.Decision) bool { return other == d })
		times := len(line.Decisions) - len(others)
		if times > 1 {
			text += fmt.Sprintf(" ×%d", times)
		}
		isNew := slices.ContainsFunc(f.Findings.Changes, func(c why.Change) bool {
			return !c.Gone && c.Place == line.Place && c.Decision == d
		})
		tags = append(tags, Tag{text, isNew})
	}
	return tags
}

// Share returns samples as a percentage of the profile, or "" for none.
func (f *Flame) Share(samples int) string {
	if samples == 0 {
		return ""
	}
	return f.Percent(float64(samples) / float64(max(1, f.Findings.Samples)))
}

// Percent has no decimals, which a few hundred samples would not bear.
func (*Flame) Percent(share float64) string {
	if 0 < share && share < 0.005 {
		return "<1%"
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

// Heat returns samples as the length of a bar, in percent.
func (f *Flame) Heat(samples int) int { return 100 * samples / max(1, f.Findings.Samples) }

// Unfolded reports whether a profile is open when the page loads: where there is little else, or it explains a change.
func (g *Group) Unfolded(f *Flame) bool {
	if len(g.Workloads) == 0 {
		return f == g.Flames[len(g.Flames)-1]
	}
	return f.differs() && len(f.Findings.Changes) > 0
}
