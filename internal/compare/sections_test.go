package compare

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/boardbench/boardbench/internal/measure/report"
	"github.com/boardbench/boardbench/internal/measure/result"
)

// madeUp returns a measurement of queue and avx2. An engine with a time of 0 declined it.
func madeUp(info result.Info, queue, avx2 float64) *result.Measurement {
	m := &result.Measurement{Group: "newgame", Info: described(info), Rounds: 6, PerProcess: 1}
	for i, ns := range []float64{queue, avx2} {
		series := &result.Series{Label: []string{"queue", "avx2"}[i], Baseline: []string{"", "queue"}[i]}
		for range m.Rounds {
			series.Samples = append(series.Samples, result.Sample{Ops: 1, NsPerOp: ns, NsPerUnit: ns})
		}
		if ns > 0 {
			m.Series = append(m.Series, series)
		}
	}
	return m
}

func TestTheWorstIsOverEveryWorkloadThatAnEnginePlayed(t *testing.T) {
	r := report.New(&result.Run{
		Paired: true, Complete: true, Environment: result.Environment{Seeds: []uint64{7}},
		Measurements: []*result.Measurement{
			madeUp(result.Info{Name: "endless", Kind: result.Typical}, 10, 1),
			madeUp(result.Info{Name: "short", Kind: result.Worst, Command: "boardbench gen short"}, 5, 20),
			madeUp(result.Info{Name: "height9", Kind: result.Scale, Axis: "height", X: 9}, 70, 0),
		},
	})
	AddSections(r)
	assert.Contains(t, r.Text(), "mildest of the engines that declined nothing is queue, 70.0 ns/move on height9")
	assert.Equal(t, [][]string{
		{"queue", "10.0", "endless", "70.0", "height9", "7.00×", "all", "10.0× slower than avx2 on endless"},
		{"avx2", "1.00", "endless", "20.0", "short", "20.0×", "only 2 of 3", "4.00× slower than queue on short"},
	}, r.Sections()[0].Details[0].Tables[0].Rows)

	s := r.Summary()
	assert.Equal(t, report.WorstCase{
		Group: "newgame", Label: "avx2", Workload: "short", NsPerUnit: 20, Declined: 1,
		Command: "boardbench gen short --seed 7",
	}, s.WorstCases[1])
	assert.Equal(t, "avx2 wins: 10.0× faster than queue.", s.Headline, "worst cases and sweeps are no contests")
	assert.Equal(t, "height", s.Scaling[0].Axis)
}
