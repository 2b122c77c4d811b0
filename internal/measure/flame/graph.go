// Package flame draws profiles: flame graphs as SVG, differential ones, the
// hottest source lines, and pprof's own interactive page.
package flame

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"html"
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/google/pprof/profile"
)

// A Node is a function, as called from its parent.
type Node struct {
	Name     string
	Width    float64 // with its children
	Change   float64 // in a differential graph: the net change, with its children
	Noise    float64 // how large a Change must be to mean anything
	Children []*Node

	self   float64    // without its children; in a differential graph it may be negative
	shares [2]float64 // of each profile, with its children
}

// A Scaled is a profile, and what all its samples stand for together.
type Scaled struct {
	*profile.Profile
	Total float64
}

// Tree returns the calls in a profile.
func Tree(p Scaled) *Node {
	root := &Node{Name: "all"}
	root.add(p, 1)
	root.settle()
	return root
}

// Diff returns what changes from base to p. A box is as wide as all the changes within it,
// gains and losses alike. The totals themselves are known to within the fraction margin.
func Diff(base, p Scaled, margin float64) *Node {
	root := &Node{Name: "all"}
	root.add(Scaled{base.Profile, -base.Total}, 0)
	root.add(p, 1)
	root.settle()
	samples := [2]float64{float64(max(1, SampleCount(base.Profile))), float64(max(1, SampleCount(p.Profile)))}
	root.setNoise([2]float64{base.Total, p.Total}, samples, margin)
	return root
}

func (n *Node) add(p Scaled, side int) {
	whole := max(1, Total(p.Profile))
	for _, sample := range p.Sample {
		share := float64(sample.Value[valueIndex(p.Profile)]) / whole
		node := n
		node.shares[side] += share
		for _, name := range callers(sample) {
			node = node.child(name)
			node.shares[side] += share
		}
		node.self += share * p.Total
	}
}

// deviations gives 99% confidence, since a graph has many boxes.
const deviations = 2.58

// setNoise takes the number of samples in a box to be binomial.
func (n *Node) setNoise(totals, samples [2]float64, margin float64) {
	variance := 0.0
	for side, share := range n.shares {
		variance += totals[side] * totals[side] * max(0, share*(1-share)) / samples[side]
	}
	n.Noise = math.Hypot(deviations*math.Sqrt(variance), margin*totals[0]*n.shares[0])
	for _, child := range n.Children {
		child.setNoise(totals, samples, margin)
	}
}

// callers returns a sample's functions, outermost first.
func callers(sample *profile.Sample) (names []string) {
	for _, location := range slices.Backward(sample.Location) {
		for _, line := range slices.Backward(location.Line) {
			names = append(names, ShortName(line.Function.Name))
		}
	}
	return names
}

var majorVersion = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^v\d+\.`) })

// ShortName drops a function's type arguments, which are mostly paths, and all but the last name in its package's
// path. A major version, as in "toml/v2", is no name.
func ShortName(name string) string {
	open, end := strings.Index(name, "["), strings.LastIndex(name, "]")
	if 0 <= open && open < end {
		name = name[:open] + name[end+1:]
	}
	dir, name := path.Split(name)
	if version := majorVersion().FindString(name); version != "" && dir != "" {
		return path.Base(dir) + "." + name[len(version):]
	}
	return name
}

func (n *Node) child(name string) *Node {
	for _, child := range n.Children {
		if child.Name == name {
			return child
		}
	}
	n.Children = append(n.Children, &Node{Name: name})
	return n.Children[len(n.Children)-1]
}

// settle works out Width and Change from self, and puts the widest child first.
func (n *Node) settle() {
	n.Width, n.Change = math.Abs(n.self), n.self
	for _, child := range n.Children {
		child.settle()
		n.Width += child.Width
		n.Change += child.Change
	}
	slices.SortFunc(n.Children, func(a, b *Node) int {
		return cmp.Or(cmp.Compare(b.Width, a.Width), strings.Compare(a.Name, b.Name))
	})
}

const (
	rowHeight = 24
	narrowest = 0.002 // of the whole; a smaller box is under one sample, and left out
)

// A Graph is a tree ready to draw, callers above callees.
type Graph struct {
	Root         *Node
	Unit         string // such as "ns/op"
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
