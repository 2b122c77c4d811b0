package sampler

import (
	"context"
	"io"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/internal/measure/builds"
	"github.com/boardbench/boardbench/internal/measure/host"
	"github.com/boardbench/boardbench/internal/measure/result"
	"github.com/boardbench/boardbench/internal/measure/rounds"
	"github.com/boardbench/boardbench/internal/measure/stats"
	"github.com/boardbench/boardbench/internal/testutil"
)

// build returns the test binary of a module in testdata, with some of its files replaced.
func build(t *testing.T, module string, replaced map[string]string) Binary {
	t.Helper()
	if !testutil.CanBuild() {
		t.Skip("it needs go, and gains nothing from -race or -tags")
	}
	dir, err := filepath.Abs(filepath.Join("testdata", module))
	require.NoError(t, err)
	target := &builds.Target{Dir: dir, Package: ".", Test: true, Overlay: map[string]string{}}
	for name, text := range replaced {
		target.Overlay[filepath.Join(dir, name)] = text
	}
	scratch := t.TempDir()
	require.NoError(t, Instrument(t.Context(), target, scratch))
	path := filepath.Join(scratch, "test.exe")
	require.NoError(t, target.Build(t.Context(), path))
	return Binary{Program: builds.Prebuilt(path), Dir: dir, Pattern: ".", Limit: time.Minute}
}

func discover(t *testing.T, binary Binary, pattern string, args ...string) Discovery {
	t.Helper()
	binary.Pattern, binary.Args = pattern, args
	found, err := Discover(t.Context(), &binary)
	require.NoError(t, err)
	return found
}

// measure gives the named benchmark of each side two processes, which is enough for an estimate.
func measure(t *testing.T, name string, sides ...Discovery) *result.Measurement {
	t.Helper()
	arena := &Arena{Alone: true}
	m := &result.Measurement{Info: result.Info{Name: "Benchmark" + name, Kind: result.Benchmark}}
	trial := &rounds.Trial{Measurement: m, Arena: arena, Processes: 2, NoControl: true}
	for _, side := range sides {
		i := slices.IndexFunc(side.Benchmarks, func(b *Benchmark) bool { return b.Name == m.Name })
		require.GreaterOrEqual(t, i, 0)
		arena.Enter(trial, result.Series{Label: "side"}, side.Benchmarks[i])
	}
	options := rounds.Options{Out: filepath.Join(t.TempDir(), "run"), Progress: io.Discard, Warn: func(string) {}}
	_, err := rounds.Run(options, func(s *rounds.Session) error { return s.Measure(t.Context(), []*rounds.Trial{trial}) })
	require.NoError(t, err)
	return m
}

// The bounds are wide enough for a loaded machine, and still part each right result from the wrong one that a
// short, cold sample gives. scripts/method holds the same benchmarks to their verdicts.
func TestHabitsGiveTheirRightResults(t *testing.T) {
	t.Parallel()
	changed := map[string]string{"changed.go": "package habits\n\nconst Changed = true\n"}
	base := discover(t, build(t, "habits", nil), ".", "-corpus", "x")
	work := discover(t, build(t, "habits", changed), ".", "-corpus", "x")
	figures := func(t *testing.T, name, unit string) (before, after float64, m *result.Measurement) {
		m = measure(t, name, base, work)
		require.Empty(t, m.Declined)
		return m.Typical(m.Series[0], unit), m.Typical(m.Series[1], unit), m
	}
	for name, least := range map[string]float64{
		"LazyStart": 1.8, "SetupWithoutReset": 1.8, "RareCompaction": 1,
		"Chain/verify": 1.8, "Route//users/all": 1.8, "NeedsAFlag": 1.8,
	} {
		before, after, m := figures(t, name, result.TimeUnit)
		if m.Clock == "cpu" {
			assert.Greater(t, after/before, least, name)
		}
	}

	before, after, _ := figures(t, "RareAllocation", result.AllocsUnit)
	assert.InDeltaSlice(t, []float64{0, 0.02}, []float64{before, after}, 0.002)
	before, after, m := figures(t, "OnlyASize", "bits/key")
	assert.Equal(t, []float64{10, 30}, []float64{before, after})
	assert.True(t, m.NoTime)
	before, _, _ = figures(t, "TimePerElement", result.TimeUnit)
	assert.Less(t, before, 1000.0, "it is the time of one element of 100,000")
	_, _, m = figures(t, "StopTimerAroundLittle", result.TimeUnit)
	assert.Equal(t, "wall", m.Clock)
	figures(t, "BesideALogger", result.TimeUnit)

	const garbage = "GarbageBesideALargeHeap"
	m = measure(t, garbage, work)
	perProcess := m.Typical(m.Series[0], result.BytesUnit) * float64(m.Series[0].Samples[0].Ops*m.PerProcess)
	assert.Greater(t, perProcess, 10e6, "a process must allocate enough to meet the collector")
}

func TestOddBenchmarks(t *testing.T) {
	t.Parallel()
	binary := build(t, "odd", nil)
	found := discover(t, binary, ".", "-test.skip=Hangs", "-lock", filepath.Join(t.TempDir(), "lock"))
	assert.Equal(t, []string{"hits/op"}, found.HigherIsBetter)
	assert.Empty(t, found.Warning)

	t.Run("the environment is go test's", func(t *testing.T) {
		m := measure(t, "Environment", found)
		want := []result.Metric{{Unit: "cores", Value: float64(runtime.NumCPU())}, {Unit: "procs", Value: 3}}
		assert.Equal(t, want, m.Series[0].Samples[0].Custom)
		assert.Empty(t, measure(t, "CountsItsOps", found).Declined)
		assert.Empty(t, measure(t, "NeedsFill", found).Declined)
	})
	t.Run("the clock suits the benchmark", func(t *testing.T) {
		m := measure(t, "Sleeps", found)
		assert.Equal(t, "wall", m.Clock)
		assert.GreaterOrEqual(t, m.Typical(m.Series[0], result.TimeUnit), 5e6)
		assert.Equal(t, "wall", measure(t, "Parallel", found).Clock)
		if runtime.GOOS == "linux" {
			assert.Equal(t, "wall", measure(t, "StartsGoroutines", found).Clock)
		}
	})
	t.Run("a set-up is no part of an op", func(t *testing.T) {
		m := measure(t, "AllocatesInSetUp", found)
		assert.Zero(t, stats.Median(m.Series[0].Figures(result.AllocsUnit)))
		sample := m.Series[0].Samples[0]
		assert.InEpsilon(t, 1e6/sample.NsPerOp, sample.Custom[0].Value, 1e-4, "MB/s")
	})
	t.Run("a b.N that is rounded up to a batch changes no figure", func(t *testing.T) {
		m := measure(t, "WorksInBatches", found)
		assert.InDelta(t, 1, m.Typical(m.Series[0], result.AllocsUnit), 0.005)
	})
	t.Run("a rare cost within one call counts", func(t *testing.T) {
		if host.ClockName != "cpu" {
			t.Skip("a loaded machine would hide it")
		}
		m := measure(t, "FlushesWithinACall", found)
		assert.Greater(t, m.Typical(m.Series[0], result.BytesUnit), 0.4)
	})
	t.Run("ignoring b.N gets a caution", func(t *testing.T) {
		m := measure(t, "IgnoresN", found)
		assert.Contains(t, m.Warnings[0], "ignore b.N")
		assert.Greater(t, m.Typical(m.Series[0], result.TimeUnit), 10_000.0, "an op is a whole call")
	})
	t.Run("sides that cannot live together take turns", func(t *testing.T) {
		m := measure(t, "HoldsALock", found, found)
		assert.Less(t, m.Seconds, binary.Limit.Seconds(), "a process that has failed must not be waited for")
		assert.Empty(t, m.Declined)
		assert.Len(t, m.Series[1].Samples, m.Rounds)
		assert.Contains(t, m.Warnings[len(m.Warnings)-1], "took turns by whole processes")
	})
	t.Run("each ending keeps its cause", func(t *testing.T) {
		for name, reason := range map[string]string{
			"FailsLate":       "the checksum is wrong",
			"Endings/skips":   "not today",
			"Endings/fails":   "no luck",
			"Endings/crashes": "panic: out of luck",
			"Endings/exits":   "it ended the process",
		} {
			declined := measure(t, name, found).Declined
			require.Len(t, declined, 1, name)
			assert.Contains(t, declined[0].Reason, reason)
			assert.Equal(t, name == "Endings/skips", declined[0].Skipped)
			assert.NotEqual(t, declined[0].Skipped, declined[0].Failed)
		}
		assert.Empty(t, measure(t, `Endings/a_(b)|"c"`, found).Declined)

		impatient := binary
		impatient.Limit = 2 * time.Second
		assert.Contains(t, discover(t, impatient, "Hangs").Benchmarks[0].Declined.Reason, "it hung")
	})
	t.Run("an interruption is no failure of the benchmark", func(t *testing.T) {
		ctx, interrupt := context.WithCancel(t.Context())
		sleeps := discover(t, binary, "Sleeps").Benchmarks[0]
		p, err := sleeps.serve(ctx, binary.Program.Path)
		require.NoError(t, err)
		time.AfterFunc(10*time.Millisecond, interrupt)
		_, err = p.play(10_000)
		assert.Equal(t, context.Canceled, err)
	})
	t.Run("an odd TestMain is named", func(t *testing.T) {
		early := discover(t, binary, "Fill", "-main=early")
		assert.Empty(t, early.Benchmarks)
		assert.Equal(t, "its TestMain ended without running the benchmarks: no database", early.Warning)
		failing := discover(t, binary, "Fill", "-main=fail")
		assert.Contains(t, failing.Warning, "exit status 1: a goroutine has leaked")
		assert.Empty(t, measure(t, "Fill", failing).Declined)

		wrong := binary
		wrong.Args = []string{"-nonesuch"}
		_, err := Discover(t.Context(), &wrong)
		assert.ErrorContains(t, err, "flag provided but not defined: -nonesuch")
	})
}

func TestAnUnknownToolchainIsRefusedByName(t *testing.T) {
	t.Parallel()
	_, err := patch("package testing\n\nfunc runN() {}\n\nfunc run1() {}\n", map[string]string{"run1": "x()", "Gone": "y()"})
	assert.EqualError(t, err, "it lacks Gone, runN")
}
