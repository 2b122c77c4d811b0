package report

import (
	"encoding/json"
	"fmt"
	"html"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/stats"
)

func TestOutcomes(t *testing.T) {
	for want, timings := range map[string][]timing{
		"b|4.00× faster than a|next: c, 2.00× slower":    {{"a", 8}, {"c", 4}, {"b", 2}, {"auto", 1.98}},
		"b|4.00× faster than a|≈ c":                      {{"a", 8}, {"c", 2.01}, {"b", 2}},
		"auto|8.00× faster than a|next: b, 2.00× slower": {{"a", 8}, {"b", 2}, {"auto", 1}},
		"a|2.00× faster than b|":                         {{"a", 1}, {"b", 2}},
		"a|the same as b|":                               {{"a", 1}, {"b", 1.005}},
		"a||0 B/op, 0 allocs/op":                         {{"a", 1}},
	} {
		f := analysed(noisy(0, result.Info{}, timings...)).Groups[0].Workloads[0].Outcome()
		assert.Equal(t, want, f.Who+"|"+f.Says+"|"+f.Remark)
	}
}

func TestEveryOutputGivesTheSameFactor(t *testing.T) {
	r := analysed(noisy(0.05, result.Info{}, timing{"a", 240}, timing{"b", 10}, timing{"auto", 9.9}, timing{"c", 50}))
	s := r.Summary()
	b, auto := s.Comparisons[0], s.Comparisons[1]
	require.NotEqual(t, Number(1/b.Ratio), Number(1/auto.Ratio))
	assert.Equal(t, "b", s.Workloads[0].Best)
	assert.Equal(t, "b wins: "+Number(1/b.Ratio)+"× faster than a.", s.Headline)

	page, err := r.html()
	require.NoError(t, err)
	for _, output := range []string{r.Text(), r.VerboseText(), r.markdown(), string(page)} {
		assert.Contains(t, output, s.Headline)
		assert.Contains(t, output, Number(1 / *b.High)+"× to "+Number(1 / *b.Low)+"×")
		assert.Contains(t, output, "next: c, "+Number(s.Workloads[0].Lead.Ratio)+"× slower")
		assert.Contains(t, output, "Times are medians")
	}
}

func TestTheUsersEngineIsShownThoughItLoses(t *testing.T) {
	race := func(name string) *result.Measurement {
		m := measured(result.Info{Name: name}, timing{"a", 8}, timing{"b", 1}, timing{"c", 2}, timing{"mine", 4})
		m.Find("mine").Featured = true
		return m
	}
	r := analysed(race("one"), race("two"))
	assert.Regexp(t, `two +mine .* 4.00× slower than b .* 2.00× faster than a`, r.Text())
}

func TestProgramsAreRankedAgainstEachOther(t *testing.T) {
	r := programs()
	assert.Regexp(t, `(?s) c .* 4.00× slower than boardbench.* 2.00× slower than c .* 10.0× slower than java`,
		r.Text())
	assert.Len(t, r.Groups[0].Workloads[0].EveryPair().Rows, 6)
	last := r.Summary().Workloads[0].Ranking[2]
	assert.Equal(t, []string{"py", "java"}, []string{last.Label, last.Baseline})
}

func TestHundredsOfBenchmarksFitAScreen(t *testing.T) {
	r := manyBenchmarks()
	text := r.Text()
	assert.Equal(t, screenLines, strings.Count(text, "\n"), text)
	assert.Contains(t, text, "1 slower, 30 faster, 30 the same, 30 unclear; "+
		"1 worse in allocs/op, 1 worse in probes/op. 30 benchmarks failed.")
	assert.Regexp(t, `interval\n  cart +Total +100 → 150 ns/op +1.50× slower .*\n.* 0 → 2 allocs/op +worse`, text)
	assert.Contains(t, text, "cart Hangs/items=0 failed in work: it hung")
	assert.Contains(t, text, "cart Gone/items=0, in work: it has no such benchmark")
	for _, caution := range r.Cautions() {
		assert.Contains(t, text, caution)
	}
	assert.NotContains(t, r.VerboseText(), "more: see")
	assert.NotContains(t, r.VerboseText(), "move ")

	c := r.Summary().Comparisons[0]
	assert.Equal(t, []string{"example.com/shop/cart", "Same/items=0"}, []string{c.Package, c.Benchmark})

	r.NotReached, r.Unexecuted = []result.Place{{Benchmark: "Far"}}, []string{"cart.Tax"}
	require.NoError(t, r.Hold(Policy{Limits: result.Limits{"ns/op": {Fraction: 0.05}, "other": {}}}))
	screen := r.Text() + r.GateText(false)
	assert.LessOrEqual(t, strings.Count(screen, "\n"), screenLines, screen)
	for _, want := range []string{"Total: work takes at least", "Hangs/items=0", "Gone/items=0", "Noisy/"} {
		assert.Contains(t, r.GateText(false), want)
	}
	for _, s := range r.Answer().Sections {
		assert.Contains(t, screen, s.Lines[0].Text)
	}
}

func TestASmallDifferenceInOneLayoutIsUnclear(t *testing.T) {
	small, large := benchmark("Small", 0, 108), benchmark("Large", 0, 130)
	assert.Regexp(t, `Small .* 1.08× slower`, againstBase(small, large).Text())

	small.Layouts, large.Layouts = 1, 1
	r := againstBase(small, large)
	assert.Regexp(t, `Small .* unclear +\+8.0% to \+8.0% +may be code layout`, r.Text())
	assert.Regexp(t, `Large .* 1.30× slower`, r.Text())
	assert.Contains(t, r.Cautions()[0], "fewer than 6 code layouts")
	assert.True(t, r.Summary().Comparisons[0].MayBeLayout)
}

func TestFactorsAndIntervalsReadOneWay(t *testing.T) {
	for ratio, want := range map[float64]string{
		1.0996: "1.10× slower", 1 / 1.18: "1.18× faster", 1.004: "1.004× slower", 123.4: "123× slower",
	} {
		assert.Equal(t, want, direction(ratio))
	}
	interval := func(verdict stats.Verdict, low, high float64) string {
		c := result.Comparison{Unit: result.TimeUnit, Verdict: verdict, Ratio: stats.Ratio{Low: low, High: high}}
		return Pair{To: &Row{}, Comparison: c}.Interval()
	}
	assert.Equal(t, "1.04× to 3.24×", interval(stats.Faster, 1/3.24, 1/1.042))
	assert.Equal(t, "-69.1% to -4.0%", interval(stats.Unclear, 1/3.24, 1/1.042))
	assert.Equal(t, "-2.0% to +250%", interval(stats.Unclear, 0.98, 3.5))
	assert.Equal(t, "1.004× to 1.016×", interval(stats.Slower, 1.004, 1.016))
	assert.Equal(t, []string{"Benchmark", "Decode/", "size_", "large"}, nameParts("BenchmarkDecode/size_large"))
}

// outputs returns what the terminal, report.md and the page show.
func outputs(t *testing.T, r *Report) []string {
	t.Helper()
	page, err := r.html()
	require.NoError(t, err)
	return []string{r.Text(), r.markdown(), html.UnescapeString(string(page))}
}

func TestEveryUnitHasAVerdict(t *testing.T) {
	size := withUnit(benchmark("Size", 0, 100), "hits/op", 10, 12)
	size.NoTime = true
	run := againstBase(withUnit(withUnit(benchmark("Total", 0.001, 100), "allocs/op", 0, 0.02), "MB/s", 8, 4), size).Run
	run.HigherIsBetter = []string{"hits/op"}
	r := New(run)
	for _, output := range outputs(t, r) {
		assert.Regexp(t, `(?s)0 → 0.02 allocs/op.{1,60}worse.{1,30}exactly \+0.02`, output)
		assert.Regexp(t, `(?s)8 → 4 MB/s.{1,60}worse`, output)
		assert.Regexp(t, `(?s)10 → 12 hits/op.{1,60}better`, output)
		assert.Contains(t, output, "B/op: 2 the same")
	}

	s := r.Summary()
	require.Len(t, s.Comparisons, 1, "Size has no time")
	assert.Empty(t, s.Workloads[1].NsPerOp)
	allocs, err := json.Marshal(s.Units[1])
	require.NoError(t, err)
	assert.JSONEq(t, `{"game": "example.com/shop/cart", "workload": "Total", "package": "example.com/shop/cart",
		"benchmark": "Total", "engine": "work", "baseline": "base", "ratio": null, "low": null, "high": null,
		"verdict": "slower", "unit": "allocs/op", "value": 0.02, "baseline_value": 0}`, string(allocs))
	hits := s.Units[len(s.Units)-1]
	assert.Equal(t, stats.Faster, hits.Verdict)
	assert.InDelta(t, 1.2, *hits.Ratio, 1e-9)
}

func TestClocksAndWarningsAreShown(t *testing.T) {
	all := []*result.Measurement{benchmark("A", 0, 100), benchmark("B", 0, 100), benchmark("Sleep", 0, 200)}
	for i, m := range all {
		m.Clock = []string{"cpu", "cpu", "wall"}[i]
	}
	all[0].Warnings, all[1].Warnings = []string{"it ignores b.N"}, []string{"it ignores b.N"}
	r := againstBase(all...)
	for _, output := range outputs(t, r) {
		assert.Contains(t, output, "CPU time (wall time for 1 benchmark)")
		assert.Regexp(t, `(?s)2.00× slower.{1,80}wall time`, output)
	}
	assert.Equal(t, []string{"A, B: it ignores b.N"}, r.Cautions())
	assert.Equal(t, "wall", r.Summary().Workloads[2].Clock)
}

func TestWhatWasNotMeasuredIsNamed(t *testing.T) {
	r := againstBase(benchmark("Total", 0, 100))
	r.NotReached, r.Unexecuted = []result.Place{{Package: "a", Benchmark: "BenchmarkFar"}}, []string{"cart.Tax"}
	for _, output := range outputs(t, r) {
		assert.Contains(t, output, "1 the same; 1 not reached.")
		assert.Contains(t, output, "No benchmark executes 1 changed function: cart.Tax")
	}
	assert.Equal(t, []Place{{"a", "BenchmarkFar", "a", "BenchmarkFar"}}, r.Summary().NotReached)
}

func TestVariantsAreRankedWithTheirMemory(t *testing.T) {
	r := variants()
	for _, output := range outputs(t, r) {
		assert.Regexp(t, `(?s)400 wins.*50.0 ns.{1,40}40.0 MB.*75.0 ns.{1,40}11.0 MB.*100 ns.{1,40}10.0 MB`, output)
		assert.Contains(t, output, "GOAMD64=v3")
	}
	assert.EqualValues(t, 40e6, r.Summary().Workloads[0].PeakBytes["400"])
	assert.Len(t, r.Summary().Workloads[0].Ranking, 2)
}

func TestSizesGiveACurveAndNoWinner(t *testing.T) {
	r := sizes()
	for _, output := range outputs(t, r) {
		assert.Contains(t, output, "The time of BenchmarkSort goes as n^2.00.")
		assert.NotContains(t, output, "wins")
	}
	s := r.Summary()
	assert.Empty(t, s.Workloads[0].Winners)
	assert.Equal(t, []float64{250, 1000, 4000}, s.Scaling[0].Curves[0].X)
	assert.Contains(t, by("impl", timing{"heap", 9}, timing{"2", 3}).Text(), "2 wins")

	written := map[string]float64{"1e6": 1e6, "4KiB": 4096, "1MB": 1 << 20, "10k": 1e4, "16B": 16, "inf": 0}
	for label, want := range written {
		size, _ := parseSize(label)
		assert.InDelta(t, want, size, 0, label)
	}
}

func TestMarkdownOpensShortAndFitsAComment(t *testing.T) {
	all := manyBenchmarks().Measurements
	for i := range 600 {
		long := fmt.Sprint(i, strings.Repeat("_", i))
		all = append(all, benchmark(long, 0.05, 104), absent(fmt.Sprint(i), hangs("work")))
	}
	r := againstBase(all...)
	r.Reasons = plainLines("Total: new allocation at cart.go:6", "another")
	require.NoError(t, r.Hold(Policy{Limits: result.Limits{"ns/op": {Fraction: 0.05}}}))
	md := r.markdown()
	assert.Less(t, len(md), 65_536)
	assert.Equal(t, strings.Count(md, "<details>"), strings.Count(md, "</details>"))
	assert.Contains(t, md, "To fit a comment, this leaves out")

	opening, _, _ := strings.Cut(md, "<details>")
	assert.Equal(t, openingLines, strings.Count(opening, "\n"), opening)
	for _, want := range []string{"1.50× slower", "cart.go:6", "(5%) fails", "Gone/", "Folded below: ", "caution"} {
		assert.Contains(t, opening, want)
	}
}

func TestAnUnclearVerdictSaysHowLongAClearOneTakes(t *testing.T) {
	r := againstBase(benchmark("Noisy", 0.05, 104))
	c := r.Summary().Comparisons[0]
	require.Equal(t, stats.Unclear, c.Verdict)
	assert.Greater(t, c.SecondsToClear, r.Measurements[0].Seconds)
	assert.Contains(t, r.Text(), "needs "+timeFlag(c.SecondsToClear))

	for seconds, want := range map[float64]string{11: "15s", 91: "2m", 7000: "2h", math.Inf(1): "over a day"} {
		assert.Contains(t, timeFlag(seconds), want)
	}
}

func TestCautions(t *testing.T) {
	quiet := againstBase(benchmark("Quiet", 0.001, 100))
	quiet.Precision, quiet.Environment.ClockStep = 0.01, 100
	assert.Empty(t, quiet.Cautions())
	assert.True(t, quiet.Summary().Precision.Reached)

	r := againstBase(benchmark("Quiet", 0.001, 100), benchmark("Noisy", 0.3, 100))
	r.Precision, r.Environment.ClockStep = 0.01, 10_000_000
	cautions := r.Cautions()
	require.Len(t, cautions, 3)
	assert.Contains(t, cautions[0], "clock is too coarse: it moves in steps of 10.0 ms")
	assert.Regexp(t, `noise floor is high in 1 of 2 measurements, up to \d\d.\d% \(Noisy\)`, cautions[1])
	assert.Contains(t, cautions[2], "--precision 1% was not reached in 1 of 2 comparisons. Noisy")
	assert.False(t, r.Summary().Precision.Reached)
}

func TestHistoryNamesTheCommitOrTheRangeThatIsLeft(t *testing.T) {
	r := history()
	assert.Regexp(t, `Sort .* 1.50× slower .* in commit c6: Step 6\n`, r.Text())
	assert.Regexp(t, `Find .* 2.00× faster .* among 4 commits in c0..c4\n`, r.Text())
	changes := r.Summary().History.Changes
	require.Len(t, changes, 2)
	assert.Equal(t, []string{"Sort", "c5", "c6"}, []string{changes[0].Workload, changes[0].From, changes[0].Commit})
	assert.Equal(t, []string{"c0", "c4", ""}, []string{changes[1].From, changes[1].To, changes[1].Commit})

	assert.Contains(t, r.Text(), "2 changes in 8 commits, 1 narrowed to one commit; 6 commits not measured.")

	sort := r.MainTracks()[0]
	assert.InDeltaSlice(t, []float64{1, 1, 1.5, 1.5}, sort.levels(), 0.01)
	assert.Contains(t, sort.Chart(), `>c6</text>`)
	assert.Equal(t, "w3", r.Answer().Findings[0].Link, "the table that holds c5 and c6")
}

func TestHistoryDrawsTheStepThatItsSentenceGives(t *testing.T) {
	r := inHistory(
		along("Sort", "", timing{"c0", 100}, timing{"c2", 132}, timing{"c8", 132}),
		along("Sort c0..c2", "Sort", timing{"c0", 100}, timing{"c1", 100}, timing{"c2", 110}))
	assert.Regexp(t, `1.10× slower .* in commit c2`, r.Text())
	assert.InDeltaSlice(t, []float64{1, 1.1, 1.1}, r.MainTracks()[0].levels(), 0.005)
}

func TestHistoryDropsAChangeThatDidNotRepeat(t *testing.T) {
	again := along("Sort c0..c1", "Sort", timing{"c0", 100}, timing{"c1", 100})
	for i := range again.Rounds {
		again.Find("control").Samples[i].NsPerOp *= 1.169
		again.Find("control").Samples[i].NsPerUnit *= 1.169
	}
	r := inHistory(along("Sort", "", timing{"c0", 100}, timing{"c1", 110}, timing{"c8", 110}), again)
	assert.Empty(t, r.Summary().History.Changes)
	assert.Contains(t, r.Text(), "Sort read 1.10× slower in c0..c1, but not when it was measured again")
	assert.Regexp(t, `up to 17.\d% \(Sort c0..c1\)`, r.Cautions()[0], "the highest floor of any table")
	assert.True(t, held(t, r, Policy{Limits: fivePercent}).Passes())
}

func TestHistoryBlamesOnlyCommitsThatReachTheBenchmark(t *testing.T) {
	m := along("Sort", "", timing{"c0", 10}, timing{"c3", 20})
	m.Reaching = []string{"c3"}
	r := inHistory(m)
	assert.Contains(t, r.Text(), "1 change in 8 commits, 1 narrowed to one commit.\n")
	assert.Equal(t, "c3", r.Summary().History.Changes[0].Commit)
}

func TestHistoryFindsSmallStepsThatAddUp(t *testing.T) {
	r := inHistory(along("Sort", "", timing{"c0", 100}, timing{"c2", 101.5}, timing{"c4", 103}, timing{"c8", 104.5}))
	assert.Regexp(t, `1.0[45]× slower .* among 8 commits in c0..c8`, r.Text())
	assert.Len(t, held(t, r, Policy{Limits: result.Limits{"ns/op": {Fraction: 0.03}}}).Over, 1)
	assert.InDelta(t, r.changes()[0].Ratio.Value, r.MainTracks()[0].levels()[2], 1e-9)
}
