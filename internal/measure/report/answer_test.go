package report

import (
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
		f := analysed(noisy(0, result.Info{}, timings...)).Games[0].Workloads[0].Outcome()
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
	assert.Regexp(t, `(?s) c .* 4.00× slower than boardbench.* 2.00× slower than c .* 10.0× slower than java`, r.Text())
	assert.Len(t, r.Games[0].Workloads[0].EveryPair().Rows, 6)
	last := r.Summary().Workloads[0].Ranking[2]
	assert.Equal(t, []string{"py", "java"}, []string{last.Engine, last.Baseline})
}

func TestHundredsOfBenchmarksFitAScreen(t *testing.T) {
	r := manyBenchmarks()
	text := r.Text()
	assert.Equal(t, summaryLines, strings.Count(text, "\n"), text)
	assert.Contains(t, text, "1 slower, 30 faster, 30 the same, 30 unclear. 30 benchmarks failed.")
	assert.Regexp(t, `interval\n  cart +Total +100 → 150 ns/op +1.50× slower .* 0 → 2 allocs/op; 4 → 9 probes/op`, text)
	assert.Contains(t, text, "cart Hangs/items=0 failed in work: it hung\n")
	assert.Contains(t, text, "cart Gone/items=0, in work: it hung\n")
	for _, caution := range r.Cautions() {
		assert.Contains(t, text, caution)
	}
	assert.NotContains(t, r.VerboseText(), "more: see")
	assert.NotContains(t, r.VerboseText(), "move ")

	c := r.Summary().Comparisons[0]
	assert.Equal(t, []string{"example.com/shop/cart", "Same/items=0"}, []string{c.Package, c.Benchmark})
}

func TestASmallVerdictInOneLayoutSaysSo(t *testing.T) {
	small, large := benchmark("Small", 0, 108), benchmark("Large", 0, 130)
	r := againstBase(small, large)
	assert.Contains(t, r.Text(), "1.080× slower (may be layout)")
	assert.NotContains(t, r.Text(), "1.30× slower (")
	assert.True(t, r.Summary().Comparisons[0].MayBeLayout)
	assert.Equal(t, 1, r.Summary().Layouts)

	small.Layouts, r.Layouts = 8, 8
	assert.NotContains(t, r.Text(), "be layout")
	assert.Equal(t, 8, r.Summary().Layouts)
}

func TestAnUnclearVerdictSaysHowLongAClearOneTakes(t *testing.T) {
	r := againstBase(benchmark("Noisy", 0.05, 104))
	c := r.Summary().Comparisons[0]
	require.Equal(t, stats.Unclear, c.Verdict)
	assert.Greater(t, c.SecondsToClear, r.seconds())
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
	assert.Regexp(t, `noise floor is high on 1 of 2 benchmarks, up to \d\d.\d% \(Noisy\)`, cautions[1])
	assert.Contains(t, cautions[2], "--precision 1% was not reached in 1 of 2 comparisons. Noisy")
	assert.False(t, r.Summary().Precision.Reached)
}

func TestGate(t *testing.T) {
	r := againstBase(benchmark("Same", 0.001, 100), benchmark("Slow", 0.001, 110), benchmark("Noisy", 0.4, 124),
		absent("Hangs", true), absent("Gone", false))
	gate := r.Gate(0.05)
	require.Len(t, gate.Over, 1)
	assert.Contains(t, gate.Over[0], "Slow: work takes at least 9.")
	require.Len(t, gate.Unclear, 1)
	assert.Regexp(t, `^Noisy: work could take up to \d+.\d% longer than base: unclear`, gate.Unclear[0])
	assert.Equal(t, []string{"Hangs failed in work: it hung"}, gate.Failed)

	gate = r.Gate(0.0999)
	assert.Empty(t, gate.Over, "the estimate is over the limit, but its interval is not")
	assert.Len(t, gate.Unclear, 2)
}

func TestGateDoubtsASlowdownInsideTheFloor(t *testing.T) {
	m := benchmark("Slow", 0.001, 110)
	for i := range m.Rounds {
		m.Find("control").Samples[i].NsPerUnit *= 1.2
	}
	r := againstBase(m)
	assert.Contains(t, r.Text(), "slower, but within the noise floor")
	gate := r.Gate(0.05)
	assert.Empty(t, gate.Over)
	assert.Len(t, gate.Unclear, 1)
}

func TestHistoryNamesTheCommitOrTheRangeThatIsLeft(t *testing.T) {
	r := history()
	assert.Regexp(t, `Sort .* 1.50× slower .* in commit c6: Step 6\n`, r.Text())
	assert.Regexp(t, `Find .* 2.00× faster .* among the 4 commits c0..c4\n`, r.Text())
	changes := r.Summary().History.Changes
	require.Len(t, changes, 2)
	assert.Equal(t, []string{"Sort", "c5", "c6"}, []string{changes[0].Workload, changes[0].From, changes[0].Commit})
	assert.Equal(t, []string{"c0", "c4", ""}, []string{changes[1].From, changes[1].To, changes[1].Commit})

	places, level := r.MainTracks()[0].levels()
	assert.Equal(t, []int{0, 4, 5, 6, 8}, places)
	assert.InDeltaMapValues(t, map[int]float64{0: 1, 4: 1, 5: 1, 6: 1.5, 8: 1.5}, level, 0.01)
}

func TestHistoryFindsSmallStepsThatAddUp(t *testing.T) {
	r := inHistory(along("Sort", "", timing{"c0", 100}, timing{"c2", 101.5}, timing{"c4", 103}, timing{"c8", 104.5}))
	assert.Regexp(t, `1.04\d× slower .* among the 8 commits c0..c8`, r.Text())
	assert.Len(t, r.Gate(0.03).Over, 1)
}
