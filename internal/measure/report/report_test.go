package report

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/stats"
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
	for _, cells := range r.Games[0].Workloads[0].Table().Rows {
		ours = append(ours, cells[1], "±", cells[2], cells[3], cells[4])
	}
	assert.Equal(t, strings.Fields(string(theirs[1])), strings.Fields(strings.Join(ours, " ")))
}

func TestDifferentialGraphIsPerMove(t *testing.T) {
	r, err := Read(oldFolder, result.Undescribed)
	require.NoError(t, err)
	w, f := r.Games[0].Workloads[0], r.Games[0].Flames[1]
	assert.InEpsilon(t, w.Row("bitboard").NsPerMove, f.Graph.Root.Width, 1e-9)
	assert.InEpsilon(t, w.Row("bitboard").NsPerMove-w.Row("grid").NsPerMove, f.Diff.Root.Change, 1e-9)
	assert.Contains(t, f.Graph.Root.Children[0].Name, "bitboard.", "the harness is cut away")
}

type timing struct {
	engine string
	ns     float64
}

// measured makes up a measurement with a little noise. The first engine is the baseline.
func measured(info result.Info, timings ...timing) *result.Measurement {
	random := rand.New(rand.NewPCG(1, 2))
	m := &result.Measurement{Game: "newgame", Info: info, Cases: 1, Slice: 1, Rounds: 12, PerProcess: 1}
	for i, t := range append(timings, timing{"control", timings[0].ns}) {
		series := &result.Series{Engine: t.engine, Control: i == len(timings), Auto: t.engine == "auto"}
		if i > 0 {
			series.Baseline = timings[0].engine
		}
		for range m.Rounds {
			ns := t.ns * math.Exp(0.001*random.NormFloat64())
			series.Samples = append(series.Samples, result.Sample{Ops: 1, NsPerOp: ns, NsPerMove: ns})
		}
		m.Series = append(m.Series, series)
	}
	return m
}

func analysed(measurements ...*result.Measurement) *Report {
	return New(&result.Run{Complete: true, Paired: true, Measurements: measurements})
}

func TestOutcomes(t *testing.T) {
	for want, timings := range map[string][]timing{
		"b ≈ auto 4.00× faster than a":    {{"a", 8}, {"c", 4}, {"b", 2}, {"auto", 1.999}},
		"a 2.00× faster than b":           {{"a", 1}, {"b", 2}},
		"a tie  all the same within 2.0%": {{"a", 1}, {"b", 1.005}},
		"a  played alone":                 {{"a", 1}},
	} {
		r := analysed(measured(result.Info{}, timings...))
		o := r.Outcome(r.Games[0].Workloads[0])
		assert.Equal(t, want, o.Who+" "+o.Factor+" "+o.HowMuch)
	}
}

func TestOnlyAShownRegressionCounts(t *testing.T) {
	r := analysed(measured(result.Info{Name: "w"}, timing{"old", 1}, timing{"new", 1.1}))
	assert.Len(t, r.Regressions(0.05), 1)
	assert.Empty(t, r.Regressions(0.0999), "the estimate is over the limit, but its interval is not")

	noisy := measured(result.Info{}, timing{"old", 1}, timing{"new", 1.1})
	for i := range noisy.Rounds {
		noisy.Find("control").Samples[i].NsPerMove *= 1.2
	}
	r = analysed(noisy)
	assert.Equal(t, stats.Unclear, r.Games[0].Workloads[0].Row("new").Verdict, "inside the floor")
	assert.Empty(t, r.Regressions(0.05))
}

func TestOneRoundGivesNoIntervalAndBreaksNothing(t *testing.T) {
	m := measured(result.Info{}, timing{"a", 1}, timing{"b", 9})
	for _, series := range m.Series {
		series.Samples = series.Samples[:1]
	}
	declined := &result.Measurement{Game: "king", Declined: []result.Declined{{Engine: "a", Reason: "no"}}}
	r, dir := analysed(m, declined), t.TempDir()
	require.NoError(t, r.Write(t.Context(), dir))
	assert.Contains(t, string(read(t, dir, result.SummaryFile)), `"low": null`)
	assert.NotContains(t, string(read(t, dir, PageFile)), "NaN")
	assert.Contains(t, r.Text(), "too close to call")
}

func TestSweepFindsGrowthAndCrossover(t *testing.T) {
	var points []*result.Measurement
	for x := 1; x <= 1000; x *= 10 {
		info := result.Info{Kind: result.Scale, Axis: "height", X: x}
		points = append(points, measured(info, timing{"linear", float64(x)}, timing{"flat", 30}))
	}
	sweep := analysed(points...).Games[0].Sweeps[0]
	assert.InDelta(t, 1, *sweep.Curves[0].Exponent, 0.01)
	assert.InDelta(t, 0, *sweep.Curves[1].Exponent, 0.01)
	assert.Equal(t, []string{"flat overtakes linear near height = 30."}, sweep.Sentences())
}

func TestWorstBesideTypical(t *testing.T) {
	r := analysed(
		measured(result.Info{Name: "endless", Kind: result.Typical}, timing{"queue", 10}, timing{"avx2", 1}),
		measured(result.Info{Name: "worst-avx2", Kind: result.Worst, Against: "avx2"},
			timing{"queue", 5}, timing{"avx2", 20}),
		measured(result.Info{Name: "worst-other", Kind: result.Worst}, timing{"avx2", 30}))
	assert.Equal(t, [][]string{
		{"queue", "10.0", "endless", "10.0", "endless", "1.00×", "10.0× slower than avx2 on endless"},
		{"avx2", "1.00", "endless", "20.0", "worst-avx2", "20.0×", "4.00× slower than queue on worst-avx2"},
	}, r.Games[0].WorstCases().Rows)
}

func TestNamesStayText(t *testing.T) {
	r := analysed(measured(result.Info{Name: "a|b\n\x1b[2J*c*"}, timing{"<img src=x>", 1}))
	assert.NotContains(t, r.Text(), "\x1b")
	assert.Contains(t, r.markdown(), `| a\|b\\n\\x1b\[2J\*c\* | \<img src=x\> |`)
	page, err := r.html()
	require.NoError(t, err)
	assert.NotContains(t, string(page), "<img")
}
