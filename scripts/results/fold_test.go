package main

import (
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/boardbench/boardbench/internal/measure/result"
)

func TestFoldingKeepsEveryInterval(t *testing.T) {
	m := &result.Measurement{
		Group: "p", Package: "p", Info: result.Info{Name: "BenchmarkA", Kind: result.Benchmark},
		Rounds: 24, PerProcess: 3, Layouts: 8, ProcessLayouts: []int{0, 1, 2, 3, 4, 5, 6, 7},
		Series: []*result.Series{{Label: "base"}, {Label: "work", Baseline: "base"}},
	}
	run := &result.Run{Format: result.Format, Paired: true, Complete: true, Measurements: []*result.Measurement{m}}
	folder, err := result.Create(filepath.Join(t.TempDir(), "run"))
	require.NoError(t, err)
	random := rand.New(rand.NewPCG(1, 2))
	sample := func(ns float64) result.Sample {
		ns += 10 * random.Float64()
		return result.Sample{Ops: 10, NsPerOp: ns, NsPerUnit: ns}
	}
	for range m.Rounds {
		require.NoError(t, folder.AddRound(&run.Environment, m, []result.Sample{sample(100), sample(150)}))
	}
	require.NoError(t, folder.Save(run))
	require.NoError(t, folder.Close(true))
	want := run.Compare(m, m.Series[1], m.Series[0]).Ratio

	require.NoError(t, foldRounds(folder.Dir))
	run, err = result.Read(folder.Dir, result.Undescribed)
	require.NoError(t, err)
	m = run.Measurements[0]
	assert.Len(t, m.Series[0].Samples, 8)
	got := run.Compare(m, m.Series[1], m.Series[0]).Ratio
	assert.InEpsilonSlice(t, []float64{want.Low, want.Value, want.High}, []float64{got.Low, got.Value, got.High}, 1e-4)
}
