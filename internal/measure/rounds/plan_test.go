package rounds

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/boardbench/boardbench/internal/measure/result"
)

func TestOrderIsBalanced(t *testing.T) {
	for n := 1; n <= 9; n++ {
		positions, neighbours := map[[2]int]int{}, map[[2]int]int{}
		for round := range 2 * n {
			players := order(n, round)
			for position, player := range players {
				positions[[2]int{position, player}]++
				if position > 0 {
					neighbours[[2]int{players[position-1], player}]++
				}
			}
			if round == n-1 {
				assert.Len(t, positions, n*n, "in %d rounds everyone has had every position", n)
			}
		}
		assert.Len(t, neighbours, n*(n-1))
		for pair, count := range neighbours {
			assert.Equal(t, 2, count, "of %d, the pair %v", n, pair)
		}
	}
}

// imagined has nine contenders, a hundredfold apart, on a machine that is so many times slower.
func imagined(slowness int) *Trial {
	t := &Trial{Measurement: &result.Measurement{Info: result.Info{Kind: result.Typical}, Cases: 1024}, MinSlice: 256}
	for _, perCase := range []int{100, 100, 60, 40, 30, 30, 30, 1, 1} {
		poolTime := time.Duration(1024*perCase*slowness) * time.Microsecond
		t.Contenders = append(t.Contenders, &Contender{PoolTime: poolTime})
	}
	return t
}

func TestPlansFitSlowerMachinesAndStayBalanced(t *testing.T) {
	s := &Session{}
	for _, slowness := range []int{1, 2, 4, 8} {
		var trials []*Trial
		for range 12 {
			trials = append(trials, imagined(slowness))
		}
		left := 100 * time.Second
		for i, trial := range trials {
			p := s.planFor(trial, s.shareOf(trial, trials[i:], left))
			left -= trial.cost(p)
			assert.Zero(t, p.processes%2, "layouts come in twins")
			assert.GreaterOrEqual(t, p.processes, fewestProcesses)
			assert.GreaterOrEqual(t, p.slice, 256)
		}
		assert.Positive(t, left, "%d times slower", slowness)
	}
}

func TestSlicesCoverThePool(t *testing.T) {
	trial := &Trial{Measurement: &result.Measurement{Cases: 1000}}
	p := plan{slice: 300, processes: 6, perProcess: 1}
	var starts []int
	for round := range p.rounds() {
		starts = append(starts, trial.sliceStart(p, round))
	}
	assert.Equal(t, []int{0, 300, 600, 700, 0, 300}, starts)
	p.slice = 100
	assert.Equal(t, 750, trial.sliceStart(p, 5), "too few rounds for every slice")
}
