package growth

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestOnlyASteepCurveIsSteep(t *testing.T) {
	type costs struct{ ns, blocks, bytes float64 }
	// The time of a load rises smoothly, from the first cache's to that of memory.
	latency := func(bytes float64) float64 { return 1 + 200/(1+math.Pow(16e6/bytes, 0.9)) }
	for name, c := range map[string]struct {
		at    func(n float64) costs
		steep bool // at some size
	}{
		"linear":           {func(n float64) costs { return costs{5 * n, n, 8 * n} }, false},
		"a large constant": {func(n float64) costs { return costs{9000 * n, n, 5000 * n} }, false},
		"n log n": {func(n float64) costs {
			return costs{5 * n * math.Log2(n), n * math.Log2(n), 200 * n * math.Log2(n)}
		}, false},
		"a change of method": {func(n float64) costs {
			if n > 30000 {
				n *= 100
			}
			return costs{n, n, 0}
		}, false},
		"a cache cliff": {func(n float64) costs { return costs{16 * n * latency(64*n), 16 * n, 64 * n} }, false},

		"a square of blocks":      {func(n float64) costs { return costs{n * n, n * n, 0} }, true},
		"a square of bytes":       {func(n float64) costs { return costs{5 * n, n, n * n} }, true},
		"a scan behind a parser":  {func(n float64) costs { return costs{200*n + n*n/60, 50 * n, 0} }, true},
		"a copy in a large heap":  {func(n float64) costs { return costs{200*n + n*n/10, 20 * n, 100 * n} }, true},
		"n times its root":        {func(n float64) costs { return costs{n * math.Sqrt(n), n * math.Sqrt(n), 0} }, true},
		"a square without counts": {func(n float64) costs { return costs{n * n, 0, 0} }, true},
	} {
		var climbed curve
		steep := false
		for n := 128; n <= largestInput; n *= 2 {
			at := c.at(float64(n))
			climbed.points = append(climbed.points, reading{
				n: n, size: n, time: time.Duration(at.ns), bytes: int(at.bytes),
				total: int(at.blocks), hottest: count{times: int(at.blocks)},
			})
			steep = steep || climbed.isSteep()
		}
		assert.Equal(t, c.steep, steep, name)
	}
}
