// Package flame draws profiles: flame graphs as SVG, differential ones, the
// hottest source lines, and pprof's own interactive page.
package flame

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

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

// ShortName drops the package's path, and type arguments, which are mostly paths too.
func ShortName(name string) string {
	open, end := strings.Index(name, "["), strings.LastIndex(name, "]")
	if 0 <= open && open < end {
		name = name[:open] + name[end+1:]
	}
	return path.Base(name)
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
