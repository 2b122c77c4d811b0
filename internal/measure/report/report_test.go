package report

import (
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/internal/measure/result"
)

// oldFolder was written by the first version of format 1. Never regenerate it:
// every later version must still open it.
var oldFolder = filepath.Join("testdata", "format1")

const oddName = `a<b>&"c.in`

// rebuilt returns a copy of oldFolder with its reports.
func rebuilt(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(oldFolder)))
	r, err := Read(dir, result.Undescribed)
	require.NoError(t, err)
	require.NoError(t, r.Write(t.Context(), dir))
	return dir
}

func read(t *testing.T, dir, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	require.NoError(t, err)
	return data
}

func TestFormat1StillOpens(t *testing.T) {
	dir := rebuilt(t)
	var then, now Summary
	require.NoError(t, json.Unmarshal(read(t, oldFolder, result.SummaryFile), &then))
	require.NoError(t, json.Unmarshal(read(t, dir, result.SummaryFile), &now))
	assert.Equal(t, then.Environment, now.Environment)
	require.Len(t, now.Comparisons, 1)
	was, is := then.Comparisons[0], now.Comparisons[0]
	assert.Equal(t, oddName, is.Workload)
	assert.Equal(t, was.Verdict, is.Verdict)
	assert.InEpsilonSlice(t, []float64{was.Ratio, *was.Low, *was.High}, []float64{is.Ratio, *is.Low, *is.High}, 1e-6)
	assert.Contains(t, string(read(t, dir, MarkdownFile)), `| king | a\<b\>\&"c.in |`)
}

func TestColumnsEqualBenchstats(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("there is no go command to run benchstat with")
	}
	output, err := exec.CommandContext(t.Context(), "go", "tool", "benchstat",
		"-col", "/engine", "-filter", ".unit:sec/op", filepath.Join(oldFolder, result.BenchFile)).Output()
	require.NoError(t, err)
	theirs := regexp.MustCompile(`(?m)^Play/\S+(.*)$`).FindSubmatch(output)
	require.NotNil(t, theirs, "%s", output)

	r, err := Read(oldFolder, result.Undescribed)
	require.NoError(t, err)
	var ours []string
	for _, cells := range r.Groups[0].Workloads[0].Benchstat().Rows {
		ours = append(ours, cells[1], "±", cells[2], cells[3], cells[4])
	}
	assert.Equal(t, strings.Fields(string(theirs[1])), strings.Fields(strings.Join(ours, " ")))
}

func TestDifferentialGraphIsPerMove(t *testing.T) {
	r, err := Read(oldFolder, result.Undescribed)
	require.NoError(t, err)
	w, f := r.Groups[0].Workloads[0], r.Groups[0].Flames[1]
	assert.InEpsilon(t, w.Row("bitboard").NsPerUnit, f.Graph.Root.Width, 1e-9)
	assert.InEpsilon(t, w.Row("bitboard").NsPerUnit-w.Row("grid").NsPerUnit, f.Diff.Root.Change, 1e-9)
	assert.Contains(t, f.Graph.Root.Children[0].Name, "bitboard.", "the harness is cut away")
}

func TestOneRoundGivesNoIntervalAndBreaksNothing(t *testing.T) {
	m := measured(result.Info{}, timing{"a", 1}, timing{"b", 9})
	for _, series := range m.Series {
		series.Samples = series.Samples[:1]
	}
	declined := &result.Measurement{Group: "king", Declined: []result.Declined{{Label: "a", Reason: "no"}}}
	r, dir := analysed(m, declined), t.TempDir()
	require.NoError(t, r.Write(t.Context(), dir))
	assert.Contains(t, string(read(t, dir, result.SummaryFile)), `"low": null`)
	assert.NotContains(t, string(read(t, dir, PageFile)), "NaN")
	assert.Contains(t, r.Text(), "No single winner is shown")
	assert.Contains(t, r.Text(), "× slower, from too few samples")
}

// swept makes a sweep with a point at 1, 10, 100..., for each of the times of "b". That of "a" is 30.
func swept(times ...float64) *Sweep {
	var points []*result.Measurement
	for i, ns := range times {
		info := result.Info{Kind: result.Scale, Axis: "height", X: int(math.Pow10(i))}
		points = append(points, measured(info, timing{"b", ns}, timing{"a", 30}))
	}
	return NewSweep(analysed(points...).Groups[0].All)
}

func TestSweepFindsGrowthAndCrossover(t *testing.T) {
	sweep := swept(1, 10, 100, 1000)
	assert.InDelta(t, 1, *sweep.Curves[0].Exponent, 0.01)
	assert.InDelta(t, 0, *sweep.Curves[1].Exponent, 0.01)
	assert.Equal(t, []string{"a overtakes b near height = 30."}, sweep.Sentences())
}

func TestSentencesAgreeWithTheDrawnCurves(t *testing.T) {
	assert.Equal(t, []string{"No two curves cross."}, swept(1, 2, 3).Sentences())
	doubtful := swept(10, 31)
	require.Len(t, doubtful.Sentences(), 1)
	assert.Regexp(t, `^a and b cross near height = 9, but neither is shown to lead by 10% at 10 `+
		`\(a's time: -3.\d% to -3.\d%\)`,
		doubtful.Sentences()[0])
	assert.Equal(t, 2, strings.Count(string(doubtful.chart(doubtful.Curves[0])), `class="spread"`), "intervals")
	assert.Contains(t, doubtful.chart(doubtful.Curves[1]), "against b: "+changes(doubtful.doubtful[0].at.Ratio))
	assert.InDelta(t, 100, swept(1, 29, 29.9, 90).Crossovers[0].Near, 5, "not halfway between the clear points")

	back := swept(10, 90, 29).Sentences()
	assert.Equal(t, []string{"a overtakes b near height = 3; from about 93 on, neither is shown to be ahead."}, back)
}

func TestReportsHideTheFoldersOfTheMachine(t *testing.T) {
	home := filepath.Join(t.TempDir(), "o'neil_x+y")
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	here, err := os.Getwd()
	require.NoError(t, err)
	failure := result.Declined{Label: "work", Failed: true, Reason: "open " + filepath.Join(home, "data.json") +
		" by postgres://me:hunter2@db\n\t/home/ann_lee/x.go:1\n\tC:\\Users\\ann_lee\\y.go " +
		filepath.Join(here, "z.go")}
	kept := benchmark("Get/home/index/page", 0, 100)
	kept.Series[1].Idea = "-pgo=/srv/client/default.pgo API_KEY=hunter2"
	r, dir := againstBase(absent("Open", failure), kept), t.TempDir()
	r.Warnings, r.Settings = []string{"in /Users/ann_lee/w.go"}, []string{"GOFLAGS=-overlay=/srv/client/o.json"}
	r.Environment.Arguments = []string{"--out", "/srv/client/run", "--bench", "/a/b", "--", "-token", "hunter2"}
	require.NoError(t, r.Write(t.Context(), dir))
	for _, name := range []string{PageFile, MarkdownFile, result.SummaryFile} {
		text := string(read(t, dir, name))
		assert.NotRegexp(t, `neil|ann\\?_lee|hunter2|srv|client`, text, name)
		assert.NotContains(t, text, here, name)
		for _, want := range []string{"data.json", "x.go:1", "z.go", "o.json", "Get/home/index/page"} {
			assert.Contains(t, strings.ReplaceAll(text, "<wbr>", ""), want, name)
		}
	}
	var s Summary
	require.NoError(t, json.Unmarshal(read(t, dir, result.SummaryFile), &s))
	assert.Equal(t, []string{"--out", "…/run", "--bench", "/a/b", "--", "-token", "…"}, s.Environment.Arguments)
}

func TestNamesStayText(t *testing.T) {
	r := analysed(measured(result.Info{Name: "a|b\n\x1b[2J*c*"}, timing{"<img src=x>", 1}))
	r.Warnings, r.Measurements[0].Series[0].Idea = []string{"<img src=y>"}, "<img src=z>"
	assert.NotContains(t, r.VerboseText(), "\x1b")
	assert.Contains(t, r.markdown(), `| a\|b\\n\\x1b\[2J\*c\* | \<img src=x\> |`)
	page, err := r.html()
	require.NoError(t, err)
	assert.NotContains(t, string(page), "<img")
}
