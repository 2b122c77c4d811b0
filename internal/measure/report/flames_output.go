package report

import (
	"context"
	"fmt"
	"html/template"
	"path/filepath"

	"github.com/boardbench/boardbench/internal/fileutil"
	"github.com/boardbench/boardbench/internal/measure/flame"
	"github.com/boardbench/boardbench/internal/ui"
)

// Text returns the hottest lines of a profile, for a terminal.
func (f *Flame) Text() string {
	heading := ui.Printable(fmt.Sprintf("%s %s, %s: %s", f.Group, f.Workload, f.Label, f.Facts()))
	return heading + "\n" + f.Lines.text()
}

// profilesMarkdown returns each profile's three hottest lines, folded away.
func (g *Group) profilesMarkdown() (md string) {
	if len(g.Flames) == 0 {
		return ""
	}
	for _, f := range g.Flames {
		top := f.Lines
		top.Rows = top.Rows[:min(3, len(top.Rows))]
		md += fmt.Sprintf("#### %s on %s\n\n%s.\n\n%s", inert(f.Label), inert(f.Workload), f.Facts(), top.Markdown())
	}
	return "<details><summary>Hottest lines</summary>\n\n" + md + "</details>\n\n"
}

// writeProfilePages saves pprof's own page beside each profile.
func (r *Report) writeProfilePages(ctx context.Context, dir string) error {
	for _, f := range r.flames() {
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
	for _, f := range r.flames() {
		f.Page = ""
	}
}

func flameChart(g flame.Graph) template.HTML {
	d := newDrawing("flame", g.Height(), "flame graph")
	d.WriteString(g.Boxes())
	return d.done()
}
