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
	Children []*Node

	self float64 // without its children; in a differential graph it may be negative
}

// valueIndex picks CPU time from a CPU profile, and bytes allocated from an allocation profile.
func valueIndex(p *profile.Profile) int { return min(1, len(p.SampleType)-1) }

// IsCPU tells a CPU profile from an allocation profile.
func IsCPU(p *profile.Profile) bool { return len(p.SampleType) == 2 && p.SampleType[1].Type == "cpu" }

// Total returns the nanoseconds or bytes in a profile.
func Total(p *profile.Profile) float64 { return float64(sum(p, valueIndex(p))) }

// SampleCount returns the samples or allocations in a profile.
func SampleCount(p *profile.Profile) int { return int(sum(p, 0)) }

func sum(p *profile.Profile, index int) (total int64) {
	for _, sample := range p.Sample {
		total += sample.Value[index]
	}
	return total
}

// Tree returns the calls in a profile, scaled to add up to total.
func Tree(p *profile.Profile, total float64) *Node { return Diff(&profile.Profile{}, 0, p, total) }

// Diff returns what changes from base to p, each scaled to its own total. A box
// is as wide as all the changes within it, gains and losses alike.
func Diff(base *profile.Profile, baseTotal float64, p *profile.Profile, total float64) *Node {
	root := &Node{Name: "all"}
	root.add(base, -baseTotal)
	root.add(p, total)
	root.settle()
	return root
}

func (n *Node) add(p *profile.Profile, total float64) {
	scale := total / max(1, Total(p))
	for _, sample := range p.Sample {
		node := n
		for _, name := range callers(sample) {
			node = node.child(name)
		}
		node.self += scale * float64(sample.Value[valueIndex(p)])
	}
}

// CutHarness removes from every stack the innermost function whose name starts with harness, and all
// its callers. A sample in the harness itself keeps that one frame, so that no time is lost.
func CutHarness(p *profile.Profile, harness string) {
	inHarness := func(location *profile.Location) bool {
		// The last line is the function that was compiled; the others are inlined into it.
		n := len(location.Line)
		return harness != "" && n > 0 && strings.HasPrefix(functionOf(location.Line[n-1]).Name, harness)
	}
	for _, sample := range p.Sample {
		i := slices.IndexFunc(sample.Location, inHarness)
		if i >= 0 {
			sample.Location = sample.Location[:max(1, i)]
		}
	}
}

// callers returns a sample's functions, outermost first.
func callers(sample *profile.Sample) (names []string) {
	for _, location := range slices.Backward(sample.Location) {
		for _, line := range slices.Backward(location.Line) {
			names = append(names, shortName(functionOf(line).Name))
		}
	}
	return names
}

func functionOf(line profile.Line) *profile.Function {
	return cmp.Or(line.Function, &profile.Function{Name: "?"})
}

// shortName drops the package's path, and type arguments, which are mostly paths too.
func shortName(name string) string {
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
