package result

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// saved writes a run of three rounds and returns its folder.
func saved(t *testing.T, name, engine string) string {
	t.Helper()
	m := &Measurement{Group: "king", Info: Info{Name: name}, Rounds: 3, PerProcess: 1,
		Series: []*Series{{Label: "grid"}, {Label: engine, Baseline: "grid"}}}
	folder, err := Create(filepath.Join(t.TempDir(), "run"))
	require.NoError(t, err)
	require.NoError(t, folder.Save(&Run{Format: Format, Complete: true, Measurements: []*Measurement{m}}))
	for round := range 3 {
		sample := Sample{Ops: 4, NsPerOp: 1.5e9, NsPerUnit: 0.000125 * float64(round+1),
			BytesPerOp: 8, AllocsPerOp: 0.25}
		require.NoError(t, folder.AddRound(&Environment{}, m, []Sample{sample, sample}))
	}
	require.NoError(t, folder.Close(true))
	return folder.Dir
}

func TestAnyNameSurvives(t *testing.T) {
	names := []string{`a<b>&"c.in`, "two words", "a/b=c", "gcc-12", "100%", "%41", "예제\u00a01", "line\nbreak", "-2"}
	for _, name := range names {
		run, err := Read(saved(t, name, name), Undescribed)
		require.NoError(t, err, name)
		assert.True(t, run.Complete, name)
		assert.Equal(t, Sample{4, 1.5e9, 0.00025, 8, 0.25, nil}, run.Measurements[0].Find(name).Samples[1], name)
	}
}

func TestATornRoundIsDropped(t *testing.T) {
	dir := saved(t, "w", "e")
	path := filepath.Join(dir, BenchFile)
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	for cut := 1; cut < (len(text)-bytes.Index(text, []byte("Benchmark")))/3; cut += 7 {
		require.NoError(t, os.WriteFile(path, text[:len(text)-cut], 0o666))
		run, err := Read(dir, Undescribed)
		require.NoError(t, err)
		assert.False(t, run.Complete)
		for _, series := range run.Measurements[0].Series {
			assert.Len(t, series.Samples, 2)
		}
	}
}

func TestDamagedAndNewerFoldersAreRefused(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{RunFile, `{"format": 2, "measurements": "changed"}`, "run.json has format 2"},
		{SummaryFile, `{"format": 7}`, "summary.json has format 7"},
		{RunFile, `{"format": 1, "meas`, "run.json is damaged"},
		{RunFile, `{}`, "names no format"},
		{RunFile, `{"format": 1, "measurements": [null]}`, "incomplete"},
		{RunFile, `{"format": 1, "profiles": [{"file": "../x.pprof"}]}`, "is not in profiles/"},
		{RunFile, `{"format": 1}`, "from another run"},
		{BenchFile, "", "no finished round"},
		{BenchFile, "BenchmarkPlay/game=king/workload=w/engine=e 1 x ns/op\n", "bench.txt:1"},
		{BenchFile, "BenchmarkPlay/game=king/workload=w/engine=e 1 0 ns/op NaN ns/move\n",
			"bench.txt:1: expected times above zero"},
	} {
		dir := saved(t, "w", "e")
		require.NoError(t, os.WriteFile(filepath.Join(dir, c.file), []byte(c.text), 0o666))
		_, err := Read(dir, Undescribed)
		assert.ErrorContains(t, err, c.want)
	}
}

func TestOneOfManyRunsGetsAFolder(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "run")
	var winners atomic.Int32
	var runs sync.WaitGroup
	for range 8 {
		runs.Go(func() {
			if folder, err := Create(dir); err == nil {
				winners.Add(1)
				assert.NoError(t, folder.Close(true))
			} else {
				assert.ErrorContains(t, err, "never overwritten")
			}
		})
	}
	runs.Wait()
	assert.EqualValues(t, 1, winners.Load())
}

func TestDefaultFoldersAreNewAndIgnored(t *testing.T) {
	t.Chdir(t.TempDir())
	first, err := Create("")
	require.NoError(t, err)
	second, err := Create("")
	require.NoError(t, err)
	require.NoError(t, first.Close(true))
	require.NoError(t, second.Close(false))
	assert.FileExists(t, filepath.Join(first.Dir, ".gitignore"))
	assert.NoDirExists(t, second.Dir)
}

func TestANamedFolderIsIgnoredToo(t *testing.T) {
	assert.FileExists(t, filepath.Join(saved(t, "w", "e"), IgnoreFile))

	existing := t.TempDir()
	folder, err := Create(existing)
	require.NoError(t, err)
	assert.FileExists(t, filepath.Join(existing, IgnoreFile))
	require.NoError(t, folder.Close(false))
	entries, err := os.ReadDir(existing)
	require.NoError(t, err)
	assert.Empty(t, entries, "it is left as it was found")
}

func TestBenchFileKeepsFractionsAndUnits(t *testing.T) {
	m := &Measurement{
		Info: Info{Name: "BenchmarkHits", Kind: Benchmark}, Package: "a", NoTime: true,
		Rounds: 1, PerProcess: 1, Series: []*Series{{Label: "work"}},
	}
	run := &Run{Format: Format, Measurements: []*Measurement{m}, HigherIsBetter: []string{"hits/op"}}
	sample := Sample{Ops: 100, BytesPerOp: 123456789.16, AllocsPerOp: 1000000.01, Custom: []Metric{{"hits/op", 3}}}
	folder, err := Create(t.TempDir())
	require.NoError(t, err)
	require.NoError(t, errors.Join(folder.Save(run), folder.AddRound(&Environment{}, m, []Sample{sample})))
	require.NoError(t, errors.Join(folder.Save(run), folder.Close(true)))

	text, err := os.ReadFile(filepath.Join(folder.Dir, BenchFile))
	require.NoError(t, err)
	assert.Equal(t, 1, bytes.Count(text, []byte("Unit hits/op better=higher\n")))
	assert.NotContains(t, string(text), TimeUnit)
	read, err := Read(folder.Dir, Undescribed)
	require.NoError(t, err)
	assert.Equal(t, []Sample{sample}, read.Measurements[0].Series[0].Samples)
}

func TestAFailedWriteIsReportedAndLosesNothing(t *testing.T) {
	folder, err := Create(t.TempDir())
	require.NoError(t, err)
	require.NoError(t, folder.Append([]byte("whole\n")))
	require.NoError(t, folder.bench.Close())
	require.ErrorContains(t, folder.Append([]byte("lost\n")), "cannot save the samples")
	text, err := os.ReadFile(filepath.Join(folder.Dir, BenchFile))
	require.NoError(t, err)
	assert.Equal(t, "whole\n", string(text))
}

func TestCombineWeighsSamplesByTheirOps(t *testing.T) {
	got := Combine([]Sample{
		{Ops: 1, NsPerOp: 100, NsPerUnit: 10, AllocsPerOp: 4},
		{Ops: 3, NsPerOp: 20, NsPerUnit: 2},
	})
	assert.Equal(t, Sample{Ops: 4, NsPerOp: 40, NsPerUnit: 4, AllocsPerOp: 1}, got)
}
