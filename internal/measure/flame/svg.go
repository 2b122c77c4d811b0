package flame

import (
	"fmt"
	"hash/fnv"
	"html"
	"math"
	"strconv"
	"strings"
)

const (
	rowHeight = 24
	narrowest = 0.002 // of the whole; a smaller box is under one sample, and left out
)

// A Graph is a tree ready to draw, callers above callees.
type Graph struct {
	Root         *Node
	Unit         string // such as "ns/move"
	Differential bool
}

// Height returns the height of the drawing in pixels.
func (g Graph) Height() int { return rowHeight * g.depth(g.Root) }

func (g Graph) depth(n *Node) (rows int) {
	for _, child := range n.Children {
		if child.Width >= narrowest*g.Root.Width {
			rows = max(rows, g.depth(child))
		}
	}
	return rows + 1
}

// Boxes returns the elements of the graph. Their widths are percentages, so that
// it fits any screen and its text keeps its size; each clips its own label.
func (g Graph) Boxes() string {
	var svg strings.Builder
	svg.WriteString(`<g font-family="system-ui,sans-serif" font-size="12" fill="#1a1a1a">`)
	if g.Root.Width > 0 {
		g.draw(&svg, g.Root, 0, 0)
	}
	svg.WriteString("</g>")
	return svg.String()
}

func (g Graph) draw(svg *strings.Builder, n *Node, left float64, row int) {
	share := n.Width / g.Root.Width
	if share < narrowest {
		return
	}
	figure := fmt.Sprintf("%s %s, %.0f%%", significant(n.Width), g.Unit, 100*share)
	if g.Differential {
		figure = strings.Replace("+"+significant(n.Change), "+-", "−", 1) + " " + g.Unit
		if n.withinNoise() {
			figure += ", within noise"
		}
	}
	label := html.EscapeString(fmt.Sprintf("%s (%s)", n.Name, figure))
	fmt.Fprintf(svg, `<svg class="box" x="%.2f%%" y="%d" width="%.2f%%" height="%d"><title>%s</title>`+
		`<rect width="100%%" height="100%%" fill="%s" stroke="#fff"/><text x="4" y="16">%[5]s</text></svg>`,
		100*left, row*rowHeight, 100*share, rowHeight, label, g.colour(n))
	for _, child := range n.Children {
		g.draw(svg, child, left, row+1)
		left += child.Width / g.Root.Width
	}
}

func (n *Node) withinNoise() bool { return math.Abs(n.Change) <= n.Noise }

// colour keeps to blue and orange in a differential graph, which the common
// kinds of colour blindness tell apart. The labels carry the sign as well.
func (g Graph) colour(n *Node) string {
	switch {
	case g.Differential && n.withinNoise():
		return "#d9d9d9"
	case g.Differential && n.Change < 0:
		return "#9ccbf0"
	case g.Differential:
		return "#f7b267"
	case n == g.Root || strings.HasPrefix(n.Name, "runtime."):
		return "#d9d9d9"
	}
	warm := [...]string{"#f9c784", "#f7b267", "#fbd89b", "#f4a582", "#f6d55c"}
	hash := fnv.New32a()
	hash.Write([]byte(n.Name))
	return warm[hash.Sum32()%uint32(len(warm))]
}

func significant(v float64) string {
	rounded, _ := strconv.ParseFloat(fmt.Sprintf("%.3g", v), 64) // it parses what was just formatted
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}
