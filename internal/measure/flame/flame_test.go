package flame

import (
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/pprof/profile"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// stack is a number of samples of functions "outer;inner". In "a+b", b is inlined into a.
type stack struct {
	calls string
	count int64
}

// sampled makes a CPU profile in which a function's line is the length of its name.
func sampled(stacks ...stack) *profile.Profile {
	p := &profile.Profile{
		SampleType: []*profile.ValueType{{Type: "samples", Unit: "count"}, {Type: "cpu", Unit: "nanoseconds"}},
		PeriodType: &profile.ValueType{Type: "cpu", Unit: "nanoseconds"},
	}
	for _, s := range stacks {
		sample := &profile.Sample{Value: []int64{s.count, s.count * 1e7}}
		for frame := range strings.SplitSeq(s.calls, ";") {
			location := &profile.Location{ID: uint64(len(p.Location) + 1)}
			for name := range strings.SplitSeq(frame, "+") {
				function := &profile.Function{ID: uint64(len(p.Function) + 1), Name: name, Filename: "/m/pkg/file.go"}
				p.Function = append(p.Function, function)
				location.Line = append([]profile.Line{{Function: function, Line: int64(len(name))}}, location.Line...)
			}
			p.Location = append(p.Location, location)
			sample.Location = append([]*profile.Location{location}, sample.Location...)
		}
		p.Sample = append(p.Sample, sample)
	}
	return p
}

// outline writes a tree as "name=width(children)".
func outline(n *Node) string {
	text := fmt.Sprintf("%s=%.4g", n.Name, n.Width)
	var children []string
	for _, child := range n.Children {
		children = append(children, outline(child))
	}
	if len(children) > 0 {
		text += "(" + strings.Join(children, " ") + ")"
	}
	return text
}

func TestTreeIsScaledAndWidestFirst(t *testing.T) {
	p := sampled(stack{"x/a.Run;x/a.step", 1}, stack{"x/a.Run+x/a.Map[go.shape.x/y.T].Get", 2}, stack{"x/a.Run", 1})
	assert.Equal(t, "all=8(a.Run=8(a.Map.Get=4 a.step=2))", outline(Tree(Scaled{p, 8})))
	assert.Equal(t, 4, SampleCount(p))
}

func TestMeasuredCutsTheHarness(t *testing.T) {
	for calls, want := range map[string]string{
		"main;h.Serve;glue;h.play;run;step": "all=1(run=1(step=1))",
		"main;h.Serve;h.play":               "all=1(h.play=1)",
		"h.launch;run+h.Loop":               "all=1(run=1(h.Loop=1))",
		"h.play;run;runtime.asyncPreempt":   "all=1(run=1)",
		"gc;mark":                           "all=1(gc=1(mark=1))",
	} {
		p := sampled(stack{calls, 1})
		p = Measured(p, "h.")
		assert.Equal(t, want, outline(Tree(Scaled{p, 1})), calls)
	}
	p := sampled(stack{"main;run", 1})
	p = Measured(p, "")
	assert.Equal(t, "all=1(main=1(run=1))", outline(Tree(Scaled{p, 1})), "no harness is known")
}

func TestDiffIsAsWideAsGainsAndLossesTogether(t *testing.T) {
	before := sampled(stack{"run;scan", 600}, stack{"run;copy", 400})
	after := sampled(stack{"run;scan", 100}, stack{"run;copy", 700})
	root := Diff(Scaled{before, 10}, Scaled{after, 8}, 0.02)
	assert.Equal(t, "all=8(run=8(scan=5 copy=3))", outline(root))
	assert.InDelta(t, -2, root.Change, 1e-9)

	boxes := Graph{Root: root, Unit: "ns", Differential: true}.Boxes()
	assert.Contains(t, boxes, `<title>scan (−5 ns)</title><rect width="100%" height="100%" fill="#9ccbf0"`)
	assert.Contains(t, boxes, `<title>copy (+3 ns)</title><rect width="100%" height="100%" fill="#f7b267"`)
}

func TestMeasuredLeavesOutTheProfiler(t *testing.T) {
	p := sampled(stack{"runtime/pprof.profileWriter;compress", 5}, stack{"h.profile;github.com/pkg/profile.Start", 2},
		stack{"h.play;runtime/pprof.Do;run", 1})
	assert.Equal(t, "all=1(pprof.Do=1(run=1))", outline(Tree(Scaled{Measured(p, "h."), 1})))
	assert.Len(t, p.Sample, 3)
}

func TestDiffGreysWhatIsWithinNoise(t *testing.T) {
	coloured := func(scale int64, total, margin float64) (names []string) {
		before := sampled(stack{"a", 25 * scale}, stack{"b", 25 * scale})
		after := sampled(stack{"a", 20 * scale}, stack{"b", 30 * scale})
		root := Diff(Scaled{before, 100}, Scaled{after, total}, margin)
		for _, n := range append([]*Node{root}, root.Children...) {
			if (Graph{Differential: true}).colour(n) != "#d9d9d9" {
				names = append(names, n.Name)
			}
		}
		return names
	}
	assert.Empty(t, coloured(1, 100, 0.02), "25 samples against 30")
	assert.ElementsMatch(t, []string{"a", "b"}, coloured(100, 100, 0.02), "2,500 against 3,000")
	assert.Equal(t, []string{"all"}, coloured(1, 105, 0.02), "the rounds know the total, and the samples not its parts")
	assert.Empty(t, coloured(1, 105, 0.1), "noisy rounds")
}

func TestDropSetUpKeepsTheLoop(t *testing.T) {
	whole := sampled(stack{"h.run;bench;load;parse", 310}, stack{"h.run;bench;load;rare", 2}, stack{"gc", 20},
		stack{"h.run;bench;work;parse", 49}, stack{"h.run;bench;work;rare", 1})
	DropSetUp(whole, sampled(stack{"h.run;bench;load;parse", 280}, stack{"gc", 25}), "h.")
	assert.Equal(t, "all=50(bench=50(work=50(parse=49 rare=1)))", outline(Tree(Scaled{Measured(whole, "h."), 50})))
}

func TestBoxesLieSideBySideAndNamesStayText(t *testing.T) {
	p := sampled(stack{"<b>&", 750}, stack{"small", 249}, stack{"small;deep;invisible", 1})
	graph := Graph{Root: Tree(Scaled{p, 100}), Unit: "ns"}
	type box struct {
		X     string `xml:"x,attr"`
		Y     int    `xml:"y,attr"`
		Width string `xml:"width,attr"`
		Title string `xml:"title"`
	}
	var drawn struct {
		Boxes []box `xml:"svg"`
	}
	require.NoError(t, xml.Unmarshal([]byte(graph.Boxes()), &drawn))
	assert.Equal(t, []box{
		{"0.00%", 0, "100.00%", "all (100 ns, 100%)"},
		{"0.00%", rowHeight, "75.00%", "<b>& (75 ns, 75%)"},
		{"75.00%", rowHeight, "25.00%", "small (25 ns, 25%)"},
	}, drawn.Boxes)
	assert.Equal(t, 2*rowHeight, graph.Height())
}

func TestAnEmptyProfileDrawsNothing(t *testing.T) {
	assert.NotContains(t, Graph{Root: Tree(Scaled{sampled(), 5})}.Boxes(), "<svg")
	assert.Empty(t, HotLines(sampled()))
}

func TestHotLines(t *testing.T) {
	p := sampled(stack{"run;ab", 1}, stack{"run+a", 2}, stack{"other;ab", 4}, stack{"past the end", 1})
	var lines []string
	for _, line := range HotLines(p) {
		lines = append(lines, fmt.Sprint(line.Place, " ", line.Share))
	}
	assert.Equal(t, []string{"pkg/file.go:2 0.625", "pkg/file.go:1 0.25", "pkg/file.go:12 0.125"}, lines)
}

func TestPageHoldsTheStacksAndLeavesTheProfileAlone(t *testing.T) {
	p := sampled(stack{"x/a.Run;x/a.step", 3})
	page, err := Page(p, "title")
	require.NoError(t, err)
	assert.Contains(t, string(page), `"FullName":"a.step"`)
	assert.Contains(t, string(page), withoutServer)
	assert.Equal(t, "x/a.Run", p.Function[0].Name)
}

func TestPageNeedsNoHomeAndIgnoresSavedViews(t *testing.T) {
	p, home := sampled(stack{"run", 3}), t.TempDir()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, "")
	}
	homeless, err := Page(p, "title")
	require.NoError(t, err)

	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, home)
	}
	config, err := os.UserConfigDir()
	require.NoError(t, err)
	require.NoError(t, os.MkdirAll(filepath.Join(config, "pprof"), 0o777))
	views := `{"configs": [{"name": "my secret view", "focus": "other"}]}`
	require.NoError(t, os.WriteFile(filepath.Join(config, "pprof", "settings.json"), []byte(views), 0o666))
	page, err := Page(p, "title")
	require.NoError(t, err)
	nonce := regexp.MustCompile(`nonce="[^"]*"`)
	assert.Equal(t, nonce.ReplaceAllString(string(homeless), ""), nonce.ReplaceAllString(string(page), ""))
	after, _ := os.UserConfigDir()
	assert.Equal(t, config, after)
}
