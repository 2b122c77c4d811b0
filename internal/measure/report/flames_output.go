package report

import (
	"cmp"
	"context"
	"fmt"
	"html/template"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/fileutil"
	"github.com/boardbench/boardbench/internal/measure/flame"
	"github.com/boardbench/boardbench/internal/measure/why"
	"github.com/boardbench/boardbench/internal/ui"
)

// Text returns the hottest lines of a profile, for a terminal.
func (f *Flame) Text() string {
	heading := ui.Printable(fmt.Sprintf("%s %s, %s: %s", f.Group, f.Workload, f.Label, f.Facts()))
	return heading + "\n" + f.Lines().text()
}

// profilesMarkdown returns each profile's three hottest lines, folded away.
func (g *Group) profilesMarkdown() (md string) {
	if len(g.Flames) == 0 {
		return ""
	}
	for _, f := range gather(g.Flames, (*Flame).withAllocations) {
		top := f.Lines()
		top.Rows = top.Rows[:min(3, len(top.Rows))]
		md += fmt.Sprintf("#### %s on %s\n\n%s.\n\n%s", inert(f.Label), inert(f.Workload), f.Facts(), top.Markdown())
	}
	return "<details><summary>Hottest lines</summary>\n\n" + md + "</details>\n\n"
}

// writeProfilePages saves pprof's own page beside each profile.
func (r *Report) writeProfilePages(ctx context.Context, dir string) error {
	for _, f := range gather(r.flames(), (*Flame).withAllocations) {
		if f.Page == "" || ctx.Err() != nil {
			continue
		}
		page, err := flame.Page(f.parsed, f.Group+" "+f.Label)
		if err != nil {
			return err
		}
		if err := fileutil.Write(filepath.Join(dir, f.Page), r.private.Hide(page)); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// OmitProfilePages makes Write neither save pprof's own pages nor link to them.
func (r *Report) OmitProfilePages() {
	for _, f := range gather(r.flames(), (*Flame).withAllocations) {
		f.Page = ""
	}
}

func flameChart(g flame.Graph) template.HTML {
	d := newDrawing("flame", g.Height(), "flame graph")
	d.WriteString(g.Boxes())
	return d.done()
}

// A ListedLine is a line of a hot function, as the page shows it.
type ListedLine struct {
	why.Line
	ID      string // if a reason links to it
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
	for i, line := range function.Lines {
		listed := ListedLine{Line: line, ID: f.anchors[&function.Lines[i]], Tags: f.tags(line)}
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
		isNew := !f.Unchecked() && slices.ContainsFunc(f.Findings.Changes, func(c why.Change) bool {
			return !c.Gone && c.Place == line.Place && c.Decision == d
		})
		tags = append(tags, Tag{text, isNew})
	}
	return tags
}

// BlameID names the place on the page of the line that the first reason blames, or else of the profile.
func (f *Flame) BlameID() string { return cmp.Or(f.blamed, f.ID()) }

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
	return len(f.Reasons()) > 0 || f.isAlone() && len(g.Flames) == 1
}
