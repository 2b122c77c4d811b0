package sampler

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestOnlyASetUpIsSubtracted(t *testing.T) {
	call := func(ops int, took time.Duration, allocs int64) slice {
		return slice{Ops: ops, Wall: took, CPU: took, Allocs: allocs}
	}
	const ms = time.Millisecond
	for name, c := range map[string]struct {
		one, long slice
		want      bool
	}{
		"a slow set-up":                 {call(1, 20*ms, 0), call(4096, 70*ms, 0), true},
		"a set-up that allocates":       {call(1, 50*ms, 4), call(5, 250*ms, 16), true},
		"a slow op":                     {call(1, 50*ms, 3), call(5, 250*ms, 15), false},
		"an op that allocates unevenly": {call(1, 50*ms, 178_005), call(5, 250*ms, 5*178_002), false},
	} {
		s := scout{one: c.one, target: sliceTime}
		assert.Equal(t, c.want, s.timesSetUp(c.long), name)
	}
}

func TestASliceStaysLongBesideItsSetUp(t *testing.T) {
	for setUp, want := range map[time.Duration]int{
		40 * time.Microsecond: 256, 150 * time.Microsecond: 512, time.Millisecond: 1024,
	} {
		s := scout{habit: habit{ops: 1024}, one: slice{Ops: 1, WholeWall: setUp, WholeCPU: setUp}}
		s.parts = s.mostParts()
		assert.Equal(t, want, s.shortSlice(), setUp)
	}
}

func TestALongCallMustDifferAgainAndAgain(t *testing.T) {
	for name, c := range map[string]struct {
		ratios []float64 // all that are to be asked for
		want   bool
	}{
		"a plain benchmark":         {[]float64{1.05}, false},
		"one slow call":             {[]float64{1.8, 1.8, 1, 1}, false},
		"a machine that swings":     {[]float64{1.5, 0.7, 1.5, 0.7}, false},
		"a rare cost":               {[]float64{1.5, 1.4, 1.6, 1.5, 1.5, 1.5}, true},
		"a rare cost, and an upset": {[]float64{1.5, 0.8, 1.6, 1.5, 1.5, 1.5, 1.4}, true},
		"a cost that wears off":     {[]float64{0.5, 0.6, 0.5, 0.5, 0.6, 0.5}, true},
	} {
		const votes = 6
		var p poll
		for _, ratio := range c.ratios {
			assert.True(t, p.isOpen(votes), name)
			p.add(ratio)
		}
		assert.False(t, p.isOpen(votes), name)
		assert.Equal(t, c.want, p.agreeing() == votes, name)
	}
}
