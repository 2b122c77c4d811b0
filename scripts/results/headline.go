package main

import (
	"errors"
	"fmt"
	"html"
	"path/filepath"
	"strings"

	"github.com/boardbench/boardbench/internal/fileutil"
	"github.com/boardbench/boardbench/internal/measure/report"
	"github.com/boardbench/boardbench/internal/measure/result"
)

const (
	chartFile, flameFile = "headline.svg", "flame.svg"
	pictureWidth         = 840
)

func headline(r *report.Report) string {
	t := report.Table{
		Head:    []string{"Game", "Workload", "Reference, ns/move", "Fastest engine", "ns/move", "Verdict", "95%"},
		Figures: []int{2, 4},
	}
	for _, g := range r.Groups {
		for _, w := range g.Workloads {
			if w.Kind != result.Typical {
				continue
			}
			var winners []string // all that are not shown to be slower than the fastest
			for _, row := range w.Winners {
				if !row.Delegates || row == w.Best {
					winners = append(winners, row.Label)
				}
			}
			t.Rows = append(t.Rows, []string{
				g.Name, w.Name, report.Number(w.Rows[0].NsPerUnit),
				strings.Join(winners, " ≈ "), report.Number(w.Best.NsPerUnit), w.Best.Says(), w.Best.Interval(),
			})
		}
	}
	return fmt.Sprintf("![Each engine's speed against the reference](%[1]s/%[2]s)\n\n%[3]s"+
		"One thread on %[4]s; made by `go run ./scripts/results`. "+
		"The worst cases and the scaling are in [%[1]s/%[5]s](%[1]s/%[5]s).\n\n"+
		"![Flame graphs of the reference and of the fastest engine](%[1]s/%[6]s)\n",
		published, chartFile, t.Markdown(), r.Setting(), report.MarkdownFile, flameFile)
}

func drawPictures(r *report.Report, dir string) error {
	return errors.Join(
		fileutil.Write(filepath.Join(dir, chartFile), chart(r)),
		fileutil.Write(filepath.Join(dir, flameFile), flames(r)))
}

// picture has a background of its own, so that it reads on a dark page too.
func picture(height int, body string) []byte {
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" `+
		`font-family="system-ui,sans-serif" font-size="13" fill="#1b1f24">`+
		`<rect width="100%%" height="100%%" rx="8" fill="#fff"/>`+
		"\n%s</svg>\n", pictureWidth, height, body)
}

// chart has a panel for each game's first workload, and a bar for each engine's speed.
func chart(r *report.Report) []byte {
	const top, rowHeight, nameWidth, figureWidth = 58, 24, 76, 56
	var svg strings.Builder
	svg.WriteString(`<text x="12" y="22" font-size="15" font-weight="600">` +
		`Speed as a multiple of the reference engine's, on one thread</text>`)
	panel, rows := pictureWidth/len(r.Groups), 0
	for i, g := range r.Groups {
		w, left := g.Workloads[0], i*panel
		speeds, most := make([]float64, len(w.Rows)), 1.0
		for j, row := range w.Rows {
			speeds[j] = 1
			if j > 0 {
				speeds[j] = 1 / row.Ratio.Value
			}
			most = max(most, speeds[j])
		}
		fmt.Fprintf(&svg, "\n"+`<text x="%d" y="%d" fill="#59636e">%s</text>`,
			left+12, top-10, html.EscapeString(g.Name+", "+w.Name))
		for j, row := range w.Rows {
			y, length := top+j*rowHeight, max(1, int(speeds[j]/most*float64(panel-nameWidth-figureWidth)))
			fmt.Fprintf(&svg, "\n"+`<text x="%d" y="%d">%s</text>`, left+12, y+14, html.EscapeString(row.Label))
			fmt.Fprintf(&svg, `<rect x="%d" y="%d" width="%d" height="18" rx="2" fill="#3d8fd6"/>`,
				left+nameWidth, y, length)
			fmt.Fprintf(&svg, `<text x="%d" y="%d">%s×</text>`, left+nameWidth+length+5, y+14, report.Number(speeds[j]))
		}
		rows = max(rows, len(w.Rows))
	}
	return picture(top+rows*rowHeight+8, svg.String())
}

// flames shows the reference and the best engine of newgame2, where they differ most in kind.
func flames(r *report.Report) []byte {
	var shown []*report.Flame
	for _, g := range r.Groups {
		for _, f := range g.Flames {
			if g.Name == "newgame2" && f.Label == g.Workloads[0].Best.Label && f.Base != nil {
				shown = []*report.Flame{f.Base, f}
			}
		}
	}
	var svg strings.Builder
	y := 0
	for _, f := range shown {
		fmt.Fprintf(&svg, `<text x="12" y="%d"><tspan font-weight="600">%s</tspan> on %s</text>`,
			y+22, html.EscapeString(f.Label), html.EscapeString(f.Group+" "+f.Workload+": "+f.Facts()))
		fmt.Fprintf(&svg, `<svg x="12" y="%d" width="%d" height="%d">%s</svg>`+"\n",
			y+30, pictureWidth-24, f.Graph.Height(), f.Graph.Boxes())
		y += 34 + f.Graph.Height()
	}
	return picture(y+8, svg.String())
}
